package graphdb

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// migrate takes a graph from schema 1 to schema 2. It marks what stakegraph wrote, corrects ids, and
// gives the data to a new ledger. The version changes last, and every step before may be repeated. It
// leaves the load unfinished, so that what follows compares the graph with the ledger.
func (w *Writer) migrate(ctx context.Context, state *State, rules ledger.Rules) (*State, error) {
	w.options.Log.Info().Msg("upgrading the database to schema version 2")
	if err := w.createSchema(ctx); err != nil {
		return nil, err
	}
	marks, err := w.planMarks(ctx)
	if err == nil {
		err = w.commit(ctx, "upgrading the database", nil, marks, nil)
	}
	if err != nil {
		return nil, err
	}
	w.unmarked.Store(false)
	data, err := w.readSchema1(ctx, state)
	if err != nil {
		return nil, err
	}
	change, err := ledger.New().Adopt(ctx, data, state.Inventory.Current, state.schema1Files, rules)
	if err != nil {
		return nil, err
	}
	update, err := change.Update(ctx)
	if err != nil {
		return nil, err
	}
	halfStored, err := shelf{w.DB}.keys(ctx)
	if err != nil {
		return nil, err
	}
	record := recordLedger(update, params{"schemaVersion": 2, "unfinishedLoad": []string{storedData}, "files": nil, "lastLoad": nil})
	if err := w.commit(ctx, "upgrading the database", nil, []write{unshelve(halfStored), shelve(update.Stage)}, record); err != nil {
		return nil, err
	}
	if err := w.tellOfMigration(ctx, state); err != nil {
		return nil, err
	}
	w.ledger = nil
	return w.State(ctx)
}

// planMarks returns the writes that mark what schema 1 wrote, and then give nodes the ids of schema 2.
func (w *Writer) planMarks(ctx context.Context) ([]write, error) {
	w.unmarked.Store(true)
	networks, err := w.networks(ctx)
	if err != nil {
		return nil, err
	}
	writes, renames := []write{once("adopt runs", nil)}, []write{}
	types := []string{"HOLDS", "HELD", "ALIAS_OF", "ACTS_AS", "PRICED", "REPORTED", "GIVEN_CORRELATION"}
	for _, stored := range networks {
		adopt := once("adopt network", stored.key())
		adopt.weight = partWeight
		writes, types = append(writes, adopt), append(types, stored.writes.Link[1])
	}
	// Schema 1 gave each relationship of these types one of these properties, so one with none is an analyst's.
	holding, validated := []string{"asOf", "shares", "percent", "value", "reportedBy"}, []string{"overlap", "evidence"}
	signs := params{
		"HOLDS": holding, "HELD": holding, "CO_INVESTS_WITH": validated, "SHARES_HOLDERS_WITH": validated, "CONTROLS": []string{"tier"},
		"GIVEN_CORRELATION": []string{"correlation"}, "CORRELATED_WITH": []string{"correlation", "groupCorrelation"},
	}
	var links int64
	if err := w.read(ctx, cypher.Statement("count all links", nil), nil, func(values []any) { links = as[int64](values[0]) }); err != nil {
		return nil, err
	}
	for _, label := range []result.Label{result.Shareholder, result.Stock} {
		nodes, err := w.readNodes(ctx, &result.Table{Label: label, Columns: []market.Column{
			market.TextColumn("search", nil), market.TextColumn("name", nil), market.TextColumn("fullName", nil),
		}}, false)
		if err != nil {
			return nil, err
		}
		var ids []string
		renamed := &result.Table{Label: label, Columns: []market.Column{market.TextColumn("id", nil)}}
		for i, id := range nodes.IDs {
			if nodes.Columns[0].Missing(i) { // every node of ours has the property
				continue
			}
			ids = append(ids, id)
			corrected := correctedID(label, id, nodes.Columns[1].Texts[i], nodes.Columns[2].Texts[i])
			if _, taken := slices.BinarySearch(nodes.IDs, corrected); !taken {
				renamed.IDs = append(renamed.IDs, id)
				renamed.Columns[0].Append(corrected)
			}
		}
		writes = append(writes, write{cypher.Statement("adopt nodes", adoption{label, newOnNodes[label], newOnLinks}), len(ids), 1 + int(links)/max(1, len(ids)),
			func(from, to int) params {
				return params{"ids": ids[from:to], "types": types, "signs": signs}
			}})
		renames = append(renames, nodeWrite("update nodes", renamed, lists.InOrder(len(renamed.IDs))))
	}
	return append(writes, renames...), nil
}

// correctedID returns the id that schema 2 gives a node. Schema 1 dropped vowel and tone marks from
// names, and wrote the share classes N and O as if they were exchanges.
func correctedID(label result.Label, id string, names ...string) string {
	if n := len(id); label == result.Stock && (strings.HasSuffix(id, ".N") || strings.HasSuffix(id, ".O")) {
		return market.StockID(id[:n-2] + "-" + id[n-1:])
	}
	for _, name := range names {
		if corrected := market.HolderID(name); market.WithoutMarks(corrected) == id {
			return corrected
		}
	}
	return id
}

// readSchema1 reads the data of a graph that has no ledger. Of a load that was cut off, it leaves out
// the dates that are new, since they may be half written.
func (db *DB) readSchema1(ctx context.Context, state *State) (*market.Dataset, error) {
	// Schema 1 left numbers as they were when their column turned out to be text.
	stored, err := db.readGraph(ctx, state.Inventory.Indicators, func(string) bool { return true })
	if err != nil || len(state.UnfinishedLoad) == 0 {
		return stored.Dataset, err
	}
	data, parts := stored.Dataset, state.Inventory.Parts
	data.Holdings.Rows = slices.DeleteFunc(data.Holdings.Rows, func(row market.Holding) bool { return parts[market.KindHoldings][row.Date].Rows == 0 })
	var statements []int32
	for row, date := range data.Issuers.Dates {
		if parts[market.KindIssuers][date].Rows > 0 {
			statements = append(statements, int32(row))
		}
	}
	data.Issuers = data.Issuers.Pick(statements)
	lastDays := map[market.Date]market.Date{} // by the month's end
	for day := range parts[market.KindPrices] {
		lastDays[day.MonthEnd()] = day
	}
	for i, day := range data.Prices.Days {
		if day > lastDays[day.MonthEnd()] {
			for _, closes := range data.Prices.Closes {
				closes[i] = math.NaN()
			}
		}
	}
	return data, nil
}

func (w *Writer) tellOfMigration(ctx context.Context, state *State) error {
	log := w.options.Log
	if len(state.UnfinishedLoad) > 0 {
		log.Warn().Msg(prose.Printable(fmt.Sprintf("The load of %s had been cut off, and its new dates are dropped; load it again.", strings.Join(state.UnfinishedLoad, ", "))))
	}
	return w.tellOfRenamed(ctx, renamedProperties())
}

func (w *Writer) tellOfRenamed(ctx context.Context, names []newName) error {
	log := w.options.Log
	for _, renamed := range names {
		err := w.read(ctx, cypher.Statement("count renamed", renamed), nil, func(values []any) {
			if count := int(as[int64](values[0])); count > 0 {
				things := prose.Count(count, "node", "nodes")
				if renamed.Types != nil {
					things = prose.Count(count, "relationship", "relationships")
				}
				log.Warn().Msgf("The property %s of %s is now stakegraph's. Yours, on %s, is renamed %[1]sBeforeUpgrade.",
					renamed.Name, cmp.Or(string(renamed.Label), strings.Join(renamed.Types, " and ")), things)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
