// Package detach starts programs that outlive their parent, and asks them to stop.
package detach

import (
	"os/exec"
	"sync/atomic"
)

// Start runs cmd out of reach of this process's terminal and its Ctrl-C. The
// function returned reports whether cmd is still running.
func Start(cmd *exec.Cmd) (alive func() bool, err error) {
	cmd.SysProcAttr = ownSession()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	var exited atomic.Bool
	go func() {
		_ = cmd.Wait()
		exited.Store(true)
	}()
	return func() bool { return !exited.Load() }, nil
}
