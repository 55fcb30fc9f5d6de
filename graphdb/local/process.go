package local

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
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

func (h home) flag() string { return "--home-dir=" + string(h) }

// owns reports whether pid is this home's server. The number alone would not
// do: after a reboot it may be anybody's, and a copied workspace carries it along.
func (h home) owns(pid int) bool {
	if pid <= 0 {
		return false
	}
	p := process.Process{Pid: int32(pid)}
	commandLine, err := p.Cmdline()
	// Windows quotes arguments that have spaces.
	return err == nil && strings.Contains(strings.ReplaceAll(commandLine, `"`, ""), strings.ReplaceAll(h.flag(), `"`, "")+" --")
}

func (h home) start(ctx context.Context, opts Options) (Server, error) {
	st, err := h.readState()
	if err != nil {
		return Server{}, err
	}
	if h.owns(st.PID) {
		if err := h.awaitReady(ctx, func() bool { return h.owns(st.PID) }); err != nil {
			return Server{}, err
		}
		return h.describe(st)
	}
	j, err := newJVM(ctx, opts)
	if err != nil {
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
		return Server{}, err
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
	if err := h.ensurePassword(ctx, j); err != nil {
		return st, errors.Join(ctx.Err(), err)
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

func (h home) stop(ctx context.Context) (bool, error) {
	st, err := h.readState()
	if err != nil || !h.owns(st.PID) {
		return false, err
	}
	if err := detach.Interrupt(st.PID); err != nil && h.owns(st.PID) {
		return true, fmt.Errorf("stopping Neo4j (process %d): %w", st.PID, err)
	}
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	for h.owns(st.PID) {
		if err := pause(ctx); err != nil {
			return true, fmt.Errorf("the local Neo4j (process %d) has not stopped yet; killing it loses nothing that was committed: %w", st.PID, err)
		}
	}
	st.PID = 0
	return true, h.writeState(st)
}

func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pollInterval):
		return nil
	}
}
