package local

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// What a home holds, by slash-separated path.
const (
	stateFile    = "server.json"
	passwordFile = "password"
	lockName     = "server.lock"
	consoleLog   = "logs/console.log"
	debugLog     = "logs/debug.log"
	dataDir      = "data"
	graphStore   = "data/databases/neo4j"
)

const (
	stateFormat  = 1
	pollInterval = 50 * time.Millisecond
)

// home is the real, absolute path of a server's folder.
type home string

func (h home) path(name string) string { return filepath.Join(string(h), filepath.FromSlash(name)) }

func findHome(workspace string) (home, error) {
	path, err := filepath.Abs(filepath.Join(workspace, "neo4j"))
	if err != nil {
		return "", err
	}
	path, err = filepath.EvalSymlinks(path)
	return home(path), err
}

// lockHome creates the workspace's home if need be, and keeps other callers out of it until unlock.
func lockHome(ctx context.Context, workspace string) (h home, unlock func(), err error) {
	for _, folder := range []string{"conf", "logs"} {
		if err := os.MkdirAll(filepath.Join(workspace, "neo4j", folder), 0o700); err != nil {
			return "", nil, err
		}
	}
	if h, err = findHome(workspace); err != nil {
		return "", nil, err
	}
	// A workspace often sits inside a repository, where the password must not be committed.
	// It is written only once, so that a full disk does not keep a stop from getting here.
	if info, err := os.Stat(h.path(".gitignore")); err != nil || info.Size() == 0 {
		if err := os.WriteFile(h.path(".gitignore"), []byte("*\n"), 0o600); err != nil {
			return "", nil, cmp.Or(h.requireRoom(0), err)
		}
	}
	unlock, err = lockFile(ctx, h.path(lockName))
	return h, unlock, err
}

// lockFile waits for a lock that the system releases if this process dies.
func lockFile(ctx context.Context, path string) (unlock func(), err error) {
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, pollInterval); err != nil {
		return nil, fmt.Errorf("waiting for %s: %w", path, err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// state records the last launch. A clean stop clears PID and keeps the ports,
// since Browser files its favourites and style under its address.
type state struct {
	Format   int    `json:"format"`
	PID      int    `json:"pid"`
	Version  string `json:"version"`
	BoltPort int    `json:"boltPort"`
	HTTPPort int    `json:"httpPort"`
	// FirstHTTPPort is the HTTP port of the first launch, once there has been a second.
	FirstHTTPPort int `json:"firstHttpPort,omitempty"`
}

func (h home) readState() (state, error) {
	text, err := os.ReadFile(h.path(stateFile))
	if err != nil {
		return state{}, ignoreMissing(err)
	}
	var st state
	if err := json.Unmarshal(text, &st); err != nil {
		return state{}, fmt.Errorf("%s is damaged; end the Neo4j process if there is one, and delete that file: %w", h.path(stateFile), err)
	}
	if st.Format > stateFormat {
		return state{}, fmt.Errorf("%s has format %d, from a newer stakegraph; this one reads format %d", h.path(stateFile), st.Format, stateFormat)
	}
	return st, nil
}

func (h home) writeState(st state) error {
	st.Format = stateFormat
	text, err := json.Marshal(st)
	if err != nil {
		return err
	}
	return writeWhole(h.path(stateFile), func(f *os.File) error {
		_, err := f.Write(text)
		return err
	})
}

func (h home) describe(st state) (Server, error) {
	password, err := h.readPassword()
	if err != nil {
		return Server{}, fmt.Errorf("cannot read the local server's password (stopping and starting the server makes a new one): %w", err)
	}
	return Server{
		URI:          fmt.Sprintf("bolt://127.0.0.1:%d", st.BoltPort),
		BrowserURL:   fmt.Sprintf("http://localhost:%d/browser/?dbms=bolt://%s@localhost:%d", st.HTTPPort, username, st.BoltPort),
		Username:     username,
		Password:     password,
		PasswordFile: h.path(passwordFile),
		BrowserDir:   h.path(browserDir),
		Version:      st.Version,
		PID:          st.PID,
		TakenPort:    st.takenHTTPPort(),
		home:         h,
	}, nil
}

// writeWhole makes a file that only its owner can read, and that appears complete or not at all.
func writeWhole(path string, write func(*os.File) error) error {
	f, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(f.Name()) }()
	if err := errors.Join(write(f), f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
