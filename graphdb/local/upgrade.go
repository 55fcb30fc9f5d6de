package local

import (
	"context"
	"fmt"
	"strings"
)

// upgradeBackup is the graph as it was before the last change to a newer release.
const upgradeBackup = "before-upgrade.dump"

// prepareRelease takes a backup before a newer release first opens the data, and keeps an older one
// away from it. Neo4j converts its files as it starts, and cannot convert them back.
func (h home) prepareRelease(ctx context.Context, st state, opts Options) error {
	former := opts
	former.Version = st.Version
	switch {
	case st.Version == "" || former.series() == opts.series() || !exists(h.path(graphStore)):
		return nil
	case former.series() > opts.series():
		remedy := "set neo4j.version to that again"
		if exists(h.path(upgradeBackup)) {
			remedy += ", or go back to the graph as it was before, with 'stakegraph db restore --replace " + h.path(upgradeBackup) + "'"
		}
		return fmt.Errorf("the release %s cannot open a database that Neo4j %s has used; %s", opts.version(), st.Version, remedy)
	}
	opts.notify("Backing up to %s before Neo4j %s converts the database", h.path(upgradeBackup), opts.version())
	return h.backup(ctx, h.path(upgradeBackup), former)
}

// series is the release without its patch number, in a form that sorts by age.
func (o Options) series() string {
	return fmt.Sprintf("%07s", o.version()[:max(0, strings.LastIndex(o.version(), "."))])
}

// forgetRelease is for data that no release on record has used.
func (h home) forgetRelease() error {
	st, err := h.readState()
	if err != nil {
		return err
	}
	st.Version = ""
	return h.writeState(st)
}
