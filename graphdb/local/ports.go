package local

import (
	"context"
	"fmt"
	"net"
)

// choosePorts keeps each port that is still free, and replaces one that is zero or taken.
func choosePorts(ctx context.Context, ports ...*int) error {
	var config net.ListenConfig
	for _, port := range ports {
		listener, err := config.Listen(ctx, "tcp", fmt.Sprintf("127.0.0.1:%d", *port))
		if err != nil {
			listener, err = config.Listen(ctx, "tcp", "127.0.0.1:0")
		}
		if err != nil {
			return fmt.Errorf("finding a free port: %w", err)
		}
		// Held until all are chosen, so that they differ.
		defer func() { _ = listener.Close() }()
		*port = listener.Addr().(*net.TCPAddr).Port
	}
	return nil
}
