package graphdb

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

var (
	// ErrUnavailable marks a database that cannot be reached or used as it is configured.
	ErrUnavailable = errors.New("no usable database")
	// ErrBusy marks a run that was kept out, or pushed out, by another.
	ErrBusy = errors.New("another run is in progress")

	errUnreachable = fmt.Errorf("%w: Neo4j does not answer", ErrUnavailable)
	errMissing     = errors.New("something that was loaded has been changed by hand")
	errLeaseLost   = fmt.Errorf("%w: it took over while this one was silent, and nothing more was written", ErrBusy)
)

func mayComeUp(err error) bool { return errors.Is(err, errUnreachable) }

// codeOf returns the server's code for an error, if it came from there.
func codeOf(err error) string {
	if failure, ok := errors.AsType[*neo4j.Neo4jError](err); ok {
		return failure.Code
	}
	return ""
}

// explain turns the driver's errors about the database as a whole into ours, with the remedy.
func (db *DB) explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	_, disconnected := errors.AsType[*neo4j.ConnectivityError](err)
	switch code := codeOf(err); {
	case db.halted(err):
		return db.abandon(ctx, err)
	case strings.HasPrefix(code, "Neo.ClientError.Security."):
		return fmt.Errorf("%w: Neo4j at %s refused the user %q (%s); check NEO4J_USERNAME and NEO4J_PASSWORD",
			ErrUnavailable, db.address(), db.options.Username, strings.TrimPrefix(code, "Neo.ClientError.Security."))
	case strings.HasSuffix(code, ".DatabaseNotFound"):
		return fmt.Errorf("%w: Neo4j at %s has no database %q; check NEO4J_DATABASE", ErrUnavailable, db.address(), db.options.Database)
	case strings.Contains(code, "ReadOnly"):
		return fmt.Errorf("%w: the database at %s is read-only, by its settings or because its disk is full; query, report, export and status still work", ErrUnavailable, db.address())
	case code == "" && strings.Contains(err.Error(), "x509: "): // routing keeps only the text of the cause
		return fmt.Errorf("%w: the certificate of %s is not trusted (%w); install its authority's, or accept any with +ssc in the URI", ErrUnavailable, db.address(), err)
	case disconnected && strings.Contains(err.Error(), "EOF"):
		return fmt.Errorf("%w at %s (%w); if it is running, check that the URI has +s if and only if it uses TLS", errUnreachable, db.address(), err)
	case disconnected, strings.HasSuffix(code, ".DatabaseUnavailable"):
		return fmt.Errorf("%w at %s: %w", errUnreachable, db.address(), err)
	}
	return err
}

// address is the server's URI without any password in it.
func (db *DB) address() string {
	target := db.driver.Target()
	return target.Scheme + "://" + target.Host
}

// tooLarge reports whether a smaller transaction might succeed where this one did not.
func tooLarge(err error) bool {
	code := codeOf(err)
	return strings.Contains(code, "OutOfMemory") || strings.Contains(code, "MemoryLimit") || strings.Contains(code, "TransactionTimedOut")
}

// worthRetrying reports whether the same transaction might succeed, as after a deadlock with an analyst's.
func worthRetrying(err error) bool {
	return strings.HasPrefix(codeOf(err), "Neo.TransientError.") && !tooLarge(err)
}
