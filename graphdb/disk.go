package graphdb

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// bytesPerRow is less than a plain row takes in the transaction log and the store together, so that
// only a write that cannot fit is refused. One that runs short later is stopped between two batches.
const bytesPerRow = 200

// requireRoom refuses writes that the disk cannot take. Only the local server's disk can be seen.
func (db *DB) requireRoom(writes ...write) error {
	if db.options.Local == nil {
		return nil
	}
	if err := db.options.Local.RequireRoom(bytesPerRow * uint64(weightOf(whole(writes)))); err != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return nil
}

// halted reports whether an error means that the database will do nothing more until its server is
// restarted. Neo4j's codes say which write failed, and not why.
func (db *DB) halted(err error) bool {
	failure, fromServer := errors.AsType[*neo4j.Neo4jError](err)
	switch {
	case !fromServer:
		_, disconnected := errors.AsType[*neo4j.ConnectivityError](err)
		return disconnected && db.requireRoom() != nil // another batch may have found it halted first
	case strings.HasSuffix(failure.Code, ".TransactionLogError"), strings.Contains(failure.Msg, "needs to be restarted"),
		strings.Contains(failure.Msg, "after written to log"):
		return true
	case strings.HasSuffix(failure.Code, ".DatabaseUnavailable"):
		return db.options.Local != nil // which is used only once it has tried to start its database
	}
	return strings.HasPrefix(failure.Code, "Neo.DatabaseError.") && db.requireRoom() != nil
}

// abandon says why a database has halted. It kills the local server at once, before anything can shut it down.
func (db *DB) abandon(ctx context.Context, err error) error {
	server := db.options.Local
	if server == nil {
		return fmt.Errorf("%w: the database at %s has halted, which most often means that its disk is full; its debug.log says why. "+
			"Kill that server, since an orderly shutdown can damage its transaction log, then make room and start it again (%w)", ErrUnavailable, db.address(), err)
	}
	db.options.Log.Debug().Err(err).Msg("Neo4j has halted")
	reason := server.Diagnose()
	return fmt.Errorf("%w: %w", ErrUnavailable, errors.Join(reason, server.Kill(ctx)))
}
