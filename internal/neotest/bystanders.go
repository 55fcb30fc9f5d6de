package neotest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stakegraph/stakegraph/graphdb/local"
)

// AddBystanders creates somebody else's graph, with every label and type of stakegraph's, and some of its
// property names. Each node and relationship has the property "theirs".
func AddBystanders(t testing.TB, server local.Server) {
	t.Helper()
	statement := `CREATE (h:Shareholder {theirs: 1, id: 'fund', name: 'Fund', holderCommunity: 1}),
		(s:Stock {theirs: 2, id: 'AAPL', name: 'Apple', groupCommunity: 7, defaultRisk: 0.5}), (t:Stock {theirs: 3}),
		(n:Network {theirs: 4, name: 'ownership', asOf: date('2024-12-31'), fingerprint: 'x', unfinished: 'past'}),
		(s)-[:ACTS_AS {theirs: 5}]->(h), (s)-[:PRICED {theirs: 6}]->(:Prices {theirs: 7, year: 2024}), (s)-[:REPORTED {theirs: 8}]->(:Financials {theirs: 9}),
		(c:Community {theirs: 10, id: 1, sizeRank: 1})-[:PART_OF {theirs: 11}]->(n)-[:KEEPS {theirs: 12}]->(:Artifact {theirs: 13}), (c)-[:BECAME {theirs: 14}]->(c),
		(:Run {theirs: 15, status: 'running'})-[:PRODUCED {theirs: 16}]->(n), (:Source {theirs: 17, id: 'wire'})`
	for _, kind := range []string{"HOLDS", "HELD", "ALIAS_OF", "GIVEN_CORRELATION", "CO_INVESTS_WITH", "SHARES_HOLDERS_WITH", "CONTROLS", "CORRELATED_WITH"} {
		statement += fmt.Sprintf(", (h)-[:%[1]s {theirs: 18, percent: 1.0}]->(s), (h)-[:%[1]s {theirs: 19}]->(h), (s)-[:%[1]s {theirs: 20}]->(t)", kind)
	}
	Query(t, server, statement+" FOREACH (i IN range(1, 5) | CREATE (:Run {theirs: 20 + i, startedAt: datetime('2001-01-01')}))", nil)
}

// Bystanders lists, property for property, what has the property "theirs".
func Bystanders(t testing.TB, server local.Server) (lines []string) {
	t.Helper()
	for _, row := range Query(t, server, `MATCH (n) WHERE n.theirs IS NOT NULL RETURN labels(n) AS kind, properties(n) AS properties
		UNION ALL MATCH ()-[r]->() WHERE r.theirs IS NOT NULL RETURN [type(r)] AS kind, properties(r) AS properties`, nil) {
		lines = append(lines, fmt.Sprint(row))
	}
	slices.Sort(lines)
	return lines
}
