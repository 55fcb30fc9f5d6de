package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestImportsGoOneWay holds the table in docs/architecture.md.
func TestImportsGoOneWay(t *testing.T) {
	const module = "github.com/stakegraph/stakegraph/"
	allowed := map[string][]string{
		"config":   {"algorithms", "features", "models", "loader", "market"},
		"loader":   {"market"},
		"graphdb":  {"market", "result", "cypher"},
		"features": {"algorithms"},
		"enrich":   {"config", "market", "result", "algorithms", "features", "models"},
		"report":   {"market", "result"},
		"result":   {"market"},
	}
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	require.NoError(t, err)
	require.Contains(t, string(listing), module+"graphdb ")
	folderOf := func(path string) string { return strings.Split(strings.TrimPrefix(path, module), "/")[0] }
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from := folderOf(paths[0])
		for _, path := range paths[1:] {
			if strings.Contains(path, "neo4j-go-driver") {
				assert.Contains(t, []string{module + "graphdb", module + "internal/neotest"}, paths[0], "imports the driver")
			}
			if strings.HasPrefix(path, module) && from != "cmd" && from != "internal" {
				assert.Contains(t, slices.Concat(allowed[from], []string{from, "internal"}), folderOf(path), "%s imports %s", paths[0], path)
			}
		}
	}
}
