package local

import (
	"context"
	"crypto/rand"
	"os"
	"strings"
)

const initialPasswordHash = "data/dbms/auth.ini"

func (h home) readPassword() (string, error) {
	text, err := os.ReadFile(h.path(passwordFile))
	return strings.TrimSpace(string(text)), err
}

// ensurePassword makes the stopped server accept the password in its file,
// generating one if the file is missing. Users live in the system database,
// apart from the graph, so dropping that resets a lost password and nothing else.
func (h home) ensurePassword(ctx context.Context, j jvm) error {
	if err := h.makePrivate(); err != nil {
		return err
	}
	if !exists(h.path(passwordFile)) {
		for _, stale := range []string{initialPasswordHash, "data/databases/system", "data/transactions/system"} {
			if err := os.RemoveAll(h.path(stale)); err != nil {
				return err
			}
		}
		err := writeWhole(h.path(passwordFile), func(f *os.File) error {
			_, err := f.WriteString(rand.Text() + "\n")
			return err
		})
		if err != nil {
			return err
		}
	}
	if exists(h.path(initialPasswordHash)) {
		return nil
	}
	// "@FILE" keeps the password out of the process list.
	return runTool(j.admin(ctx, h, "dbms", "set-initial-password", "@"+h.path(passwordFile)), "setting the password")
}
