package report

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/outputs"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

func TestWriteDirJoinsEveryJobsColumns(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "out")
	require.NoError(t, WriteDir(t.Context(), dir, smallAnalysis()))
	require.Equal(t, []string{outputs.ListFile, "links-holders.csv", "report.html", "shareholders.csv", "stocks.csv", "summary.json"}, listDir(t, dir))

	stocks := readCSV(t, dir, "stocks.csv")
	require.Len(t, stocks, 10)
	require.Equal(t, map[string]string{
		"id": "000001", "name": "'); DROP Ltd", "fullName": "", "sector": "'); DROP",
		"defaultRisk": "-0.125", "degree_1": "2", "density_1": "0.5", "riskDrivers": "'-debt; cash", "riskDate": "2024-12-31",
	}, stocks[1])
	for _, blank := range []string{"defaultRisk", "degree_1", "riskDrivers", "riskDate"} {
		require.Empty(t, stocks[0][blank], "not in the result")
		require.Empty(t, stocks[2][blank], "missing in the result")
	}

	holders := readCSV(t, dir, "shareholders.csv")
	for i, name := range hostileNames() {
		if name == "=1+1" {
			name = "'=1+1"
		}
		require.Equal(t, name, holders[i]["name"])
	}
	require.Equal(t, "3", holders[9]["holderCommunity"])
	require.Equal(t, map[string]string{"source": "<script>", "target": "'=1+1", "evidence": "5", "subsystem": "10"}, readCSV(t, dir, "links-holders.csv")[4])
}

func TestSummary(t *testing.T) {
	analysis, dir := smallAnalysis(), t.TempDir()
	analysis.Results = analysis.Results[:2]
	analysis.Results[0].Findings, analysis.Results[0].Summary = []string{"One."}, map[string]any{"links": 8}
	require.NoError(t, WriteDir(t.Context(), dir, analysis))
	require.JSONEq(t, `{"format": 1, "version": "1.2.3", "asOf": "2024-12-31", "seconds": {"total": 1},
		"inputs": {"shareholders": 10, "stocks": 10, "holdings": 19},
		"jobs": {
			"holders": {"asOf": "2024-12-31", "links": 8, "seconds": 0.25, "stages": {"links": 0.2}, "findings": ["One."], "linksFile": "links-holders.csv"},
			"ownership": {"asOf": "2024-12-31", "seconds": 0, "stages": {}, "findings": []}}}`, readFile(t, dir, SummaryFile))
	require.Len(t, analysis.Results[0].Summary, 1, "the result is left as it was")
}

func TestNodesThatOnlyAResultNamesAreListed(t *testing.T) {
	analysis, dir := smallAnalysis(), t.TempDir()
	analysis.Snapshot, analysis.Companies = &market.Snapshot{}, nil
	require.NoError(t, WriteDir(t.Context(), dir, analysis))
	require.Len(t, readCSV(t, dir, "shareholders.csv"), 10)
	require.Equal(t, "-0.125", readCSV(t, dir, "stocks.csv")[0]["defaultRisk"])
}

func TestOnlyOurOwnLeftoversAreRemoved(t *testing.T) {
	analysis, dir := smallAnalysis(), t.TempDir()
	require.NoError(t, WriteDir(t.Context(), dir, analysis))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "links-mine.csv"), nil, 0o600))
	for _, name := range []string{"killed", "running"} {
		require.NoError(t, os.Mkdir(filepath.Join(dir, stagingPrefix+name), 0o700))
	}
	require.NoError(t, os.Chtimes(filepath.Join(dir, stagingPrefix+"killed"), time.Time{}, time.Now().Add(-2*abandonedAfter)))

	analysis.Results = analysis.Results[1:]
	require.NoError(t, WriteDir(t.Context(), dir, analysis))
	require.Equal(t, []string{outputs.ListFile, stagingPrefix + "running", "links-mine.csv", "report.html", "shareholders.csv", "stocks.csv", "summary.json"}, listDir(t, dir))
}

func TestAFailedWriteLeavesTheOldFiles(t *testing.T) {
	dir := t.TempDir()
	writing := func(name, text string, failure error) file {
		return file{name, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return errors.Join(err, failure)
		}}
	}
	require.NoError(t, replaceFiles(t.Context(), dir, []file{writing("a", "old", nil), writing("b", "old", nil)}, nil))

	full := errors.New("no space left on device")
	err := replaceFiles(t.Context(), dir, []file{writing("a", "new", nil), writing("b", "ne", full)}, nil)
	require.ErrorIs(t, err, full)
	require.ErrorContains(t, err, filepath.Join(dir, "b"))

	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	require.ErrorIs(t, replaceFiles(ctx, dir, []file{writing("a", "new", nil)}, nil), context.Canceled)

	require.Equal(t, []string{outputs.ListFile, "a", "b"}, listDir(t, dir))
	require.Equal(t, "oldold", readFile(t, dir, "a")+readFile(t, dir, "b"))
}

func TestAnInputIsNeverReplaced(t *testing.T) {
	analysis, dir := smallAnalysis(), t.TempDir()
	analysis.Files = []string{filepath.Join(dir, "stocks.csv")}
	require.NoError(t, os.WriteFile(analysis.Files[0], []byte("mine"), 0o600))

	var refusal *market.InputError
	require.ErrorAs(t, WriteDir(t.Context(), dir, analysis), &refusal)
	require.Equal(t, []string{"stocks.csv"}, listDir(t, dir))
	require.Equal(t, "mine", readFile(t, dir, "stocks.csv"))
	require.ErrorContains(t, WritePage(t.Context(), dir, analysis), "not a regular file")
}

func TestOnlyOurOwnFilesAreReplaced(t *testing.T) {
	write := func(dir string) error {
		_, err := Export(t.Context(), dir, smallAnalysis(), CSV, Parquet, GEXF)
		return errors.Join(err, WriteDir(t.Context(), dir, smallAnalysis()))
	}
	ours := t.TempDir()
	require.NoError(t, write(ours))
	for _, name := range listDir(t, ours)[1:] {
		for _, listed := range []bool{true, false} {
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir, os.DirFS(ours)))
			if !listed {
				require.NoError(t, os.Remove(filepath.Join(dir, outputs.ListFile)))
			}
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("id,name\n1,mine\n"), 0o600))
			require.ErrorContains(t, write(dir), "stakegraph did not write this", name)
			require.Equal(t, "id,name\n1,mine\n", readFile(t, dir, name))
		}
	}
	require.NoError(t, os.Remove(filepath.Join(ours, outputs.ListFile)))
	require.NoError(t, write(ours), "a folder from before there were lists")
}

func TestTheSettingsShownAreThoseOfTheResults(t *testing.T) {
	require.Equal(t, []entry{{"nominees", "a, b"}, {"seed", "1"}, {"seed (risk)", "2"}, {"work", "20000000000"}}, settingsBehind([]*result.Result{
		{Job: "ego", Settings: map[string]any{"seed": uint64(1), "nominees": []string{"a", "b"}, "work": 2e10}},
		{Job: "holders", Settings: map[string]any{"seed": 1.0, "nominees": []any{"a", "b"}}},
		{Job: "risk", Settings: map[string]any{"seed": 2}},
	}))
}
