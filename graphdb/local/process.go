package local

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/stakegraph/stakegraph/internal/detach"
)

const (
	startTimeout = 10 * time.Minute // Recovery after a crash replays the log, which may be long.
	stopTimeout  = 2 * time.Minute
)

var errExited = errors.New("the local Neo4j stopped while starting")

func (h home) start(ctx context.Context, opts Options) (Server, error) {
	st, err := h.readState()
	if err != nil {
		return Server{}, err
	}
	if h.servedBy(st.PID) {
		if err := h.awaitReady(ctx, func() bool { return h.owns(st.PID) }); err != nil {
			return Server{}, err
		}
		return h.describe(st)
	}
	j, err := newJVM(ctx, opts)
	if err != nil {
		return Server{}, err
	}
	if found, err := h.killStrays(ctx, st.PID); err != nil {
		return Server{}, err
	} else if found {
		opts.notify("Stopped a Neo4j whose workspace had been moved while it ran")
	}
	if err := h.requireRoom(0); err != nil {
		return Server{}, err
	}
	if err := h.prepareRelease(ctx, st, opts); err != nil {
		return Server{}, err
	}
	if opts.Hold != nil {
		select {
		case <-opts.Hold:
		case <-ctx.Done():
		}
	}
	if err := ctx.Err(); err != nil {
		return Server{}, err
	}
	opts.notify("Starting Neo4j %s in %s", opts.version(), h)
	// Another program may take a port in the seconds between choosing it and binding it.
	for range 3 {
		st, err = h.launch(ctx, j, st, opts)
		if !errors.Is(err, errExited) || !strings.Contains(err.Error(), "already in use") {
			break
		}
	}
	if err != nil {
		return Server{}, errors.Join(h.requireRoom(0), err)
	}
	server, err := h.describe(st)
	server.Started = true
	return server, err
}

func (h home) launch(ctx context.Context, j jvm, st state, opts Options) (state, error) {
	if err := st.choosePorts(ctx); err != nil {
		return st, err
	}
	if err := h.writeConf(st, opts); err != nil {
		return st, err
	}
	if err := h.unpackBrowser(j); err != nil {
		return st, fmt.Errorf("unpacking Neo4j Browser: %w", err)
	}
	if err := h.ensurePassword(); err != nil {
		return st, fmt.Errorf("setting the password: %w", err)
	}
	log, err := os.OpenFile(h.path(consoleLog), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return st, err
	}
	defer func() { _ = log.Close() }()
	cmd := j.server(h, opts)
	cmd.Stdout, cmd.Stderr = log, log
	alive, err := detach.Start(cmd)
	if err != nil {
		return st, fmt.Errorf("starting Java: %w", err)
	}
	st.PID, st.Version = cmd.Process.Pid, opts.version()
	if err := h.writeState(st); err != nil {
		return st, errors.Join(err, cmd.Process.Kill())
	}
	return st, h.awaitReady(ctx, alive)
}

// awaitReady watches the server's own output: whatever answers on its port might be another program.
func (h home) awaitReady(ctx context.Context, alive func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		wasAlive := alive()
		output, err := os.ReadFile(h.path(consoleLog))
		switch {
		case err != nil:
			return err
		case !wasAlive:
			return fmt.Errorf("%w; the whole log is %s:\n%s", errExited, h.path(consoleLog), gist(string(output)))
		case bytes.Contains(output, []byte(" Started.")):
			return nil
		}
		if err := pause(ctx); err != nil {
			return fmt.Errorf("the local Neo4j is still starting (its log is %s): %w", h.path(consoleLog), err)
		}
	}
}

// stop shuts the server down in good order where that is safe, and otherwise kills it. A kill loses nothing
// that was committed. It leaves the process on record, as the sign that the store needs recovery.
func (h home) stop(ctx context.Context) (bool, error) {
	st, err := h.readState()
	if err != nil {
		return false, err
	}
	if found, err := h.killStrays(ctx, st.PID); err != nil || !h.owns(st.PID) {
		return found, err
	}
	// On a full disk, a shutdown tries for ever to write its indexes.
	if h.requireRoom(0) != nil {
		return true, kill(ctx, st.PID)
	}
	if err := detach.Interrupt(st.PID); err != nil && h.owns(st.PID) {
		return true, fmt.Errorf("stopping Neo4j (process %d): %w", st.PID, err)
	}
	for deadline := time.Now().Add(stopTimeout); !ended(st.PID); {
		if time.Now().After(deadline) || h.requireRoom(0) != nil {
			return true, kill(ctx, st.PID)
		}
		if err := pause(ctx); err != nil {
			return true, fmt.Errorf("the local Neo4j (process %d) is still stopping: %w", st.PID, err)
		}
	}
	st.PID = 0
	return true, h.writeState(st)
}

func kill(ctx context.Context, pid int) error {
	if err := (&process.Process{Pid: int32(pid)}).Kill(); err != nil && !ended(pid) {
		return fmt.Errorf("killing Neo4j (process %d): %w", pid, err)
	}
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	for !ended(pid) {
		if err := pause(ctx); err != nil {
			return fmt.Errorf("the local Neo4j (process %d) was killed, and has not ended yet: %w", pid, err)
		}
	}
	return nil
}

// ended reports whether a process has let go of its ports and files, which it does with its last thread.
func ended(pid int) bool {
	p := process.Process{Pid: int32(pid)}
	alive, _ := process.PidExists(p.Pid)
	status, _ := p.Status()
	threads, _ := p.NumThreads()
	return !alive || slices.Contains(status, process.Zombie) && threads <= 1
}

func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pollInterval):
		return nil
	}
}
