{{/*
Properties of many nodes, a column at a time. Shape: Label, Properties, Sparse.
collect() would skip a null and so misalign the columns; false stands in for it.
*/}}
{{define "read nodes"}}
MATCH (n:{{name .Label}})
{{if .Sparse}}WHERE {{range $i, $p := .Properties}}{{if $i}} OR {{end}}n.{{name $p}} IS NOT NULL{{end}}{{end}}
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
CREATE (:{{name .Label}} {id: $ids[i]{{range $i, $p := .Properties}}, {{name $p}}: $c{{$i}}[i]{{end}}})
{{end}}

{{define "update nodes"}}
UNWIND range(0, size($ids) - 1) AS i
MATCH (n:{{name .Label}} {id: $ids[i]})
SET {{range $i, $p := .Properties}}{{if $i}}, {{end}}n.{{name $p}} = $c{{$i}}[i]{{end}}
RETURN count(*)
{{end}}

{{define "clear nodes"}}
UNWIND $ids AS id
MATCH (n:{{name .Label}} {id: id})
REMOVE {{range $i, $p := .Properties}}{{if $i}}, {{end}}n.{{name $p}}{{end}}
{{end}}
