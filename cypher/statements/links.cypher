{{/*
Relationships of one type, grouped by the node at their `a` end. Shape: Type, From, To, Properties,
Reversed (they point at `a`), Dated (only those whose asOf is $asOf, where false means none),
KeepsAdditions (deleting one keeps the properties that are not ours),
IsFlag (the property is true, false or absent, and travels as text), AmongStocks (both ends are stocks).
*/}}
{{define "link"}}(a){{if .Reversed}}<{{end}}-[link:{{name .Type}}]-{{if not .Reversed}}>{{end}}(b:{{name .To}}){{end}}

{{/* Reading a stock's id walks all its many properties. So among stocks, each gives its id once, and links end at element ids. */}}
{{define "read links"}}
MATCH (a:{{name .From}})
CALL (a) {
  MATCH {{template "link" .}}
  WHERE {{template "ours" "link"}}
  RETURN [collect({{if .AmongStocks}}elementId(b){{else}}coalesce(b.id, false){{end}}){{range .Properties}}, collect(coalesce({{if $.IsFlag .}}toStringOrNull{{end}}(link.{{name .}}), false)){{end}}] AS columns
}
{{if .AmongStocks}}
RETURN columns, a.id, elementId(a)
{{else}}
WITH a, columns WHERE size(columns[0]) > 0
RETURN columns, a.id
{{end}}
{{end}}

{{define "count links"}}
MATCH ()-[link:{{name .Type}}]->() RETURN count(link)
{{end}}

{{/* Each node is found once and then addressed by position. A missing one would shift the rest, hence the check. */}}
{{define "create links"}}
CALL () { UNWIND $as AS id MATCH (n:{{name .From}} {id: id}) RETURN collect(n) AS sources }
CALL () { UNWIND $bs AS id MATCH (n:{{name .To}} {id: id{{template "and marked" .To}}}) RETURN collect(n) AS targets }
WITH sources, targets WHERE size(sources) = size($as) AND size(targets) = size($bs)
UNWIND range(0, size($a) - 1) AS i
WITH sources[$a[i]] AS a, targets[$b[i]] AS b, i
{{range .Types}}
CREATE (a){{if $.Reversed}}<{{end}}-[:{{name .}} { {{- range $i, $p := $.Properties}}{{name $p}}: {{if $.IsFlag $p}}toBoolean{{end}}($c{{$i}}[i]), {{end}}stakegraph: true}]-{{if not $.Reversed}}>{{end}}(b)
{{end}}
RETURN count(*)
{{end}}

{{/* $rows[g] maps the ids at the far end of $as[g] to rows, so each node's links are walked once. */}}
{{define "find links"}}
UNWIND range(0, size($as) - 1) AS g
MATCH (a:{{name .From}} {id: $as[g]})
MATCH {{template "link" .}}
WHERE link.stakegraph = true{{if .Dated}} AND coalesce(link.asOf, false) = $asOf{{end}}
{{if eq .To "Stock"}}
{{/* Reading a stock's id walks all its many properties, so that is done once for each stock. */}}
WITH b, collect(link) AS links, collect(g) AS groups
WITH b.id AS id, links, groups
UNWIND range(0, size(links) - 1) AS k
WITH links[k] AS link, $rows[groups[k]][id] AS i WHERE i IS NOT NULL
{{else}}
WITH link, $rows[g][b.id] AS i WHERE i IS NOT NULL
{{end}}
{{end}}

{{define "update links"}}
{{template "find links" .}}
SET {{range $i, $p := .Properties}}{{if $i}}, {{end}}link.{{name $p}} = {{if $.IsFlag $p}}toBoolean{{end}}($c{{$i}}[i]){{end}}
RETURN count(*)
{{end}}

{{define "delete links"}}
{{template "find links" .}}
{{if .KeepsAdditions}}
FOREACH (_ IN CASE WHEN all(key IN keys(link) WHERE key IN [{{range .Properties}}'{{.}}', {{end}}'stakegraph']) THEN [] ELSE [1] END |
  CREATE (kept:KeptProperties)
  SET kept = properties(link)
  SET kept += { {{- range .Properties}}{{name .}}: null, {{end}}
    keptFor: [type(link), startNode(link).id, endNode(link).id, {{if .Dated}}coalesce(toString(link.asOf), ''){{else}}''{{end}}]})
{{end}}
DELETE link
{{end}}

{{/* Gives a holding that is back in the graph the properties that an analyst had put on it. */}}
{{define "restore additions"}}
MATCH (kept:KeptProperties {stakegraph: true})
MATCH (holder:Shareholder {id: kept.keptFor[1]})
MATCH (stock:Stock {id: kept.keptFor[2]})
WITH DISTINCT kept, holder, stock
MATCH (holder)-[link:HOLDS|HELD {stakegraph: true}]->(stock)
WHERE type(link) = kept.keptFor[0] AND (link:HOLDS OR coalesce(toString(link.asOf), '') = kept.keptFor[3])
SET link += properties(kept)
REMOVE link.keptFor
DELETE kept
{{end}}
