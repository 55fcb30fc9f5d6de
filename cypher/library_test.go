package cypher_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/market"
)

func TestLibraryOnAKnownMarket(t *testing.T) {
	db := knownMarket(t)
	answered := map[string]bool{}
	for _, c := range readAnswers(t) {
		t.Run(c.title, func(t *testing.T) {
			query, found := cypher.FindSaved(c.query)
			require.True(t, found)
			params, err := query.Bind(c.params)
			require.NoError(t, err)
			rows, summary := run(t, db, query.Statement, params)
			require.Equal(t, c.rows, rows)
			require.NotEmpty(t, rows, "an empty answer says why")
			for _, status := range summary.GqlStatusObjects() {
				require.NotEqual(t, "DEPRECATION", status.RawClassification(), status.StatusDescription())
			}
			answered[c.query] = answered[c.query] || !strings.HasPrefix(rows[0], "! ")
		})
	}
	t.Run("the commands find a name through indexes", func(t *testing.T) {
		for _, parts := range []bool{false, true} {
			statement := cypher.Statement("find subjects", map[string]bool{"Parts": parts, "Companies": true, "Groups": true, "Holders": true})
			_, planned := neotest.QueryWithSummary(t, db, "EXPLAIN "+statement, map[string]any{"texts": []string{"a"}, "codes": []string{"A"}, "keys": []string{"a"}, "limit": 5})
			require.Empty(t, scans(planned.Plan()))
		}
	})
	for _, query := range cypher.Library() {
		t.Run(query.Name+" as Browser runs it", func(t *testing.T) {
			require.True(t, answered[query.Name], "no answer of this query is checked")
			defaults, err := query.Bind(nil)
			require.NoError(t, err)
			want, _ := run(t, db, query.Statement, defaults)
			got, summary := run(t, db, "PROFILE "+query.Text, nil)
			require.Equal(t, want, got)
			if looksUpOneNode(query) {
				_, planned := neotest.QueryWithSummary(t, db, "EXPLAIN "+query.Statement, defaults)
				require.Empty(t, scans(summary.Profile()), "in Browser")
				require.Empty(t, scans(planned.Plan()), "with parameters")
			}
		})
	}
}

func TestAnEmptyAnswerSaysWhatBecameOfItsJob(t *testing.T) {
	db := neotest.Shared(t)
	query, _ := cypher.FindSaved("unlike-sector")
	for _, step := range [][2]string{
		{"RETURN 1", `The job "peers" has not run, since no prices are loaded.`},
		{"CREATE (:Source {kind: 'prices'}), (:Network {name: 'peers', current: false})", `The job "peers" has not run; "stakegraph enrich" runs it.`},
		{"MATCH (n:Network) SET n.current = true, n.skipped = 'there are 3 days'", `The job "peers" was skipped: there are 3 days.`},
		{"MATCH (n:Network) REMOVE n.skipped", "No sectors are loaded."},
		{"CREATE (:Stock {sector: 'Steel'})", "No company follows another sector clearly better than its own."},
	} {
		neotest.Query(t, db, step[0], nil)
		rows, _ := run(t, db, query.Text, nil)
		require.Equal(t, []string{"! " + step[1]}, rows)
	}
}

func TestAQueryOfEitherJobAsksForNoInputOfTheOther(t *testing.T) {
	db := neotest.Shared(t)
	query, _ := cypher.FindSaved("exposed")
	for _, step := range [][2]string{
		{"RETURN 1", `The job "defaults" has not run, since no defaults are loaded. The job "risk" has not run, since no issuers are loaded.`},
		{"CREATE (:Network {name: 'defaults', current: true})", "No default touches a company, and no holder of a scored issuer is on file."},
		{"CREATE (:Source {kind: 'issuers'})", `The job "risk" has not run; "stakegraph enrich" runs it.`},
	} {
		neotest.Query(t, db, step[0], nil)
		rows, _ := run(t, db, query.Text, nil)
		require.Equal(t, []string{"! " + step[1]}, rows)
	}
}

func TestBind(t *testing.T) {
	query, _ := cypher.FindSaved("central-holders")
	values, err := query.Bind(map[string]string{"nominees": "true", "limit": "3"})
	require.NoError(t, err)
	require.Equal(t, map[string]any{"network": "ownership", "nominees": true, "mechanical": false, "houses": false, "limit": int64(3)}, values)

	for want, given := range map[string]map[string]string{
		"it is one of ownership, holders":                     {"network": "stocks"},
		"it is true or false":                                 {"nominees": "perhaps"},
		"it is a whole number":                                {"limit": "-1"},
		"it has network, nominees, limit, mechanical, houses": {"limt": "1"},
	} {
		_, err := query.Bind(given)
		require.ErrorContains(t, err, want)
	}
	query, _ = cypher.FindSaved("entries-exits")
	_, err = query.Bind(map[string]string{"from": "30/09/2018"})
	require.ErrorContains(t, err, "YYYY-MM-DD")
}

func knownMarket(t *testing.T) local.Server {
	t.Helper()
	db := neotest.Shared(t)
	for statement := range strings.Lines(cypher.Statement("schema", nil)) {
		neotest.Query(t, db, statement, nil)
	}
	for _, part := range readAll(t, "testdata/market*.cypher") {
		neotest.Query(t, db, part, nil)
	}
	addKeys(t, db)
	// The planner rightly scans a graph of twenty nodes, so the market gets a crowd that no answer includes.
	neotest.Query(t, db, `UNWIND range(1, 2000) AS i
		CREATE (:Stock {id: 'z' + i, name: 'z' + i, search: 'z' + i})<-[:HOLDS]-(:Shareholder {id: 'z' + i, name: 'z' + i, search: 'z' + i}),
		(:Group {id: 'z' + i, search: 'z' + i})`, nil)
	neotest.Query(t, db, "CALL db.awaitIndexes()", nil)
	neotest.Query(t, db, "CALL db.prepareForReplanning()", nil)
	return db
}

// addKeys gives the nodes the property `search`, as a load does.
func addKeys(t *testing.T, db local.Server) {
	t.Helper()
	var keys []any
	for _, node := range neotest.Query(t, db, "MATCH (n:Stock|Shareholder|Group) RETURN labels(n)[0] AS label, n.id AS id, n.name AS name, coalesce(n.fullName, '') AS full", nil) {
		id, name := node["id"].(string), node["name"].(string)
		if node["search"] = market.SearchText(id, name); node["label"] == "Stock" {
			node["search"] = market.Company{ID: id, Name: name, FullName: node["full"].(string)}.SearchText()
		}
		keys = append(keys, node)
	}
	neotest.Query(t, db, "UNWIND $keys AS key MATCH (n {id: key.id}) WHERE key.label IN labels(n) SET n.search = key.search", map[string]any{"keys": keys})
}

func looksUpOneNode(query cypher.Saved) bool {
	return query.Name == "lineage" || query.Name == "communities" ||
		slices.ContainsFunc(query.Parameters, func(p cypher.Parameter) bool {
			return slices.Contains([]string{"company", "holder", "controller"}, p.Name)
		})
}

var fewNodes = regexp.MustCompile(":(Network|Source)")

// scans lists the steps of a plan that read every node or relationship of a kind. Networks and sources are few, and may be scanned.
func scans[Step interface {
	Operator() string
	Arguments() map[string]any
	Children() []Step
}](step Step) []string {
	var found []string
	details := fmt.Sprint(step.Arguments()["Details"])
	if name := step.Operator(); strings.Contains(name, "Scan") && !strings.Contains(name, "ContainsScan") && !fewNodes.MatchString(details) {
		found = append(found, name+" "+details)
	}
	for _, child := range step.Children() {
		found = append(found, scans(child)...)
	}
	return found
}

type answer struct {
	title, query string
	params       map[string]string
	rows         []string
}

// readAll returns the text of each file that a glob names, in the order of their names.
func readAll(t *testing.T, glob string) (texts []string) {
	t.Helper()
	paths, err := filepath.Glob(glob)
	require.NoError(t, err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		texts = append(texts, string(text))
	}
	return texts
}

func readAnswers(t *testing.T) []answer {
	t.Helper()
	var answers []answer
	for line := range strings.Lines(strings.Join(readAll(t, "testdata/answers*.txt"), "\n")) {
		line = strings.TrimSpace(line)
		if title, found := strings.CutPrefix(line, "> "); found {
			words := strings.Fields(title)
			params := map[string]string{}
			for _, word := range words[1:] {
				name, value, _ := strings.Cut(word, "=")
				params[name] = value
			}
			answers = append(answers, answer{title: title, query: words[0], params: params})
		} else if line != "" && line[0] != '#' {
			last := &answers[len(answers)-1]
			last.rows = append(last.rows, line)
		}
	}
	return answers
}

// run returns rows in the form that answers.txt has them, and then any notice after "! ".
func run(t *testing.T, db local.Server, statement string, params map[string]any) ([]string, neo4j.ResultSummary) {
	t.Helper()
	records, summary := neotest.QueryWithSummary(t, db, statement, params)
	var values [][]any
	for _, record := range records {
		values = append(values, record.Values)
	}
	_, values, notice := cypher.SplitNotice(records[0].Keys, values)
	var rows []string
	for _, row := range values {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = cell(value)
		}
		rows = append(rows, strings.Join(cells, " | "))
	}
	if notice != "" {
		rows = append(rows, "! "+notice)
	}
	return rows, summary
}

func cell(value any) string {
	switch value := value.(type) {
	case nil:
		return "-"
	case neo4j.Path:
		var names []string
		for _, node := range value.Nodes {
			names = append(names, fmt.Sprint(node.Props["name"]))
		}
		return strings.Join(names, ", ")
	}
	return fmt.Sprint(value)
}
