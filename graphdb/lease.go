package graphdb

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/stakegraph/stakegraph/cypher"
)

// LeaseHolder identifies the process that may write.
type LeaseHolder struct {
	Command string `json:"command"`
	Host    string `json:"host"`
	PID     int32  `json:"pid"`
	// Workflow is set instead of Host and PID where no one process holds the lease.
	Workflow string `json:"workflow,omitempty"`
}

func thisProcess(command string) LeaseHolder {
	host, _ := os.Hostname() // without one, the process is never known to be dead
	return LeaseHolder{Command: command, Host: host, PID: int32(os.Getpid())}
}

func (h *LeaseHolder) String() string {
	if h.Workflow != "" {
		return fmt.Sprintf("stakegraph %s, in the Temporal run %s", h.Command, h.Workflow)
	}
	return fmt.Sprintf("stakegraph %s, process %d on %s", h.Command, h.PID, h.Host)
}

// knownDead need not be right, only likely: once another run has taken the lease, a holder that was
// alive after all can write nothing more.
func (h *LeaseHolder) knownDead() bool {
	if h.Host == "" || h.Host != thisProcess("").Host {
		return false
	}
	if exists, err := process.PidExists(h.PID); err != nil || !exists {
		return err == nil
	}
	status, _ := (&process.Process{Pid: h.PID}).Status()
	return slices.Contains(status, process.Zombie)
}

// takeLease takes the right to write, unless another run has it. Leases are numbered, and the number
// is called the epoch. Every transaction checks that its epoch is still the newest.
func (w *Writer) takeLease(ctx context.Context, state *State) error {
	holder := thisProcess(w.rules.Command)
	if w.rules.Workflow != "" {
		holder = LeaseHolder{Command: w.rules.Command, Workflow: w.rules.Workflow}
	}
	if state.Running() && (holder.Workflow == "" || *state.Writer != holder) {
		return fmt.Errorf("%w (%s); try again when it has ended", ErrBusy, state.Writer)
	}
	w.epoch = state.epoch
	parameters := w.leaseParams()
	parameters["dead"], parameters["holder"] = state.Writer != nil, toJSON(holder)
	return w.inTransaction(ctx, w.rules.Lease, func(run runner) error {
		epoch, err := run(cypher.Statement("take lease", nil), parameters)
		if err == nil && epoch == nil {
			return fmt.Errorf("%w; try again when it has ended", ErrBusy)
		}
		w.epoch = as[int64](epoch)
		return err
	})
}

func (w *Writer) leaseParams() params {
	return params{"epoch": w.epoch, "millis": w.rules.Lease.Milliseconds(), "turn": w.turn}
}

// KeepLease renews the lease through long computations, until ctx ends. A failure shows at the next write.
func (w *Writer) KeepLease(ctx context.Context) {
	for pause(ctx, w.rules.Lease/4) == nil {
		if err := w.transact(ctx, nil); err != nil {
			w.options.Log.Debug().Err(err).Msg("could not renew the lease")
		}
	}
}

// keepLeaseMeanwhile runs [Writer.KeepLease] until the returned function is called.
func (w *Writer) keepLeaseMeanwhile(ctx context.Context) (stop func()) {
	renewing, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		w.KeepLease(renewing)
	}()
	return func() { cancel(); <-stopped }
}
