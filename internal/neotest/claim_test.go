package neotest

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestOnlyADatabaseThatWasEmptyIsClaimed(t *testing.T) {
	server, first := Shared(t), t.TempDir()
	require.NoError(t, claim(t, first, server))
	Query(t, server, "CREATE (:Somebodys)", nil)
	require.NoError(t, claim(t, first, server))
	require.ErrorContains(t, claim(t, t.TempDir(), server), "not empty")
}
