package local

import (
	"cmp"
	"context"
	"fmt"
	"net"
)

// choosePorts keeps each port that is still free, and replaces one that is zero or taken.
// A web browser files Browser's settings under the HTTP port, so that one goes back to its first number when it can.
func (st *state) choosePorts(ctx context.Context) error {
	web, err := listenOnFirstFree(ctx, cmp.Or(st.FirstHTTPPort, st.HTTPPort), st.HTTPPort, 0)
	if err != nil {
		return err
	}
	// Held until both are chosen, so that they differ.
	defer func() { _ = web.Close() }()
	bolt, err := listenOnFirstFree(ctx, st.BoltPort, 0)
	if err != nil {
		return err
	}
	st.FirstHTTPPort = cmp.Or(st.FirstHTTPPort, st.HTTPPort)
	st.HTTPPort, st.BoltPort = web.Addr().(*net.TCPAddr).Port, bolt.Addr().(*net.TCPAddr).Port
	return bolt.Close()
}

func listenOnFirstFree(ctx context.Context, ports ...int) (listener net.Listener, err error) {
	for _, port := range ports {
		if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", port)); err == nil {
			return listener, nil
		}
	}
	return nil, fmt.Errorf("finding a free port: %w", err)
}

// takenHTTPPort returns the first HTTP port if the server had to do without it, and otherwise zero.
func (st *state) takenHTTPPort() int {
	if st.FirstHTTPPort == st.HTTPPort {
		return 0
	}
	return st.FirstHTTPPort
}
