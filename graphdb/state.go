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
const SchemaVersion = 3

// State is what the database says about itself.
type State struct {
	Exists     bool  // false until the first write
	Outdated   bool  // it is of schema 1
	Behind     bool  // it is of any earlier schema
	Generation int64 // rises with every change
	// UnfinishedLoad has the files of a load that has begun and not ended, and UnfinishedJobs such jobs.
	UnfinishedLoad []string
	UnfinishedJobs []string
	Writer         *LeaseHolder // nil when no run holds the lease
	Inventory      market.Inventory

	epoch            int64
	incompleteJobs   []string // their results have lost nodes since they were computed
	ledgerHead       string
	loadRecorded     bool     // the ledger has the unfinished load, and only the graph is behind
	formerIndicators []string // the columns that statements had before it
	namesCleared     bool     // an upgrade to schema 3 has begun, and has set the analyst's properties aside
	schema1Files     []string // the last files that schema 1 loaded
}

// State reads the database's state.
func (db *DB) State(ctx context.Context) (*State, error) {
	var row []any
	if err := db.read(ctx, cypher.Statement("read state", nil), nil, func(values []any) { row = values }); err != nil || row == nil {
		return &State{}, err
	}
	stored := as[params](row[0])
	version := as[int64](stored["schemaVersion"])
	if version < 1 || version > SchemaVersion {
		return nil, fmt.Errorf("%w: it has schema version %d, and this stakegraph knows versions up to %d; upgrade stakegraph",
			ErrUnavailable, version, SchemaVersion)
	}
	state := &State{
		Exists: true, Outdated: version == 1, Behind: version < SchemaVersion, namesCleared: as[bool](stored["namesCleared"]),
		Generation: as[int64](stored["generation"]), epoch: as[int64](stored["epoch"]),
		UnfinishedLoad: listOf[string](stored["unfinishedLoad"]), UnfinishedJobs: listOf[string](row[2]), ledgerHead: as[string](stored["ledger"]),
		incompleteJobs: listOf[string](row[3]), loadRecorded: as[bool](stored["loadRecorded"]), formerIndicators: listOf[string](stored["formerIndicators"]), schema1Files: listOf[string](stored["files"]),
	}
	db.unmarked.Store(state.Outdated)
	if err := fromJSON(stored["inventory"], &state.Inventory); err != nil {
		return nil, err
	}
	if as[bool](row[1]) {
		return state, fromJSON(stored["leaseHolder"], &state.Writer)
	}
	return state, nil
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
		case after.Unfinished() == "" && len(after.incompleteJobs) > 0:
			return "shareholders or stocks have been removed since the last run of " + strings.Join(after.incompleteJobs, ", ") +
				", so this may mix two results; 'stakegraph run' sees to it", readErr
		case after.Unfinished() == "":
			return "", readErr
		case after.Running():
			return after.Unfinished() + " is being written, so this may mix two results; try again", readErr
		default:
			return after.Unfinished() + " did not finish, so this may mix two results; 'stakegraph run' sees to it", readErr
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
