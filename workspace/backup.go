package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/market"
)

// Backup writes the graph of the workspace's own server to a new file, and returns its size in bytes.
// The server is stopped meanwhile.
func (w *Workspace) Backup(ctx context.Context, file string) (int64, error) {
	if err := w.requireIdle(ctx); err != nil {
		return 0, err
	}
	w.progress("backing up", 0, 0)
	if err := local.Backup(ctx, w.stateDir(), file, w.localOptions()); err != nil {
		return 0, explainBackup(err, file)
	}
	info, err := os.Stat(file)
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// Restore makes a backup the graph of the workspace's own server. It refuses to replace a graph unless replace is set.
func (w *Workspace) Restore(ctx context.Context, file string, replace bool) error {
	if err := w.requireIdle(ctx); err != nil {
		return err
	}
	w.progress("restoring", 0, 0)
	return explainBackup(local.Restore(ctx, w.stateDir(), file, replace, w.localOptions()), file)
}

// requireIdle refuses to stop the server while a run is writing to it.
func (w *Workspace) requireIdle(ctx context.Context) error {
	if err := w.requireOwnServer(); err != nil || !w.ownServerRuns() {
		return err
	}
	err := w.withDBAsItIs(ctx, func(db *graphdb.DB) error {
		state, err := db.State(ctx)
		if err == nil && state.Running() {
			return fmt.Errorf("%w (%s); try again when it has ended", ErrBusy, state.Writer)
		}
		return err
	})
	if !w.ownServerRuns() {
		return ctx.Err() // Its database cannot start, which must not stand in the way of a restore.
	}
	return err
}

// explainBackup sorts the failures of a backup or a restore, and adds their remedies.
func explainBackup(err error, file string) error {
	switch {
	case errors.Is(err, local.ErrNoJava), errors.Is(err, local.ErrNoMaven), errors.Is(err, local.ErrNoDatabase), errors.Is(err, local.ErrDiskFull):
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	case errors.Is(err, local.ErrHasDatabase):
		return market.BadInput("%v; pass --replace, or restore into another with -C DIR", err)
	case errors.Is(err, local.ErrBadDump):
		return &market.InputError{File: file, Message: err.Error()}
	case errors.Is(err, fs.ErrExist):
		return &market.InputError{File: file, Message: "it exists, and a backup overwrites nothing"}
	case errors.Is(err, fs.ErrNotExist):
		return &market.InputError{File: file, Message: "no such file or folder"}
	}
	return err
}
