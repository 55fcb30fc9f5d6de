//go:build unix

package detach

import "syscall"

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// Interrupt asks a detached process to shut down in good order.
func Interrupt(pid int) error { return syscall.Kill(pid, syscall.SIGTERM) }
