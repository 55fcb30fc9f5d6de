package graphdb

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/market"
)

// SchemaVersion covers the labels and properties, the rules that make ids, and the format of stored results.
const SchemaVersion = 1

// State is what the database says about itself.
type State struct {
	Exists     bool  // false until the first write
	Generation int64 // rises with every change
	// UnfinishedLoad has the files of a load that has begun and not ended, and UnfinishedJobs such jobs.
	UnfinishedLoad []string
	UnfinishedJobs []string
	Writer         *LeaseHolder // nil when no run holds the lease
	Inventory      market.Inventory
	Files          []string // the last ones loaded

	epoch    int64
	lastLoad string // the digest of the load that ended last, or of the unfinished one
}

// State reads the database's state.
func (db *DB) State(ctx context.Context) (*State, error) {
	var row []any
	if err := db.read(ctx, cypher.Statement("read state", nil), nil, func(values []any) { row = values }); err != nil || row == nil {
		return &State{}, err
	}
	stored := as[params](row[0])
	if version := as[int64](stored["schemaVersion"]); version != SchemaVersion {
		return nil, fmt.Errorf("%w: it has schema version %d, and this stakegraph knows versions up to %d; upgrade stakegraph",
			ErrUnavailable, version, SchemaVersion)
	}
	state := &State{
		Exists: true, Generation: as[int64](stored["generation"]), epoch: as[int64](stored["epoch"]), lastLoad: as[string](stored["lastLoad"]),
		UnfinishedLoad: listOf[string](stored["unfinishedLoad"]), UnfinishedJobs: listOf[string](row[2]), Files: listOf[string](stored["files"]),
	}
	if err := fromJSON(stored["inventory"], &state.Inventory); err != nil {
		return nil, err
	}
	state.Inventory.Unfinished = len(state.UnfinishedLoad) > 0
	if as[bool](row[1]) {
		return state, fromJSON(stored["leaseHolder"], &state.Writer)
	}
	return state, nil
}

// Inventory says what is loaded. It refuses an unfinished load by name.
func (db *DB) Inventory(ctx context.Context) (*market.Inventory, error) {
	state, err := db.State(ctx)
	if err != nil {
		return nil, err
	}
	if state.Inventory.Unfinished {
		return nil, market.BadInput("the load of %s did not finish; load it again", strings.Join(state.UnfinishedLoad, ", "))
	}
	return &state.Inventory, nil
}

// Unfinished names the writes that have begun and not ended, or is empty.
func (s *State) Unfinished() string {
	var names []string
	if len(s.UnfinishedLoad) > 0 {
		names = append(names, "the load of "+strings.Join(s.UnfinishedLoad, ", "))
	}
	for _, job := range s.UnfinishedJobs {
		names = append(names, "the job "+job)
	}
	return strings.Join(names, " and ")
}

// Running reports whether a run holds the lease and may be alive.
func (s *State) Running() bool { return s.Writer != nil && !s.Writer.knownDead() }

// Steadily calls read until it has run from start to end with no write under way, since Neo4j gives
// readers no snapshot. Where that does not happen in time, the last reading stands, and the caveat
// says what is wrong with it.
func (db *DB) Steadily(ctx context.Context, read func() error) (caveat string, err error) {
	for deadline := time.Now().Add(db.options.Wait); ; {
		before, err := db.State(ctx)
		if err != nil {
			return "", err
		}
		patient := time.Now().Before(deadline)
		if before.Unfinished() != "" && before.Running() && patient {
			if err := pause(ctx, 100*time.Millisecond); err != nil {
				return "", err
			}
			continue
		}
		readErr := read()
		after, err := db.State(ctx)
		switch {
		case err != nil:
			return "", err
		case after.Generation != before.Generation && time.Now().Before(deadline):
		case after.Generation != before.Generation:
			return "the graph changed while it was read, so this may mix two results; try again", readErr
		case after.Unfinished() == "":
			return "", readErr
		case after.Running():
			return after.Unfinished() + " is being written, so this may mix two results; try again", readErr
		default:
			return after.Unfinished() + " did not finish, so this may mix two results; run it again", readErr
		}
	}
}

func fromJSON(text, into any) error {
	if text == nil {
		return nil
	}
	if err := json.Unmarshal([]byte(as[string](text)), into); err != nil {
		return fmt.Errorf("stakegraph's own record in the database is damaged: %w", err)
	}
	return nil
}

// toJSON is for our own plain types, which always have a JSON form.
func toJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
