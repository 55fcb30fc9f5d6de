package result

import "github.com/stakegraph/stakegraph/market"

// Graph is the loaded data and the current results as nodes and links, under the names that Neo4j has for them.
// It is an [Analysis] in memory, or a database that is read as far as it is walked.
type Graph interface {
	// Nodes returns the nodes with the ids, or nil for an id that none has. A node is always the same pointer.
	Nodes(label Label, ids ...string) []*Node
	// Links returns a node's links of one way, in the order of their far ends' ids. The caller must not change the list.
	Links(from *Node, way Way) []Link
	// Under returns the companies whose ultimateControllerId is the id, in the order of their ids.
	Under(controllerID string) []*Node
	// Prefetch says which links will be asked for, so that a database can send them at once.
	Prefetch(from []*Node, ways ...Way)
	// Err returns the first error of reading. After one, the other methods find nothing.
	Err() error
}

// Way is a type of link, and the side from which it is followed.
type Way struct {
	Type              string
	Forward, Backward bool
}

// The ways through the graph.
var (
	Owners        = Way{"HOLDS", false, true}
	Holdings      = Way{"HOLDS", true, false}
	Controller    = Way{"CONTROLS", false, true}
	Controlled    = Way{"CONTROLS", true, false}
	AsHolder      = Way{"ACTS_AS", true, false}
	OwnGroup      = Way{"MEMBER_OF", true, false}
	Members       = Way{"MEMBER_OF", false, true}
	Peers         = Way{"PEER_OF", true, false}
	Correlated    = Way{"CORRELATED_WITH", true, true}
	SharedHolders = Way{"SHARES_HOLDERS_WITH", true, true}
	CoInvestors   = Way{"CO_INVESTS_WITH", true, true}

	Ways = []Way{Owners, Holdings, Controller, Controlled, AsHolder, OwnGroup, Members, Peers, Correlated, SharedHolders, CoInvestors}
)

// Node is a stock, a shareholder or a group.
type Node struct {
	Label    Label
	ID, Name string
	Company  string // of a shareholder, the id of the company that it is, if any
	Values
}

// Link is a relationship, seen from one of its ends.
type Link struct {
	To *Node
	Values
}

// Rows holds the properties of many nodes or links.
type Rows interface {
	// Value returns what [market.Column.Value] does.
	Value(row int, name string) any
}

// Values is the properties of one node or link. A missing one reads as the zero of its type.
type Values struct {
	Rows Rows // nil where it has none
	Row  int
}

// Value returns a property, or nil.
func (v Values) Value(name string) any {
	if v.Rows == nil {
		return nil
	}
	return v.Rows.Value(v.Row, name)
}

// Text returns a property that is text.
func (v Values) Text(name string) string { return valueAs[string](v, name) }

// Texts returns a property that is a list of texts.
func (v Values) Texts(name string) []string { return valueAs[[]string](v, name) }

// Flag returns a property that is true or false.
func (v Values) Flag(name string) bool { return valueAs[bool](v, name) }

// Date returns a property that is a date.
func (v Values) Date(name string) market.Date { return valueAs[market.Date](v, name) }

// Number returns a property that is a number, whole or not.
func (v Values) Number(name string) float64 {
	if columns, ok := v.Rows.(linkColumns); ok { // a report sorts half a million links, and boxing each number shows
		if column := market.FindColumn(columns, name); column != nil && column.Type == market.Float && !column.Missing(v.Row) {
			return column.Floats[v.Row]
		}
	}
	number, _ := NumberOf(v.Value(name))
	return number
}

func valueAs[T any](v Values, name string) T {
	typed, _ := v.Value(name).(T)
	return typed
}

// Map is the properties of a single node or link.
type Map map[string]any

// Value implements [Rows].
func (m Map) Value(_ int, name string) any { return m[name] }
