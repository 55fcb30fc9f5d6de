package graphdb_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/graphdb"
)

// One server never lags, so this shows that the bookmarks reach it, and that the connection moves on to them.
func TestAConnectionAwaitsTheBookmarksOfAnother(t *testing.T) {
	ctx, writing := t.Context(), newFixture(t)
	reading := fixtureOn(t, writing.server)
	require.NoError(t, writing.try(ctx, writeOptions(), func(*graphdb.Writer) error { return nil }))
	written := writing.Bookmarks()
	require.NotEmpty(t, written)
	require.NotEqual(t, written, reading.Bookmarks())

	err := reading.Await(ctx, graphdb.Bookmarks{"of no database"})
	require.ErrorContains(t, err, "InvalidBookmark")
	require.NoError(t, reading.Await(ctx, written), "a bad bookmark is not kept")
	require.Equal(t, written, reading.Bookmarks())
}
