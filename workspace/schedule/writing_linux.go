package schedule

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// openForWriting reports whether any process has the file open for writing. It finds out by asking Linux for
// a read lease on the file (see fcntl(2)), which is refused in just that case. It can tell only for files
// of the same user, or as root.
func openForWriting(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() // gives the lease up
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
