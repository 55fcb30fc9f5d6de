package schedule

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/stakegraph/stakegraph/graphdb"
)

// stampOf returns a file's size and time, which change when it does.
func stampOf(file string) string {
	info, err := os.Stat(file)
	if err != nil {
		return "missing" // reading it will say why
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
}

func sizeIn(stamp string) (size int64) {
	_, _ = fmt.Sscan(stamp, &size) // a file that is missing has none
	return size
}

// digestOfStart is empty for a file that cannot be read that far.
func digestOfStart(path string, size int64) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.CopyN(hash, file, size); err != nil {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// AnyLoaded reports whether one of the files has the name, size and time of one that a schedule has loaded.
// Folders are not compared, since machines may mount one disk in different places.
func AnyLoaded(files []string, memory graphdb.ScheduleMemory) bool {
	loaded := map[[2]string]bool{}
	for file, stamp := range memory.Files {
		loaded[[2]string{filepath.Base(file), stamp}] = true
	}
	return slices.ContainsFunc(files, func(file string) bool { return loaded[[2]string{filepath.Base(file), stampOf(file)}] })
}
