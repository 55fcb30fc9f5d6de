package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/market"
)

// addReadFlags adds the flags that settle how files are read. Each stands for a setting under "read".
func addReadFlags(a *app, command *cobra.Command) {
	var kinds []string
	for _, kind := range market.Kinds() {
		kinds = append(kinds, string(kind))
	}
	for _, flag := range []struct {
		name, usage string
		choices     []string
		list        bool
	}{
		{name: "kind", usage: "the `KIND` of table, where the header does not say: " + strings.Join(kinds, ", "), choices: kinds},
		{name: "columns", usage: "map `ROLE=COLUMN,...` by name or position, such as holder=Investor,stock=2", list: true},
		{name: "header", usage: "the header's `LINE`, or none"},
		{name: "stock", usage: "the `CODE` that a file with no stock column is about"},
		{name: "encoding", usage: "the `ENCODING` of text files, such as gbk"},
		{name: "sheet", usage: "the `SHEET` of a workbook, by name or position"},
		{name: "date-order", usage: "how to read 03/04/2020: `dmy|mdy|ymd`", choices: []string{"dmy", "mdy", "ymd"}},
		{name: "decimal", usage: "the decimal mark: `point|comma`", choices: []string{"point", "comma"}},
		{name: "percent-unit", usage: "what a stake without a % sign is: `percent|fraction`", choices: []string{"percent", "fraction"}},
		{name: "exclude", usage: "leave these `COLUMNS` of issuers tables out", list: true},
	} {
		if command.Flags().Lookup(flag.name) != nil {
			continue
		}
		set := a.setter("read." + strings.ReplaceAll(flag.name, "-", "_"))
		var given []string
		command.Flags().Func(flag.name, flag.usage, func(value string) error {
			if given = append(given, value); flag.list {
				value = strings.Join(given, ",")
			}
			return set(value)
		})
		_ = command.RegisterFlagCompletionFunc(flag.name, cobra.FixedCompletions(flag.choices, cobra.ShellCompDirectiveNoFileComp))
	}
}
