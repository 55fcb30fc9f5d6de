package report

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/stakegraph/stakegraph/market"
)

// gexfWriter streams GEXF 1.2, the version that both Gephi and NetworkX read. Its buffer keeps the
// first error and returns it when flushed.
type gexfWriter struct {
	*bufio.Writer
	network *network
}

// writeGEXF writes the nodes that have a link, with every job's properties.
func (n *network) writeGEXF(w io.Writer) error {
	g := gexfWriter{bufio.NewWriterSize(w, bufferSize), n}
	direction := "undirected"
	if n.directed {
		direction = "directed"
	}
	g.put(xml.Header, `<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">`, "\n",
		"<meta><creator>stakegraph</creator></meta>\n", `<graph mode="static" defaultedgetype="`, direction, "\">\n")

	nodes := linked(n.degrees())
	attributes := g.declareNodes(nodes)
	linkAttributes := g.declare("edge", n.fields)
	g.put("<nodes>\n")
	for _, node := range nodes {
		r, row := n.nodes.locate(node)
		g.put(`<node id="`)
		g.id(node)
		g.put(`" label="`)
		g.escape(r.names[row])
		g.put(`"><attvalues><attvalue for="node0" value="`, string(r.label), `"/>`)
		g.values(r.properties, attributes, row)
		g.put("</attvalues></node>\n")
	}
	g.put("</nodes>\n<edges>\n")
	weights := n.weights()
	for link := range n.from {
		g.put(`<edge id="`, strconv.Itoa(link), `" source="`)
		g.id(n.from[link])
		g.put(`" target="`)
		g.id(n.to[link])
		if weights != nil {
			g.put(`" weight="`, strconv.FormatFloat(weights[link], 'g', -1, 64))
		}
		g.put(`"><attvalues>`)
		g.values(n.fields, linkAttributes, link)
		g.put("</attvalues></edge>\n")
	}
	g.put("</edges>\n</graph>\n</gexf>\n")
	return g.Flush()
}

// weights returns each link's strength, from the first property that measures it, or nil. Gephi drops a
// link of weight 0, so such a one, and one with no value, takes the smallest weight that there is.
func (n *network) weights() []float64 {
	for _, name := range []string{"evidence", "correlation", "percent", "value", "shares"} {
		at := slices.IndexFunc(n.fields, func(f field) bool { return f.name == name })
		if at < 0 {
			continue
		}
		weights, smallest := make([]float64, len(n.from)), math.Inf(1)
		for link := range weights {
			if value, _ := n.fields[at].value(link).(float64); value != 0 {
				weights[link], smallest = math.Abs(value), min(smallest, math.Abs(value))
			}
		}
		if !math.IsInf(smallest, 1) {
			return each(weights, func(weight float64) float64 { return max(weight, smallest) })
		}
	}
	return nil
}

// declareNodes declares "kind", and the properties of each kind of node that the network has.
func (g gexfWriter) declareNodes(nodes []int32) map[string]string {
	fields := fieldsOf(nil, market.TextColumn("kind", nil))
	if len(nodes) > 0 {
		first, _ := g.network.nodes.locate(nodes[0])
		last, _ := g.network.nodes.locate(nodes[len(nodes)-1])
		fields = slices.Concat(fields, first.properties, last.properties)
	}
	return g.declare("node", fields)
}

// declare writes one attribute for each distinct name, and returns their ids by name.
func (g gexfWriter) declare(class string, fields []field) map[string]string {
	types := map[market.ColumnType]string{
		market.Float: "double", market.Int: "long", market.Bool: "boolean", market.Text: "string", market.Day: "string",
	}
	ids := map[string]string{}
	g.put(`<attributes class="`, class, "\">\n")
	for _, f := range fields {
		if ids[f.name] == "" {
			ids[f.name] = class + strconv.Itoa(len(ids))
			g.put(`<attribute id="`, ids[f.name], `" title="`)
			g.escape(f.name)
			g.put(`" type="`, types[f.kind()], "\"/>\n")
		}
	}
	g.put("</attributes>\n")
	return ids
}

func (g gexfWriter) values(fields []field, ids map[string]string, row int) {
	for i := range fields {
		value := fields[i].value(row)
		if value == nil {
			continue
		}
		g.put(`<attvalue for="`, ids[fields[i].name], `" value="`)
		switch value.(type) {
		case string, market.Date:
			g.escape(fmt.Sprint(value))
		default:
			_, _ = g.Write(appendCell(g.AvailableBuffer(), value))
		}
		g.put(`"/>`)
	}
}

// id writes a node's id. A shareholder and a stock may have the same one, so where the network has
// both kinds the label comes first.
func (g gexfWriter) id(node int32) {
	r, row := g.network.nodes.locate(node)
	if g.network.directed {
		g.put(string(r.label), ":")
	}
	g.escape(r.ids[row])
}

func (g gexfWriter) put(pieces ...string) {
	for _, piece := range pieces {
		_, _ = g.WriteString(piece)
	}
}

func (g gexfWriter) escape(text string) { _ = xml.EscapeText(g, []byte(text)) }
