{{/*
Properties of many nodes, a column at a time. Shape: Label, Properties, Sparse, Dense.
collect() would skip a null and so misalign the columns; false stands in for it.
*/}}
{{define "read nodes"}}
MATCH (n:{{name .Label}})
WHERE {{if .Sparse}}({{range $i, $p := .Properties}}{{if $i}} OR {{end}}n.{{name $p}} IS NOT NULL{{end}}) AND {{end}}{{template "ours" "n"}}
WITH collect(n) AS nodes
UNWIND range(0, size(nodes) - 1, $chunk) AS first
WITH nodes[first..first + $chunk] AS part
CALL (part) {
  UNWIND part AS n
  RETURN [collect(coalesce(n.id, false)){{range .Properties}}, collect(coalesce(n.{{name .}}, false)){{end}}] AS columns
}
RETURN columns
{{end}}

{{define "create nodes"}}
UNWIND range(0, size($ids) - 1) AS i
CREATE (:{{name .Label}} {id: $ids[i], stakegraph: true{{range $i, $p := .Properties}}, {{name $p}}: $c{{$i}}[i]{{end}}})
{{end}}

{{/* Dense: the rows are a good part of all nodes from one id to another, so the index is walked once, and not searched for each. */}}
{{define "update nodes"}}
{{if .Dense}}
MATCH (n:{{name .Label}}) WHERE $first <= n.id <= $last
WITH n, $rows[n.id] AS i WHERE i IS NOT NULL
{{else}}
UNWIND range(0, size($ids) - 1) AS i
MATCH (n:{{name .Label}} {id: $ids[i]{{template "and marked" .Label}}})
{{end}}
SET {{range $i, $p := .Properties}}{{if $i}}, {{end}}n.{{name $p}} = $c{{$i}}[i]{{end}}
RETURN count(*)
{{end}}

{{define "clear nodes"}}
UNWIND $ids AS id
MATCH (n:{{name .Label}} {id: id{{template "and marked" .Label}}})
REMOVE {{range $i, $p := .Properties}}{{if $i}}, {{end}}n.{{name $p}}{{end}}
{{end}}

{{define "count nodes"}}
MATCH (n:{{name .Label}}) RETURN count(n)
{{end}}

{{define "find nodes"}}
UNWIND $ids AS id
MATCH (n:{{name .Label}} {id: id})
RETURN id, n.stakegraph = true
{{end}}

{{define "nodes without additions"}}
UNWIND $ids AS id
MATCH (n:{{name .Label}} {id: id, stakegraph: true}) WHERE {{template "has no additions"}}
{{end}}

{{/* The names of the properties and relationships that deleting some nodes would take along. */}}
{{define "read what goes"}}
{{template "nodes without additions" .}}
UNWIND keys(n) + COLLECT { MATCH (n)-[link]-() RETURN DISTINCT type(link) } AS name
RETURN DISTINCT name
{{end}}

{{define "delete nodes"}}
{{template "nodes without additions" .}}
DETACH DELETE n
{{end}}
