package graphdb

import (
	"context"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/stakegraph/stakegraph/cypher"
)

// Bookmarks name a point in the database's history. In a cluster a read may go to a member that lags. One
// connection always sees its own writes; to see those of another, it must be given that one's bookmarks.
type Bookmarks []string

// Bookmarks returns the point that this connection has reached. It may be called after [DB.Close].
func (db *DB) Bookmarks() Bookmarks {
	reached, _ := db.driver.ExecuteQueryBookmarkManager().GetBookmarks(context.Background()) // it asks no server
	return reached
}

// Await makes all later reads see what had been written at some bookmarks. The connection keeps only the
// server's answer, so a bookmark that is never reached, as after a restore, fails this call and no other.
func (db *DB) Await(ctx context.Context, bookmarks Bookmarks) error {
	if len(bookmarks) == 0 {
		return nil
	}
	return db.retrying(ctx, func() error {
		session := db.driver.NewSession(ctx, neo4j.SessionConfig{
			AccessMode: neo4j.AccessModeRead, DatabaseName: db.options.Database,
			BookmarkManager: db.driver.ExecuteQueryBookmarkManager(), Bookmarks: bookmarks,
		})
		defer session.Close(ctx)
		db.options.Log.Debug().Strs("bookmarks", bookmarks).Msg("awaiting another connection's writes")
		started := time.Now()
		result, err := session.Run(ctx, cypher.Statement("read state", nil), db.withShared(nil))
		if err != nil {
			return err
		}
		return db.drain(ctx, result, started, func([]any) {})
	})
}
