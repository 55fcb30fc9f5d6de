package loader

import (
	"context"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/layouts"
	"github.com/stakegraph/stakegraph/market"
)

func aliasesKind() kind {
	return kind{read: readAliases, Kind: layouts.Kind{
		Name:  market.KindAliases,
		Roles: []layouts.Role{layouts.RoleAlias, layouts.RoleHolder},
		Needs: [][]layouts.Role{{layouts.RoleAlias}, {layouts.RoleHolder}},
		Shown: func(l *layouts.Layout) bool {
			return l.Has(layouts.RoleAlias) && l.Has(layouts.RoleHolder) && !l.Has(layouts.RoleStock)
		},
	}}
}

func readAliases(ctx context.Context, in *input) (*market.Rows, error) {
	aliasAt, holderAt := in.Column(layouts.RoleAlias).Index, in.Column(layouts.RoleHolder).Index
	return in.scan(ctx, nil, func(c *cursor) {
		alias, holder := holderWritten(c.text(aliasAt)), holderWritten(c.text(holderAt))
		if alias.ID == "" || holder.ID == "" {
			c.skip(lost("no alias, or no holder"))
			return
		}
		c.addLine()
		c.out.Holder = append(c.out.Holder, c.addHolder(alias))
		c.out.OtherHolder = append(c.out.OtherHolder, c.addHolder(holder))
	})
}

// holderWritten reads a shareholder's name, or its id in the form "id:123".
func holderWritten(text string) market.Spelling {
	if id, ok := strings.CutPrefix(text, market.IDPrefix); ok && id != "" {
		return holderNamed(id, id)
	}
	return holderNamed(text, "")
}
