package markettest

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/market"
)

// Deal writes the market as files in a folder, and returns their paths in a random order. They
// load without a mode, in any order and grouping. Some rows are in two files, some files have lost
// the leading zeros of their codes, and no two files have the same bytes.
func (m *Market) Deal(t testing.TB, rng *rand.Rand, dir string) []string {
	t.Helper()
	return m.deal(t, rng, dir, func(batches [][]Row) [][]Row { return batches })
}

// Scatter is like [Market.Deal], but splits lists of holders and of correlations between files. A
// file then omits rows that another has stored, so loading them in turn needs the mode merge.
func (m *Market) Scatter(t testing.TB, rng *rand.Rand, dir string) []string {
	t.Helper()
	return m.deal(t, rng, dir, func(batches [][]Row) [][]Row { return slices.Collect(slices.Chunk(slices.Concat(batches...), 1)) })
}

func (m *Market) deal(t testing.TB, rng *rand.Rand, dir string, divide func([][]Row) [][]Row) (paths []string) {
	t.Helper()
	written := map[string]bool{}
	for _, table := range m.tables {
		files := make([][]Row, 1+rng.IntN(3))
		for _, batch := range divide(table.batches) {
			for range pick(rng, 1, 1, 2) {
				file := rng.IntN(len(files))
				files[file] = append(files[file], batch...)
			}
		}
		for _, rows := range files {
			if text := table.text(shuffled(rng, rows), rng.IntN(3) == 0); len(rows) > 0 && !written[text] {
				written[text], paths = true, append(paths, write(t, rng, dir, table.kind, text))
			}
		}
	}
	return shuffled(rng, paths)
}

// Contradict writes a file of one row of a random kind, with another value than the market's, and
// returns its path. Once the market is loaded, the file needs a mode.
func (m *Market) Contradict(t testing.TB, rng *rand.Rand, dir string) string {
	t.Helper()
	changes := Row{
		"percent": decimal(rng, 7, 30), "close": decimal(rng, 26, 30), "roe": decimal(rng, 10, 20), "rating": "CC", "name": "Renamed",
		"sector": "Mining", "correlation": decimal(rng, 0.7, 0.9),
	}
	table := pick(rng, slices.DeleteFunc(slices.Clone(m.tables), func(t table) bool { return len(t.batches) == 0 })...)
	row := maps.Clone(pick(rng, pick(rng, table.batches...)...))
	for column := range row {
		if value, changed := changes[column]; changed {
			row[column] = value
		}
	}
	switch table.kind {
	case market.KindHoldings:
		row["announced"] = "" // or a later announcement might settle it
	case market.KindAliases:
		row["holder"] = pick(rng, "Dogwood Partners", row["alias"])
	}
	return write(t, rng, dir, table.kind, table.text([]Row{row}, false))
}

// text returns rows as CSV, without the columns that are blank in all of them.
func (t table) text(rows []Row, loseZeros bool) string {
	header := slices.DeleteFunc(slices.Clone(t.columns), func(column string) bool {
		return !slices.ContainsFunc(rows, func(row Row) bool { return row[column] != "" })
	})
	lines := [][]string{header}
	for _, row := range rows {
		var cells []string
		for _, column := range header {
			cell := row[column]
			if loseZeros && column == "stock" {
				cell = strings.TrimLeft(cell, "0")
			}
			cells = append(cells, cell)
		}
		lines = append(lines, cells)
	}
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(lines) // a Buffer never fails
	return text.String()
}

func write(t testing.TB, rng *rand.Rand, dir string, kind market.Kind, text string) string {
	t.Helper()
	path := filepath.Join(dir, fmt.Sprintf("%08x-%s.csv", rng.Uint32(), kind))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// Commands splits paths at random into the groups that one command each is to load, in a random order.
func Commands(rng *rand.Rand, paths []string) (commands [][]string) {
	for paths = shuffled(rng, paths); len(paths) > 0; {
		size := 1 + rng.IntN(min(len(paths), 4))
		commands, paths = append(commands, paths[:size]), paths[size:]
	}
	return commands
}
