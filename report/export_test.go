package report

import (
	"encoding/json"
	"encoding/xml"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/outputs"
	"github.com/stakegraph/stakegraph/internal/suite"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

func exported(t *testing.T, formats ...Format) string {
	t.Helper()
	dir := t.TempDir()
	paths, err := Export(t.Context(), dir, smallAnalysis(), formats...)
	require.NoError(t, err)
	require.ElementsMatch(t, slices.DeleteFunc(listDir(t, dir), func(name string) bool { return name == outputs.ListFile }), each(paths, filepath.Base))
	return dir
}

func TestExportAddsHoldingsAndCommunities(t *testing.T) {
	dir := exported(t, CSV, CSV)
	require.Equal(t, map[string]string{
		"source": "'); DROP", "target": "000001", "percent": "11", "pledged": "", "value": "", "shares": "12000000000", "asOf": "2024-12-31",
	}, readCSV(t, dir, "links-ownership.csv")[2])
	require.Equal(t, map[string]string{
		"job": "holders", "community": "3", "sizeRank": "2", "size": "4", "name": "'=1+1", "leaders": "", "meanDegree": "",
	}, readCSV(t, dir, "communities.csv")[1])
}

func TestMembershipsAndRenamesAreTablesAndNoNetworks(t *testing.T) {
	analysis, groups, dir := smallAnalysis(), result.NewGroups(), t.TempDir()
	members := &groups.Members[0]
	members.Sources, members.Targets, members.Columns[0].Texts = []string{"000001"}, []string{"ash"}, []string{"name"}
	renames := &result.Links{From: result.Shareholder, To: result.Shareholder, Sources: []string{"gone"}, Targets: []string{analysis.Snapshot.Holders[0].ID}}
	analysis.Results = append(analysis.Results, &result.Result{Job: "groups", Groups: groups}, &result.Result{Job: changeJob, Links: renames})
	_, err := Export(t.Context(), dir, analysis, CSV, GEXF)
	require.NoError(t, err)
	require.Equal(t, []map[string]string{{"source": "000001", "target": "ash", "label": "Stock", "basis": "name"}}, readCSV(t, dir, "links-groups.csv"))
	require.Equal(t, "gone", readCSV(t, dir, "links-change.csv")[0]["source"])
	require.Equal(t, readCSV(t, exported(t, CSV), "shareholders.csv"), readCSV(t, dir, "shareholders.csv"), "a name that is gone holds nothing")
	require.NoFileExists(t, filepath.Join(dir, "network-change.gexf"))
	require.Equal(t, "links-groups.csv", Summary(analysis).Jobs["groups"]["linksFile"])
}

func TestParquetKeepsNamesAsTheyAre(t *testing.T) {
	type holder struct {
		Name      *string `parquet:"name"`
		Community *int64  `parquet:"holderCommunity"`
	}
	holders, err := parquet.ReadFile[holder](filepath.Join(exported(t, Parquet), "shareholders.parquet"))
	require.NoError(t, err)
	require.Equal(t, hostileNames(), each(holders, func(h holder) string { return *h.Name }))
	require.EqualValues(t, 3, *holders[9].Community)
}

func TestGEXFJoinsACompanyWithItsHoldings(t *testing.T) {
	type item struct {
		ID     string `xml:"id,attr"`
		Label  string `xml:"label,attr"`
		Source string `xml:"source,attr"`
		Target string `xml:"target,attr"`
	}
	var graph struct {
		Nodes []item `xml:"graph>nodes>node"`
		Edges []item `xml:"graph>edges>edge"`
	}
	require.NoError(t, xml.Unmarshal([]byte(readFile(t, exported(t, GEXF), "network-ownership.gexf")), &graph))
	require.Equal(t, hostileNames()[:9], each(graph.Nodes[10:], func(node item) string { return node.Label }))
	require.Len(t, graph.Edges, 19)
	require.Equal(t, item{ID: "18", Source: "Stock:000000", Target: "Stock:000009"}, graph.Edges[18])
}

func TestGEXFGivesEveryLinkAWeightThatGephiKeeps(t *testing.T) {
	weights := func(columns ...market.Column) []float64 {
		return (&network{from: make([]int32, 3), fields: fieldsOf(nil, columns...)}).weights()
	}
	none := []float64{math.NaN(), math.NaN(), math.NaN()}
	require.Equal(t, []float64{0.5, 0.25, 0.25}, weights(market.FloatColumn("correlation", []float64{-0.5, 0.25, 0})))
	require.Equal(t, []float64{7, 7, 9}, weights(market.FloatColumn("percent", none), market.FloatColumn("value", []float64{7, math.NaN(), 9})))
	require.Nil(t, weights(market.FloatColumn("percent", none)))
	require.Contains(t, readFile(t, exported(t, GEXF), "network-holders.gexf"), `weight="5"`)
}

func TestParseFormats(t *testing.T) {
	formats, err := ParseFormats([]string{"GEXF", "csv"})
	require.NoError(t, err)
	require.Equal(t, []Format{GEXF, CSV}, formats)
	_, err = ParseFormats([]string{"xlsx"})
	require.ErrorContains(t, err, "use csv, parquet or gexf")
}

func TestPandasAndNetworkXReadTheExports(t *testing.T) {
	python := os.Getenv("PEER_PYTHON")
	if python == "" {
		suite.Missing(t, "PEER_PYTHON does not name a Python with pandas, pyarrow and NetworkX")
	}
	command := exec.CommandContext(t.Context(), python, "testdata/read_exports.py", exported(t, CSV, Parquet, GEXF))
	command.Stderr = t.Output()
	output, err := command.Output()
	require.NoError(t, err)

	var found struct {
		CSVNames, ParquetNames, GEXFNames []string
		Values                            json.RawMessage
	}
	require.NoError(t, json.Unmarshal(output, &found))
	require.Equal(t, hostileNames(), found.ParquetNames)
	require.Equal(t, hostileNames(), found.GEXFNames)
	require.Equal(t, slices.Replace(hostileNames(), 5, 6, "'=1+1"), found.CSVNames)
	require.JSONEq(t, `{"columns": ["id", "name", "fullName"], "code": "000001", "risk": -0.125, "unscored": 9, "date": "2024-12-31",
		"shares": 228e9, "community": 3, "evidence": 5, "percent": 19, "directed": [false, true]}`, string(found.Values))
}
