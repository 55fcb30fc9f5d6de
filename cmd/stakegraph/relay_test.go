package main

import (
	"bytes"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb/local"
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
		if err != nil || now && !at.after && strike() {
			return
		}
		if _, err = server.Write(buffer[:n]); err != nil || now && at.after && strike() {
			return
		}
	}
}
