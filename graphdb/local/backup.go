package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

var (
	// ErrNoDatabase reports a workspace that has nothing to back up.
	ErrNoDatabase = errors.New("this workspace has no local database")
	// ErrHasDatabase reports a restore that would replace a database without leave to.
	ErrHasDatabase = errors.New("this workspace already has a database")
	// ErrBadDump reports a file that Neo4j cannot load.
	ErrBadDump = errors.New("not a whole Neo4j dump")
)

// Backup writes the workspace's graph to a new file, as a standard Neo4j dump
// with no password in it. Community edition dumps only at rest, so a running
// server is stopped meanwhile and started again, whether or not the dump succeeds.
func Backup(ctx context.Context, dir, file string, opts Options) error {
	if !Exists(dir) {
		return ErrNoDatabase
	}
	if exists(file) {
		return &fs.PathError{Op: "backup", Path: file, Err: fs.ErrExist}
	}
	h, unlock, err := lockHome(ctx, dir)
	if err != nil {
		return err
	}
	defer unlock()
	return h.backup(ctx, file, opts)
}

func (h home) backup(ctx context.Context, file string, opts Options) error {
	j, err := newJVM(ctx, opts)
	if err != nil {
		return err
	}
	return writeWhole(file, func(f *os.File) error {
		if err := h.recoverFromCrash(ctx, opts); err != nil {
			return err
		}
		return h.whileStopped(ctx, opts, func() error {
			cmd := j.admin(ctx, h, "database", "dump", "neo4j", "--to-stdout")
			// Java ignores a failed write to its standard output. Hiding the file has this process do the writing.
			cmd.Stdout = struct{ io.Writer }{f}
			return errors.Join(runTool(cmd, "dumping the database"), ctx.Err())
		})
	})
}

// recoverFromCrash starts and stops a server that was killed, as its store cannot be dumped until the log is replayed.
func (h home) recoverFromCrash(ctx context.Context, opts Options) error {
	st, err := h.readState()
	if err != nil || st.PID == 0 {
		return err
	}
	// Without room, a running server could only be killed.
	if err := h.requireRoom(0); err != nil || h.servedBy(st.PID) {
		return err
	}
	if _, err := h.start(ctx, opts); err != nil {
		return err
	}
	_, err = h.stop(ctx)
	return err
}

// Restore makes the dump in file the workspace's graph. It refuses to replace a
// database unless replace is set. The dump is unpacked to one side first, so a
// damaged one changes nothing. A running server is restarted.
func Restore(ctx context.Context, dir, file string, replace bool, opts Options) error {
	dump, err := os.Open(file)
	if err != nil {
		return err
	}
	defer func() { _ = dump.Close() }()
	h, unlock, err := lockHome(ctx, dir)
	if err != nil {
		return err
	}
	defer unlock()
	if !replace && exists(h.path(graphStore)) {
		return ErrHasDatabase
	}
	j, err := newJVM(ctx, opts)
	if err != nil {
		return err
	}
	staging := home(h.path("restoring"))
	if err := errors.Join(os.RemoveAll(string(staging)), os.MkdirAll(staging.path("conf"), 0o700)); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(string(staging)) }()
	cmd := j.admin(ctx, staging, "database", "load", "neo4j", "--from-stdin")
	cmd.Stdin = dump
	if err := runTool(cmd, "loading it"); err != nil {
		return cmp.Or(ctx.Err(), h.requireRoom(0), fmt.Errorf("%w; %w", ErrBadDump, err))
	}
	return h.whileStopped(ctx, opts, func() error { return h.replaceData(staging.path(dataDir)) })
}

// replaceData keeps the data that it replaces until the next restore.
func (h home) replaceData(restored string) error {
	if current, former := h.path(dataDir), h.path("data-before-restore"); exists(current) {
		if err := os.RemoveAll(former); err != nil {
			return err
		}
		if err := os.Rename(current, former); err != nil {
			return err
		}
	}
	if err := os.Rename(restored, h.path(dataDir)); err != nil {
		return err
	}
	return h.forgetRelease()
}

func (h home) whileStopped(ctx context.Context, opts Options, work func() error) error {
	wasRunning, err := h.stop(ctx)
	if err != nil {
		return err
	}
	err = work()
	if wasRunning {
		_, restartErr := h.start(ctx, opts)
		err = errors.Join(err, restartErr)
	}
	return err
}
