package neotest

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/config"
	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb/local"
)

// Query runs one statement behind the product's back, and returns its rows by column name.
func Query(t testing.TB, server local.Server, statement string, params map[string]any) []map[string]any {
	t.Helper()
	records, _ := QueryWithSummary(t, server, statement, params)
	rows := make([]map[string]any, len(records))
	for i, record := range records {
		rows[i] = record.AsMap()
	}
	return rows
}

// QueryWithSummary returns the columns in order, and the server's account of it: plan, counters and notifications.
func QueryWithSummary(t testing.TB, server local.Server, statement string, params map[string]any) ([]*neo4j.Record, neo4j.ResultSummary) {
	t.Helper()
	ctx := context.Background() // The test's own context has ended by the time that its clean-ups run.
	driver, err := neo4j.NewDriverWithContext(server.URI, neo4j.BasicAuth(server.Username, server.Password, ""),
		func(c *config.Config) { c.TelemetryDisabled = true })
	require.NoError(t, err)
	defer func() { _ = driver.Close(ctx) }()
	session := driver.NewSession(ctx, neo4j.SessionConfig{FetchSize: neo4j.FetchAll})
	defer func() { _ = session.Close(ctx) }()

	result, err := session.Run(ctx, statement, params)
	require.NoError(t, err, statement)
	rows, err := result.Collect(ctx)
	require.NoError(t, err, statement)
	summary, err := result.Consume(ctx)
	require.NoError(t, err, statement)
	return rows, summary
}

// Erase deletes every node, index and constraint.
func Erase(t testing.TB, server local.Server) {
	t.Helper()
	// A transaction left open by the last test would hold its locks.
	for _, row := range Query(t, server, "SHOW TRANSACTIONS YIELD transactionId, currentQuery WHERE NOT currentQuery STARTS WITH 'SHOW TRANSACTIONS'", nil) {
		Query(t, server, "TERMINATE TRANSACTION $id", map[string]any{"id": row["transactionId"]})
	}
	drop := func(kind, listing string) {
		for _, row := range Query(t, server, listing, nil) {
			Query(t, server, fmt.Sprintf("DROP %s `%s`", kind, strings.ReplaceAll(row["name"].(string), "`", "``")), nil)
		}
	}
	drop("CONSTRAINT", "SHOW CONSTRAINTS YIELD name")
	drop("INDEX", "SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP'")
	Query(t, server, "MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS", nil)
	Query(t, server, "MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS OF 50000 ROWS", nil)
}
