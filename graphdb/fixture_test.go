package graphdb_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/internal/loadtest"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/synth"
	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

var (
	september  = market.NewDate(2024, 9, 30)
	december   = market.NewDate(2024, 12, 31)
	rules      = ledger.Rules{SnapshotRules: market.SnapshotRules{MaxAge: 400, Nominees: []string{"nominee"}}, Now: time.Now()}
	current    = result.Placement{Current: true}
	everything = market.Selection{Kinds: market.Kinds(), To: market.Latest}
)

// fixture is an empty real database.
type fixture struct {
	*graphdb.DB
	t        testing.TB
	server   local.Server
	expected string   // part of the only warnings that are allowed
	warnings []string // those that came
}

// warningLog fails a test on any warning that it does not expect, such as a deprecation notice.
type warningLog struct{ *fixture }

func (w warningLog) Write(line []byte) (int, error) {
	if w.warnings = append(w.warnings, string(line)); w.expected == "" || !strings.Contains(string(line), w.expected) {
		w.t.Errorf("unexpected warning: %s", line)
	}
	return len(line), nil
}

func newFixture(t testing.TB) *fixture { return fixtureOn(t, neotest.Shared(t)) }

func fixtureOn(t testing.TB, server local.Server) *fixture {
	f := &fixture{t: t, server: server}
	var err error
	f.DB, err = graphdb.Open(t.Context(), graphdb.Options{
		URI: server.URI, Username: server.Username, Password: server.Password, Wait: time.Second,
		Log: zerolog.New(warningLog{f}).Level(zerolog.WarnLevel),
	})
	require.NoError(t, err)
	t.Cleanup(f.Close)
	return f
}

func writeOptions() graphdb.WriteOptions {
	return graphdb.WriteOptions{Command: "test", Lease: 5 * time.Minute, Batch: 300_000, KeepRuns: 100}
}

func (f *fixture) try(ctx context.Context, options graphdb.WriteOptions, work func(*graphdb.Writer) error) error {
	writer, err := f.Write(ctx, options)
	if err != nil {
		return err
	}
	err = work(writer)
	return errors.Join(err, writer.Finish(ctx, err, nil))
}

func (f *fixture) tryLoad(load graphdb.Load) (outcome *graphdb.Stored, err error) {
	err = f.try(f.t.Context(), writeOptions(), func(w *graphdb.Writer) (err error) {
		outcome, err = w.Load(f.t.Context(), load)
		return err
	})
	return outcome, err
}

func (f *fixture) load(inputs []*market.Input) (written int) {
	f.t.Helper()
	outcome, err := f.tryLoad(graphdb.Load{Inputs: inputs, Rules: rules})
	require.NoError(f.t, err)
	return outcome.Written
}

func (f *fixture) unload(names ...string) {
	f.t.Helper()
	require.NoError(f.t, f.try(f.t.Context(), writeOptions(), func(w *graphdb.Writer) error {
		_, err := w.Unload(f.t.Context(), names, false, rules)
		return err
	}))
}

func (f *fixture) run(statement string) { neotest.Query(f.t, f.server, statement, nil) }

func (f *fixture) publish(grouped *result.Result, placement result.Placement) {
	f.t.Helper()
	require.NoError(f.t, f.try(f.t.Context(), writeOptions(), func(w *graphdb.Writer) error { return w.Publish(f.t.Context(), grouped, placement) }))
}

// value returns the one value that a statement returns, as v.
func (f *fixture) value(statement string) any {
	f.t.Helper()
	rows := neotest.Query(f.t, f.server, statement, nil)
	require.Len(f.t, rows, 1)
	return rows[0]["v"]
}

func (f *fixture) dump() []string { return neotest.Dump(f.t, f.server) }

func requireEqual(t testing.TB, want, got any) {
	t.Helper()
	require.Empty(t, cmp.Diff(want, got, cmpopts.EquateNaNs(), cmpopts.EquateEmpty()))
}

// smallMarket reads the files of a generated market.
func smallMarket(t testing.TB) []*market.Input {
	dir := t.TempDir()
	require.NoError(t, synth.Generate(synth.Options{Seed: 3, Stocks: 60, Quarters: 3, Days: 300, PricedStocks: 12, Issuers: true}).Write(dir))
	return loadtest.Inputs(t, dir)
}

// file reads a table that is given by its lines.
func (f *fixture) file(name string, lines ...string) []*market.Input {
	path := filepath.Join(f.t.TempDir(), name)
	require.NoError(f.t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	return loadtest.Inputs(f.t, path)
}

// holdings reads lines of "holder stock", each 10%.
func (f *fixture) holdings(date market.Date, pairs ...string) []*market.Input {
	lines := []string{"holder,stock,date,percent"}
	for _, pair := range pairs {
		lines = append(lines, strings.Replace(pair, " ", ",", 1)+","+date.String()+",10%")
	}
	return f.file("holdings.csv", lines...)
}

// grouping builds a result whose communities are the given groups of stocks, largest first, each a chain of links.
func grouping(date market.Date, weight float64, groups ...[]string) *result.Result {
	grouped := &result.Result{
		Job: "groups", AsOf: date, Fingerprint: "f", CommunityColumn: "groupCommunity", Summary: map[string]any{"groups": float64(len(groups))},
		Tables: []result.Table{{Label: result.Stock, Columns: []market.Column{market.IntColumn("groupCommunity", nil), market.FloatColumn("groupWeight", nil)}}},
		Links:  &result.Links{Type: "GROUPED_WITH", From: result.Stock, To: result.Stock, Columns: []market.Column{market.FloatColumn("weight", nil)}},
	}
	table, links := &grouped.Tables[0], grouped.Links
	for i, group := range groups {
		grouped.Communities = append(grouped.Communities, result.Community{
			Number: int64(i + 1), SizeRank: i + 1, Size: len(group), Leaders: group[:1], Measures: map[string]float64{"weight": weight},
		})
		for k, id := range group {
			table.IDs = append(table.IDs, id)
			table.Columns[0].Append(int64(i + 1))
			table.Columns[1].Append(weight)
			if k > 0 {
				links.Sources, links.Targets = append(links.Sources, group[k-1]), append(links.Targets, id)
				links.Columns[0].Append(weight)
			}
		}
	}
	grouped.Sort()
	return grouped
}

func (f *fixture) sixStocks() []*market.Input {
	return f.holdings(december, "x A", "x B", "x C", "y D", "y E", "y F")
}
