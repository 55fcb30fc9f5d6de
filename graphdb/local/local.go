// Package local runs a real Neo4j for one workspace, without Docker.
//
// The server is a Java process that outlives the command that started it. It
// listens on loopback only, behind a generated password, and keeps everything
// it owns in the folder "neo4j" of the workspace. Any number of processes may
// call this package on one workspace at once.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
)

// DefaultVersion is the Neo4j release that runs unless Options name another.
const DefaultVersion = "5.26.30"

const username = "neo4j"

var (
	// ErrNoJava reports that there is no Java, or none new enough for the release.
	ErrNoJava = errors.New("the local Neo4j needs Java")
	// ErrNoMaven reports that the jars are not cached and Maven is not there to fetch them.
	ErrNoMaven = errors.New("the local Neo4j needs Maven (mvn) on the PATH, once, to fetch its jars")
)

// Options shape a server as it starts; they do not change one that is running.
// The zero value is a good default.
type Options struct {
	// Version is a Neo4j release, 5.26 or later. Empty means DefaultVersion.
	Version string
	// Heap is the size of the Java heap, such as "2g" or "512m". Empty means a
	// quarter of the memory of the machine or container.
	Heap string
	// Conf holds extra neo4j.conf lines, each "key=value", which replace the defaults.
	Conf []string
	// JavaHome is the Java to run. Empty means JAVA_HOME, or else the one on the PATH.
	JavaHome string
	// CacheDir keeps the jars. Empty means "stakegraph" in the user's cache folder.
	CacheDir string
	// Notify, if set, is told in a few words of each slow step as it begins.
	Notify func(step string)
	// Hold, if set, puts off a launch until it is closed. Java and the jars are found meanwhile.
	Hold <-chan struct{}
}

// Server says how to reach a workspace's Neo4j.
type Server struct {
	URI        string `json:"uri"`
	BrowserURL string `json:"browserUrl"`
	Username   string `json:"username"`
	Password   string `json:"-"`
	// PasswordFile holds Password and is readable by its owner alone.
	PasswordFile string `json:"passwordFile"`
	// BrowserDir is served at the path of BrowserURL, to anyone on this machine who knows a file's name.
	BrowserDir string `json:"-"`
	Version    string `json:"version"`
	PID        int    `json:"pid"`
	// Started is true if this call launched the server, and false if it was already there.
	Started bool `json:"started"`
	// TakenPort is Browser's usual port if another program had it when the server started, and otherwise zero.
	TakenPort int `json:"takenPort,omitempty"`

	home home
}

// String leaves the password out, so that a Server is safe to print.
func (s Server) String() string {
	return fmt.Sprintf("Neo4j %s at %s (process %d)", s.Version, s.URI, s.PID)
}

// Start returns the server of the workspace dir once it accepts connections,
// launching it if need be, or again if the workspace has been moved. If ctx ends
// after the launch, the server goes on starting and the next call finds it.
func Start(ctx context.Context, dir string, opts Options) (Server, error) {
	h, unlock, err := lockHome(ctx, dir)
	if err != nil {
		return Server{}, err
	}
	defer unlock()
	return h.start(ctx, opts)
}

// Running returns the server of the workspace dir if its process is alive. It
// changes nothing and does not wait: the server may still be starting.
func Running(dir string) (Server, bool) {
	h, err := findHome(dir)
	if err != nil {
		return Server{}, false
	}
	st, err := h.readState()
	if err != nil || !h.owns(st.PID) {
		return Server{}, false
	}
	server, err := h.describe(st)
	return server, err == nil
}

// Exists reports whether the workspace dir has a database, running or not.
func Exists(dir string) bool {
	h, err := findHome(dir)
	return err == nil && exists(h.path(graphStore))
}

// Stop shuts down the server of the workspace dir and waits until it is gone.
// It reports whether one was running. See [Server.Kill] for one that has halted.
func Stop(ctx context.Context, dir string) (bool, error) {
	if _, err := findHome(dir); errors.Is(err, fs.ErrNotExist) {
		// The workspace may have been moved or deleted from under its server.
		former, err := filepath.Abs(filepath.Join(dir, "neo4j"))
		if err != nil {
			return false, err
		}
		return home(former).killStrays(ctx, 0)
	}
	h, unlock, err := lockHome(ctx, dir)
	if err != nil {
		return false, err
	}
	defer unlock()
	return h.stop(ctx)
}

var (
	versionPattern = regexp.MustCompile(`^(5\.26|20\d\d\.\d\d)\.\d+$`)
	heapPattern    = regexp.MustCompile(`^[1-9]\d*[mMgG]$`)
)

// Validate reports the first option that no server could start with.
func (o Options) Validate() error {
	if !versionPattern.MatchString(o.version()) {
		return fmt.Errorf("%q is not a Neo4j release that stakegraph runs: use one like %s or 2026.08.1", o.Version, DefaultVersion)
	}
	if o.Heap != "" && !heapPattern.MatchString(o.Heap) {
		return fmt.Errorf("%q is not a heap size: use one like 512m or 4g", o.Heap)
	}
	_, err := extraSettings(o.Conf)
	return err
}

func (o Options) version() string { return cmp.Or(o.Version, DefaultVersion) }

// calendarVersioned tells the releases named by year and month from Neo4j 5.
func (o Options) calendarVersioned() bool { return !strings.HasPrefix(o.version(), "5.") }

func (o Options) notify(format string, args ...any) {
	if o.Notify != nil {
		o.Notify(fmt.Sprintf(format, args...))
	}
}
