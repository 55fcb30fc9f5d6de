package main

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/graphdb/local"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/suite"
)

const smallMarket = "--stocks 150 --priced 40 --quarters 2 --days 150 --issuers=false"

func TestADatabaseThatIsInUseIsRefusedUntouched(t *testing.T) {
	server := neotest.Shared(t)
	u := newUser(t).on(server)
	u.run("generate in " + smallMarket)
	neotest.AddBystanders(t, server)
	want := neotest.Bystanders(t, server)
	for _, line := range []string{"run in", "load in", "enrich", "unload companies.csv"} {
		p := u.start(line)
		require.Equal(t, exitNoDatabase, p.wait(), line)
		require.Regexp(t, "nodes labelled Artifact, .*Stock that stakegraph did not write.*NEO4J_DATABASE", p.stderr.String())
	}
	require.Contains(t, u.run("status"), "Nothing is loaded")
	require.Equal(t, want, neotest.Bystanders(t, server))
	require.Empty(t, neotest.Query(t, server, "MATCH (n) WHERE n.theirs IS NULL RETURN n", nil))
	require.Empty(t, neotest.Query(t, server, "SHOW INDEXES YIELD type WHERE type <> 'LOOKUP'", nil))

	neotest.Wipe(t, server)
	neotest.Query(t, server, "CREATE (:Customer)-[:HOLDS]->(:Account)", nil)
	u.run("load in/companies.csv") // other labels are in nobody's way
}

func TestEveryCommandLeavesBystandersAlone(t *testing.T) {
	suite.Long(t)
	server := neotest.Shared(t)
	u := newUser(t).on(server).with("STAKEGRAPH_NEO4J_KEEP_RUNS=2")
	u.run("generate in " + smallMarket)
	u.run("generate other --seed 2 " + smallMarket)
	issuers := "stock,date,leverage,margin,cash,default\n"
	for i := range 150 {
		issuers += fmt.Sprintf("G%04d,2024-12-31,%d,%d,%d,%d\n", i+1, i%5, i%7, i%11, i%5/4)
	}
	u.write("in/issuers.csv", issuers)
	u.run("run in")
	neotest.AddBystanders(t, server)
	neotest.Query(t, server, `MATCH (h:Shareholder)-[:HOLDS {stakegraph: true}]->(s:Stock {id: 'G0001'}), (other:Stock {id: 'G0002'})
		CREATE (h)-[:HOLDS {theirs: 30}]->(s), (h)-[:CONTROLS {theirs: 31}]->(s), (s)-[:CORRELATED_WITH {theirs: 32}]->(other)`, nil)
	want := neotest.Bystanders(t, server)
	lines := []string{
		"run --force", "run --mode replace other", "enrich --all-dates", "risk compare --models random-forest", "risk explain G0001", "report", "export",
		"owners G0001", "diff 2024-09-30 2024-12-31", "status",
	}
	for _, query := range cypher.Library() {
		lines = append(lines, "query "+query.Name)
	}
	for _, line := range append(lines, "unload other/holdings-2024-12-31.csv other/prices.csv", "load --force in", "run") {
		u.run(line)
		require.Equal(t, want, neotest.Bystanders(t, server), line)
	}
}

// Version 1 marked nothing as its own, so the upgrade has to tell its nodes from the others.
func TestBystandersInAGraphOfVersion1OutliveItsUpgrade(t *testing.T) {
	suite.Long(t)
	neotest.RequireJava(t)
	u := withStored(t, "1")
	neotest.StopAfter(t, u.path(".stakegraph"))
	server := func() local.Server {
		found, running := local.Running(u.path(".stakegraph"))
		require.True(t, running)
		return found
	}
	u.run("db restore stored/graph.dump")
	u.run("db start")
	neotest.AddBystanders(t, server())
	want := neotest.Bystanders(t, server())
	neotest.Query(t, server(), `MATCH (holder:Shareholder {name: 'Owner 0'}), (a:Stock {id: 'S00'}), (b:Stock {id: 'S01'})
		CREATE (holder)-[:CONTROLS {mine: 1, percent: 5}]->(b), (a)-[:CORRELATED_WITH {mine: 2}]->(b), (a)-[:SHARES_HOLDERS_WITH {mine: 3}]->(b)`, nil)
	u.write("later.csv", "holder,stock,date,percent\nOwner 0,S00,2025-03-31,60\nNewcomer,S01,2025-03-31,5\n")
	for _, line := range []string{
		"status", "load --accept-small later.csv", "run", "unload later.csv", "enrich --all-dates", "run --force", "report", "export",
		"db backup again.dump", "db restore --replace again.dump", "unload --force schema1-holdings schema1-prices",
	} {
		u.run(line)
		require.Equal(t, want, neotest.Bystanders(t, server()), line)
	}
	require.Len(t, neotest.Query(t, server(), "MATCH ()-[link]->() WHERE link.mine > 0 AND link.stakegraph IS NULL RETURN link.mine", nil), 3)
}
