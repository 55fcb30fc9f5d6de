package neotest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stakegraph/stakegraph/graphdb/local"
)

// Dump returns the graph as sorted lines, which are equal for "the same graph": runs, the times and folders of sources,
// stakegraph's own state and the packed results are left out, and a community's number gives way to its size rank.
func Dump(t testing.TB, server local.Server) []string {
	t.Helper()
	ranks := map[string]any{}
	for _, row := range Query(t, server, `MATCH (c:Community)-[:PART_OF]->(n:Network {current: true})
		RETURN n.writes AS writes, c.id AS id, c.sizeRank AS rank`, nil) {
		for word := range strings.SplitSeq(fmt.Sprint(row["writes"]), `"`) {
			ranks[fmt.Sprint(word, row["id"])] = row["rank"]
		}
	}
	var lines []string
	names := map[any]string{}
	for _, row := range Query(t, server, `MATCH (n) WHERE NOT (n:Run OR n:Stakegraph OR n:Artifact)
		RETURN elementId(n) AS node, labels(n) AS labels, properties(n) AS properties,
		  COLLECT { MATCH (n:Community)-[:PART_OF]->(network) RETURN [network.name, network.asOf] } AS network`, nil) {
		properties, _ := row["properties"].(map[string]any)
		if file, ok := properties["file"].(string); ok && properties["loadedAt"] != nil {
			properties["file"], properties["loadedAt"] = filepath.Base(file), nil
		}
		if properties["sizeRank"] != nil {
			delete(properties, "id")
		}
		for name, value := range properties {
			if strings.HasSuffix(name, "Community") {
				properties[name] = fmt.Sprint("rank ", ranks[fmt.Sprint(name, value)])
			}
		}
		names[row["node"]] = fmt.Sprint(row["labels"], row["network"], properties["id"], properties["sizeRank"], properties["year"], properties["date"])
		lines = append(lines, fmt.Sprint(row["labels"], row["network"], properties))
	}
	for _, row := range Query(t, server, `MATCH (a)-[r]->(b) WHERE NOT (a:Run OR b:Artifact)
		WITH a, collect([elementId(b), type(r), properties(r)]) AS links RETURN elementId(a) AS node, links`, nil) {
		links, _ := row["links"].([]any)
		for _, link := range links {
			parts, _ := link.([]any)
			lines = append(lines, fmt.Sprint(names[row["node"]], parts[1:], names[parts[0]]))
		}
	}
	slices.Sort(lines)
	return lines
}

// RequireSameGraph fails the test, showing the first lines that differ, unless two dumps are equal.
func RequireSameGraph(t testing.TB, want, got []string) {
	t.Helper()
	for i := range max(len(want), len(got)) {
		if i >= len(want) || i >= len(got) || want[i] != got[i] {
			t.Fatalf("the graphs differ (%d lines against %d):\n%s", len(want), len(got), cmp.Diff(want[i:min(i+5, len(want))], got[i:min(i+5, len(got))]))
		}
	}
}

// Wipe deletes every node, and keeps the schema.
func Wipe(t testing.TB, server local.Server) {
	t.Helper()
	Query(t, server, "MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 2000 ROWS", nil)
}
