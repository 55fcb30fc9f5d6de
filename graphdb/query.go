package graphdb

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"math"
	"strings"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/stakegraph/stakegraph/market"
)

// Answer is the outcome of an analyst's query.
type Answer struct {
	Columns []string
	// Rows hold nil, bool, int64, float64, string, []any, map[string]any, [Node], [Relationship] and
	// [Path]. Times and points are text, and a number that is not finite is nil.
	Rows [][]any
	// Changes counts what was written, under names such as "nodesCreated".
	Changes map[string]int
	// Warnings are the server's, such as a label that no node has.
	Warnings []string
}

// Node is a node in an [Answer].
type Node struct {
	Labels     []string       `json:"labels"`
	Properties map[string]any `json:"properties"`
}

// Relationship is a relationship in an [Answer].
type Relationship struct {
	Type       string         `json:"type"`
	Properties map[string]any `json:"properties"`
	// Backward marks one that points against the direction of its path.
	Backward bool `json:"backward,omitempty"`
}

// Path is a walk, with one relationship between each node and the next.
type Path struct {
	Nodes         []Node         `json:"nodes"`
	Relationships []Relationship `json:"relationships"`
}

// Query runs an analyst's statement. Unless write is set the session is in read mode, so it is the
// server that refuses a write, whatever form it takes. A write takes no lease, as in Browser.
func (db *DB) Query(ctx context.Context, statement string, parameters map[string]any, write bool) (*Answer, error) {
	mode := neo4j.AccessModeRead
	if write {
		mode = neo4j.AccessModeWrite
	}
	session := db.session(ctx, mode)
	defer session.Close(ctx)
	result, err := session.Run(ctx, statement, parameters)
	if err != nil {
		return nil, db.explainQuery(ctx, err, write)
	}
	answer := &Answer{}
	answer.Columns, _ = result.Keys() // a failure comes back from Consume too
	for result.Next(ctx) {
		answer.Rows = append(answer.Rows, plainList(result.Record().Values))
	}
	summary, err := result.Consume(ctx)
	if err != nil {
		return nil, db.explainQuery(ctx, err, write)
	}
	answer.Changes = changes(summary.Counters())
	for _, status := range summary.GqlStatusObjects() {
		if status.IsNotification() {
			answer.Warnings = append(answer.Warnings, strings.TrimPrefix(status.StatusDescription(), "warn: "))
		}
	}
	return answer, nil
}

// explainQuery blames the statement for what the server calls a client's error.
func (db *DB) explainQuery(ctx context.Context, err error, write bool) error {
	failure, fromServer := errors.AsType[*neo4j.Neo4jError](err)
	if !fromServer || !strings.HasPrefix(failure.Code, "Neo.ClientError.") {
		return db.explain(ctx, err)
	}
	if !write && (strings.HasSuffix(failure.Code, ".AccessMode") || strings.HasSuffix(failure.Code, ".Forbidden")) {
		return market.BadInput("Neo4j refused the query, as it is read-only without --write: %s", failure.Msg)
	}
	return market.BadInput("Neo4j refused the query: %s", failure.Msg)
}

func changes(c neo4j.Counters) map[string]int {
	counts := map[string]int{
		"nodesCreated": c.NodesCreated(), "nodesDeleted": c.NodesDeleted(),
		"relationshipsCreated": c.RelationshipsCreated(), "relationshipsDeleted": c.RelationshipsDeleted(),
		"propertiesSet": c.PropertiesSet(), "labelsAdded": c.LabelsAdded(), "labelsRemoved": c.LabelsRemoved(),
		"indexesAdded": c.IndexesAdded(), "indexesRemoved": c.IndexesRemoved(),
		"constraintsAdded": c.ConstraintsAdded(), "constraintsRemoved": c.ConstraintsRemoved(),
		"systemUpdates": c.SystemUpdates(),
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 0 })
	return counts
}

// plain replaces the driver's types, all the way down.
func plain(value any) any {
	switch value := value.(type) {
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return nil
		}
	case []any:
		return plainList(value)
	case map[string]any:
		return plainMap(value)
	case neo4j.Node:
		return Node{value.Labels, plainMap(value.Props)}
	case neo4j.Relationship:
		return Relationship{Type: value.Type, Properties: plainMap(value.Props)}
	case neo4j.Path:
		return plainPath(value)
	case time.Time:
		return value.Format(time.RFC3339Nano)
	case []byte:
		return base64.StdEncoding.EncodeToString(value)
	case fmt.Stringer:
		return value.String()
	}
	return value
}

// plainPath follows the relationships, since the driver lists a node once however often a path passes it.
func plainPath(path neo4j.Path) Path {
	nodes := map[string]Node{}
	for _, node := range path.Nodes {
		nodes[node.ElementId] = Node{node.Labels, plainMap(node.Props)}
	}
	at := path.Nodes[0].ElementId
	walk := Path{Nodes: []Node{nodes[at]}, Relationships: []Relationship{}}
	for _, step := range path.Relationships {
		backward := step.StartElementId != at
		if at = step.EndElementId; backward {
			at = step.StartElementId
		}
		walk.Nodes = append(walk.Nodes, nodes[at])
		walk.Relationships = append(walk.Relationships, Relationship{step.Type, plainMap(step.Props), backward})
	}
	return walk
}

func plainList(values []any) []any {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = plain(value)
	}
	return list
}

func plainMap(values map[string]any) map[string]any {
	entries := make(map[string]any, len(values))
	for key, value := range values {
		entries[key] = plain(value)
	}
	return entries
}
