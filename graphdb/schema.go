package graphdb

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/stakegraph/stakegraph/cypher"
)

// prepare makes a database stakegraph's, and returns its state. Two runs may try at once.
func (db *DB) prepare(ctx context.Context) (*State, error) {
	if err := db.requireUnused(ctx); err != nil {
		return nil, err
	}
	if err := db.createSchema(ctx); err != nil {
		return nil, err
	}
	return db.State(ctx)
}

// createSchema creates the constraints, the indexes and the state that are missing.
func (db *DB) createSchema(ctx context.Context) error {
	const patience = 10 * time.Minute
	schema := func(run runner) error {
		for statement := range strings.Lines(cypher.Statement("schema", nil)) {
			if _, err := run(statement, nil); err != nil {
				return err
			}
		}
		return nil
	}
	err := db.inTransaction(ctx, patience, schema)
	for attempt := 0; attempt < 20 && strings.Contains(codeOf(err), ".Schema.") && pause(ctx, 250*time.Millisecond) == nil; attempt++ {
		err = db.inTransaction(ctx, patience, schema)
	}
	if strings.Contains(codeOf(err), ".Schema.") {
		if err = db.dropUnfinishedConstraints(ctx, patience); err == nil {
			err = db.inTransaction(ctx, patience, schema)
		}
	}
	if err != nil {
		return err
	}
	return db.inTransaction(ctx, patience, func(run runner) error {
		if _, err := run(cypher.Statement("await schema", nil), nil); err != nil {
			return err
		}
		_, err := run(cypher.Statement("create state", nil), params{"version": SchemaVersion})
		return err
	})
}

// dropUnfinishedConstraints clears up after a server that halted while the schema was being created.
// Neo4j commits a constraint's index before the constraint, and one that is left behind keeps the name.
func (db *DB) dropUnfinishedConstraints(ctx context.Context, patience time.Duration) error {
	var names []string
	err := db.read(ctx, cypher.Statement("find unfinished constraints", nil), nil, func(values []any) { names = listOf[string](values[0]) })
	if err != nil {
		return err
	}
	return db.inTransaction(ctx, patience, func(run runner) error {
		for _, name := range names {
			if _, err := run(cypher.Statement("drop index", name), nil); err != nil {
				return err
			}
		}
		return nil
	})
}

// requireUnused refuses a first write to a database in which somebody else uses stakegraph's labels. Its
// constraints would bind their nodes too, and its saved queries would show them.
func (db *DB) requireUnused(ctx context.Context) error {
	labels := []string{"Shareholder", "Stock", "Prices", "Financials", "Source", "Network", "Community", "Artifact", "Run", "Stakegraph"}
	var taken []string
	err := db.read(ctx, cypher.Statement("find labels in use", labels), nil, func(values []any) { taken = append(taken, as[string](values[0])) })
	if err != nil || len(taken) == 0 {
		return err
	}
	if state, err := db.State(ctx); err != nil || state.Exists { // another first run has just begun
		return err
	}
	return fmt.Errorf("%w: the database at %s already has nodes labelled %s that stakegraph did not write, so nothing was written. "+
		"Name an empty database with NEO4J_DATABASE or NEO4J_URI, or unset NEO4J_URI to use a local server", ErrUnavailable, db.address(), strings.Join(taken, ", "))
}
