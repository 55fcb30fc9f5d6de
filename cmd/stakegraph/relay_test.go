package main

import (
	"bytes"
	"io"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/internal/neotest"
)

func listen(t *testing.T, address string) net.Listener {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

// freeAddress is a loopback address that nothing listens on.
func freeAddress(t *testing.T) string {
	listener := listen(t, "127.0.0.1:0")
	defer listener.Close()
	return listener.Addr().String()
}

// relay stands between the command and a real server, so that a test can strike at an exact point.
type relay struct {
	local.Server              // as reached through the relay
	commits      atomic.Int64 // asked for so far
	// refusal, if set, is the answer at the moment, and the server never hears of that commit.
	refusal atomic.Pointer[[]byte]
}

// moment is the command's request for its nth commit, just before or after the server gets it.
type moment struct {
	commit int64
	after  bool
}

// newRelay calls strike at a moment, and cuts that connection if it returns true.
func newRelay(t *testing.T, server local.Server, address string, at moment, strike func() (cut bool)) *relay {
	listener := listen(t, address)
	_, target, _ := strings.Cut(server.URI, "://")
	r := &relay{Server: server}
	r.URI = "bolt://" + listener.Addr().String()
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go r.carry(t, client, target, at, strike)
		}
	}()
	return r
}

func (r *relay) carry(t *testing.T, client net.Conn, target string, at moment, strike func() bool) {
	const commit = "\x00\x02\xb0\x12\x00\x00" // the whole Bolt message
	defer client.Close()
	server, err := new(net.Dialer).DialContext(t.Context(), "tcp", target)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(client, server)
		_ = client.Close()
	}()
	for buffer := make([]byte, 1<<16); ; {
		n, err := client.Read(buffer)
		now := bytes.HasSuffix(buffer[:n], []byte(commit)) && r.commits.Add(1) == at.commit
		if refusal := r.refusal.Load(); now && refusal != nil {
			_, _ = client.Write(*refusal)
			continue
		}
		if err != nil || now && !at.after && strike() {
			return
		}
		if _, err = server.Write(buffer[:n]); err != nil || now && at.after && strike() {
			return
		}
	}
}

// boltFailure is the message with which a server refuses a request.
func boltFailure(code string) *[]byte {
	message := []byte{0xB1, 0x7F, 0xA5} // FAILURE, with a map of five
	for _, text := range []string{"code", code, "neo4j_code", code, "message", "refused", "gql_status", "50N42", "description", "refused"} {
		message = append(append(message, 0xD0, byte(len(text))), text...)
	}
	return new(slices.Concat([]byte{0, byte(len(message))}, message, []byte{0, 0}))
}

// Community edition has no clusters, so the relay gives the answer of a member that has just lost the lead.
func TestAChangeOfLeaderIsRiddenOut(t *testing.T) {
	server := neotest.Shared(t)
	u := newUser(t).on(server)
	u.write("holdings.csv", "holder,stock,date,percent\nOak,AA,2024-12-31,60\nElm,AA,2024-12-31,5\n")
	u.run("load holdings.csv")
	want := neotest.Dump(t, server)
	for i, code := range []string{"Neo.ClientError.Cluster.NotALeader", "Neo.ClientError.General.ForbiddenOnReadOnlyDatabase", "Neo.TransientError.Cluster.ReplicationFailure"} {
		u.run("unload holdings.csv")
		at := moment{commit: int64(2 + 2*i)}
		between := newRelay(t, server, "127.0.0.1:0", at, nil)
		between.refusal.Store(boltFailure(code))
		u.with("NEO4J_URI=" + strings.Replace(between.URI, "bolt", "neo4j", 1)).run("load holdings.csv")
		require.Greater(t, between.commits.Load(), at.commit, code)
		neotest.RequireSameGraph(t, want, neotest.Dump(t, server))
	}
}
