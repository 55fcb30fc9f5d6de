package outputs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func save(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// expect lists a table as a run does before it moves that into place.
func expect(t *testing.T, dir, name, content string) {
	folder := Open(dir)
	require.NoError(t, folder.Expect(name, save(t, t.TempDir(), name, content)))
	list, err := json.Marshal(folder)
	require.NoError(t, err)
	save(t, dir, ListFile, string(list))
}

func TestAListedTableIsOursUntilItIsEdited(t *testing.T) {
	dir := t.TempDir()
	wrote := func(content string) bool {
		save(t, dir, "stocks.csv", content)
		return Open(dir).Wrote("stocks.csv")
	}
	require.False(t, wrote("first"))
	expect(t, dir, "stocks.csv", "first")
	require.True(t, wrote("first"))

	expect(t, dir, "stocks.csv", "second")
	require.True(t, wrote("first"), "a run was killed before the move")
	require.False(t, wrote("second, edited"))
	require.True(t, wrote("second"))

	expect(t, dir, "stocks.csv", "third")
	require.False(t, wrote("first"), "the list does not grow")
	save(t, dir, "copy.csv", "third")
	require.False(t, Open(dir).Wrote("copy.csv"))
}

func TestADamagedListHasNothingAndCanBeWrittenAgain(t *testing.T) {
	for _, list := range []string{"", "{", "null", `{"digests":null}`, `{"digests":{"stocks.csv":"x"}}`} {
		dir := t.TempDir()
		save(t, dir, ListFile, list)
		save(t, dir, "stocks.csv", "table")
		require.False(t, Open(dir).Wrote("stocks.csv"), list)
		expect(t, dir, "stocks.csv", "table")
		require.True(t, Open(dir).Wrote("stocks.csv"), list)
	}
}

const summary = `{"format": 1, "version": "1.0", "asOf": "2024-12-31"}`

func TestFilesThatNameTheirMakerNeedNoList(t *testing.T) {
	for name, ours := range map[string]string{
		"a.HTML": "<html><title>stakegraph report</title>", "a.gexf": "<meta><creator>stakegraph</creator>", "a.json": summary,
	} {
		dir := t.TempDir()
		folder := Open(dir)
		require.False(t, folder.Wrote(name), "%s is missing", name)
		require.NoError(t, folder.Expect(name, save(t, dir, name, ours)))
		require.Empty(t, folder.Digests)
		require.True(t, folder.Wrote(name), name)
		save(t, dir, name, `{"about": "<title>my stakegraph report</title>"}`)
		require.False(t, folder.Wrote(name), name)
	}
}

func TestAnUnlistedTableIsKnownByItsNameHeaderAndCompany(t *testing.T) {
	const stocks = "\uFEFFid,name,fullName,sector\nAA,Alder,,\n"
	dir := t.TempDir()
	wrote := func(name, content string) bool {
		save(t, dir, name, content)
		return Open(dir).Wrote(name)
	}
	require.False(t, wrote("stocks.csv", stocks), "alone")
	save(t, dir, "summary.json", summary)
	require.True(t, wrote("stocks.csv", stocks))
	require.False(t, wrote("my-stocks.csv", stocks))
	require.False(t, wrote("stocks.csv", "id,name,price\n"))
	require.False(t, wrote("stocks.csv", "\uFEFFid,name,fullName,sector\r\n"), "saved by a spreadsheet")

	require.False(t, wrote("stocks.parquet", "PAR1"), "a run writes none")
	save(t, dir, "communities.parquet", "PAR1")
	save(t, dir, "links-ownership.parquet", "PAR1")
	require.True(t, wrote("stocks.parquet", "PAR1"))
}

func TestANamedFileIsReplaceableByItsOwnKindAlone(t *testing.T) {
	const scores = "id,name,date,score,heldOut,noHoldings,drivers"
	zipOf := func(member string) string { return "PK\x03\x04" + string(make([]byte, 26)) + member }
	dir := t.TempDir()
	for content, ours := range map[string]Kind{
		scores + "\n": Scores, "\uFEFF" + scores + ",atRisk\n": Scores, "alias,holder\nA,B\n": Renames, zipOf(`model.json{"format":1`): Model,
		scores + ",myNotes\n": {}, "\uFEFFalias,holder\r\n": {}, zipOf("xl/workbook.xml"): {}, "notes": {},
	} {
		for _, kind := range []Kind{Scores, Renames, Model} {
			require.Equal(t, kind == ours, kind.RequireReplaceable(save(t, dir, "out", content)) == nil, "%s over %q", kind.what, content)
		}
	}
	require.NoError(t, Scores.RequireReplaceable(save(t, dir, "out", "")), "as mktemp leaves it")
	require.NoError(t, Scores.RequireReplaceable(filepath.Join(dir, "new")))
}
