package graphdb

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// final wraps the failure of an attempt that must not be repeated, because it may have had its effect.
type final struct{ error }

// retrying repeats an attempt while it fails for a reason that may pass, and explains the last failure.
// The driver's own retries would also repeat in vain a transaction that is too large.
func (db *DB) retrying(ctx context.Context, attempt func() error) error {
	const attempts, longestPause = 5, time.Second
	deadline := time.Now().Add(db.options.Wait)
	for number := 1; ; number++ {
		err := attempt()
		if last, ok := errors.AsType[final](err); ok {
			return db.explain(ctx, last.error)
		}
		again := worthRetrying(err) && number < attempts || db.clusterMayRecover(err) && time.Now().Before(deadline)
		if !again {
			return db.explain(ctx, err)
		}
		if err := pause(ctx, min(50*time.Millisecond<<min(number, attempts), longestPause)); err != nil {
			return err
		}
	}
}

// clusterMayRecover reports whether another member may succeed, as after a change of leader. Only
// under a neo4j:// address does the driver look for one.
func (db *DB) clusterMayRecover(err error) bool {
	return strings.HasPrefix(db.driver.Target().Scheme, "neo4j") && neo4j.IsRetryable(err) && !tooLarge(err)
}
