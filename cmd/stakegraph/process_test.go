package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/workspace"
)

// user runs the real command in a folder of its own, for tests that a script cannot express.
type user struct {
	t   *testing.T
	dir string
	env []string
}

func newUser(t *testing.T) user {
	return user{t, t.TempDir(), slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "NEO4J_") || strings.HasPrefix(variable, "STAKEGRAPH_")
	})}
}

func (u user) with(variables ...string) user {
	u.env = slices.Concat(u.env, variables)
	return u
}

func (u user) on(server local.Server) user {
	return u.with("NEO4J_URI="+server.URI, "NEO4J_PASSWORD="+server.Password)
}

func (u user) path(name string) string { return filepath.Join(u.dir, name) }

func (u user) write(name, content string) {
	require.NoError(u.t, os.MkdirAll(filepath.Dir(u.path(name)), 0o700))
	require.NoError(u.t, os.WriteFile(u.path(name), []byte(content), 0o600))
}

func (u user) read(name string) string {
	content, err := os.ReadFile(u.path(name))
	require.NoError(u.t, err)
	return string(content)
}

// run runs the command with the words of a line and any further arguments, and expects success.
func (u user) run(line string, args ...string) string {
	u.t.Helper()
	p := u.start(line, args...)
	require.Zero(u.t, p.wait(), "%s: %s", line, &p.stderr)
	return p.stdout.String()
}

// fails expects an exit code, and returns the complaint.
func (u user) fails(code int, line string, args ...string) string {
	u.t.Helper()
	p := u.start(line, args...)
	require.Equal(u.t, code, p.wait(), "%s: %s", line, &p.stderr)
	return p.stderr.String()
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

func (u user) status() workspace.Status {
	return decode[workspace.Status](u.t, u.run("status --json --runs 1000"))
}

// child is a running program, which does not outlive its test.
type child struct {
	*exec.Cmd
	stdout, stderr transcript
	ended          chan struct{}
}

func (u user) start(line string, args ...string) *child {
	return u.startProgram("stakegraph", append(strings.Fields(line), args...)...)
}

func (u user) startProgram(name string, args ...string) *child {
	p := &child{Cmd: exec.CommandContext(u.t.Context(), name, args...), ended: make(chan struct{})}
	p.Dir, p.Env, p.Stdout, p.Stderr, p.WaitDelay = u.dir, u.env, &p.stdout, &p.stderr, time.Second
	require.NoError(u.t, p.Start())
	go func() {
		_ = p.Wait() // wait gives the code
		close(p.ended)
	}()
	u.t.Cleanup(func() { p.wait() })
	return p
}

// wait returns the exit code, which is -1 after a kill.
func (p *child) wait() int {
	<-p.ended
	return p.ProcessState.ExitCode()
}

// awaitLog waits until the program has logged a text a number of times.
func (p *child) awaitLog(t *testing.T, text string, times int) {
	t.Helper()
	eventually(t, func() bool { return strings.Count(p.stderr.String(), text) >= times }, &p.stderr)
}

func eventually(t *testing.T, condition func() bool, context any) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain: %v", context)
		}
	}
}

// transcript can be read while it is written.
type transcript struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.String()
}
