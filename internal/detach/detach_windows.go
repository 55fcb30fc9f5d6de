package detach

import (
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// ownSession gives the process a hidden console of its own.
func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

// Interrupt asks a detached process to shut down in good order. Windows has no
// signal for that but Ctrl-C, which can be sent only from inside the process's console.
func Interrupt(pid int) error {
	const parentProcess = uintptr(^uint32(0))
	kernel := windows.NewLazySystemDLL("kernel32.dll")
	leave, join := kernel.NewProc("FreeConsole"), kernel.NewProc("AttachConsole")

	_, _, _ = leave.Call()
	defer func() {
		_, _, _ = leave.Call()
		_, _, _ = join.Call(parentProcess)
	}()
	if joined, _, err := join.Call(uintptr(pid)); joined == 0 {
		return err
	}
	// The event reaches every process in the console, so this one ignores it until it has passed.
	ignore := kernel.NewProc("SetConsoleCtrlHandler")
	_, _, _ = ignore.Call(0, 1)
	defer func() { _, _, _ = ignore.Call(0, 0) }()
	defer time.Sleep(200 * time.Millisecond)
	return windows.GenerateConsoleCtrlEvent(windows.CTRL_C_EVENT, 0)
}
