package neotest_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/neotest"
)

func TestEachTestFindsTheSharedDatabaseEmpty(t *testing.T) {
	for _, name := range []string{"first", "second"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := neotest.Shared(t)
			require.Empty(t, neotest.Query(t, db, "MATCH (n) RETURN n", nil))
			neotest.Query(t, db, "CREATE CONSTRAINT one FOR (n:Left) REQUIRE n.id IS UNIQUE", nil)
			neotest.Query(t, db, "CREATE TEXT INDEX two FOR (n:Left) ON (n.name)", nil)
			neotest.Query(t, db, "CREATE (:Left {id: 1})-[:BEHIND]->()", nil)
		})
	}
}
