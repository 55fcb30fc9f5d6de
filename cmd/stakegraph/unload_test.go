package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/neotest"
)

func TestAnUnloadLeavesNoResultOfTheFileBehind(t *testing.T) {
	server := neotest.Shared(t)
	u := newUser(t).on(server)
	u.run("generate in " + smallMarket)
	u.run("run in/companies.csv in/holdings-2024-09-30.csv")
	want, tables := neotest.Dump(t, server), u.read("stakegraph-out/stocks.csv")

	u.run("run in")
	u.run("unload holdings-2024-12-31.csv prices.csv")
	require.Empty(t, neotest.Query(t, server, "MATCH (n:Network {lasting: true}) WHERE n.asOf > date('2024-09-30') RETURN n.name", nil))
	require.Empty(t, neotest.Query(t, server, "MATCH ()-[r:CORRELATED_WITH]->() RETURN r", nil))
	u.run("run")
	neotest.RequireSameGraph(t, want, neotest.Dump(t, server))
	require.Equal(t, tables, u.read("stakegraph-out/stocks.csv"))
}
