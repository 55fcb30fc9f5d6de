package graphdb

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/cypher"
)

// Neo4j and its driver are slow on huge values, so packed data is stored in parts.
const (
	partSize   = 512 << 10
	partWeight = 2000 // of a full part, in plain rows
)

// shelf stores the ledger. A part's node has the key "ledger KEY#NUMBER".
type shelf struct{ db *DB }

const shelfPrefix = "ledger "

// Read implements [ledger.Shelf].
func (s shelf) Read(ctx context.Context, prefixes []string) (map[string][]byte, error) {
	return s.read(ctx, prefixes, true)
}

// keys lists the keys of all the values.
func (s shelf) keys(ctx context.Context) ([]string, error) {
	values, err := s.read(ctx, []string{""}, false)
	return slices.Sorted(maps.Keys(values)), err
}

func (s shelf) read(ctx context.Context, prefixes []string, withData bool) (map[string][]byte, error) {
	parts := map[string][]byte{}
	err := s.db.read(ctx, cypher.Statement("read ledger", nil), params{"prefixes": shelved(prefixes, ""), "withData": withData}, func(values []any) {
		parts[as[string](values[0])] = as[[]byte](values[1])
	})
	values := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		key := name[len(shelfPrefix):strings.LastIndexByte(name, '#')]
		values[key] = append(values[key], parts[name]...)
	}
	return values, err
}

func shelved(keys []string, suffix string) []string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = shelfPrefix + key + suffix
	}
	return names
}

// shelve returns the write of values whose keys the shelf does not have.
func shelve(values map[string][]byte) write {
	var keys []string
	var parts [][]byte
	size := 0
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := values[key]
		for at := 0; at == 0 || at < len(value); at += partSize {
			keys = append(keys, fmt.Sprintf("%s%s#%06d", shelfPrefix, key, at/partSize))
			parts = append(parts, value[at:min(at+partSize, len(value))])
		}
		size += len(value)
	}
	return write{
		statement: cypher.Statement("add to ledger", nil), rows: len(keys), weight: 1 + size/max(1, len(keys))*partWeight/partSize,
		params: func(from, to int) params { return params{"keys": keys[from:to], "parts": parts[from:to]} },
	}
}

// unshelve returns the write that deletes the values of some keys, where there are any.
func unshelve(keys []string) write {
	return write{
		statement: cypher.Statement("delete from ledger", nil), rows: len(keys), weight: partWeight / 100,
		params: func(from, to int) params { return params{"prefixes": shelved(keys[from:to], "#")} },
	}
}
