{{/*
How a text finds its nodes: the rules of market.Rule, on the keys of market.SearchText.
Each piece takes the variables `text`, `code` and `key`, which are those of market.Typed.
*/}}

{{/* Shape of these three: the variable or expression that has the text. */}}
{{define "code of"}}toUpper(reduce(t = '', c IN split(normalize(trim({{.}}), NFKC), '') | t + CASE WHEN c =~ '(?U)[\\p{P}\\s]' THEN '.' ELSE c END)){{end}}
{{define "key of code"}}toLower(replace(replace({{.}}, '.', ''), 'İ', 'I')){{end}}
{{define "fold" -}}
WITH trim({{.}}) AS text, {{template "code of" .}} AS code
  WITH text, code, {{template "key of code" "code"}} AS key
{{- end}}

{{/* The rule by which the node m matches, or null. */}}
{{define "rule" -}}
CASE WHEN m.id IN [text, toUpper(text)] AND (m.search CONTAINS '\t' OR m.id STARTS WITH 'id:') THEN 0 WHEN m.search CONTAINS '\t' + code + '\t' THEN 1
    WHEN m.id = text OR m.id = key AND NOT m.search CONTAINS '\t' OR m.search CONTAINS '\n' + key + '\n' THEN 2 WHEN split(m.search, '\t')[0] CONTAINS key THEN 3 END
{{- end}}

{{/* Each gives every match as n, with its rule, sameId and size. Shape: the condition on m that the indexes answer. */}}
{{define "companies that match" -}}
MATCH (m:Stock) WHERE {{.}} OR m.search CONTAINS '\t' + code + '\t'
  WITH text, m, {{template "rule"}} AS rule WHERE rule IS NOT NULL
  WITH coalesce(head([(m)-[:ALIAS_OF]->(meant:Stock) | meant]), m) AS n, min(rule) AS rule, max(m.id = text) AS sameId
  WITH n, rule, sameId, COUNT { (n)<-[:HOLDS]-() } AS size
{{- end}}

{{define "shareholders that match" -}}
MATCH (m:Shareholder) WHERE {{.}}
  WITH text, m, {{template "rule"}} AS rule WHERE rule IS NOT NULL
  MATCH (m)-[:ALIAS_OF*0..]->(n) WHERE (n)-[:HOLDS]->() OR NOT (n)-[:ALIAS_OF]->()
  WITH n, min(rule) AS rule, max(m.id = text) AS sameId
  WITH n, rule, sameId, COUNT { (n)-[:HOLDS]->() } AS size
{{- end}}

{{define "groups that match" -}}
MATCH (m:Group) WHERE ({{.}}) AND m.stakegraph AND m.size IS NOT NULL
  WITH m AS n, {{template "rule"}} AS rule, m.id = text AS sameId, m.size AS size
{{- end}}

{{define "best first"}}rule, sameId DESC, size DESC, n.id{{end}}

{{/*
The best $limit of each kind for each of some texts. Shape: Parts, and whether to look among Companies, Groups and Holders.
A shareholder that is a company counts as that company where both are looked for. A controller that is only
declared has no node, and counts as a shareholder with no holdings.
*/}}
{{define "find subjects"}}
{{- $where := "m.id IN [text, toUpper(text), key] OR m.search CONTAINS '\\n' + key + '\\n'"}}
{{- if .Parts}}{{$where = "m.id IN [text, toUpper(text), key] OR m.search CONTAINS key"}}{{end}}
UNWIND range(0, size($texts) - 1) AS i
WITH i, toString($texts[i]) AS text, toString($codes[i]) AS code, toString($keys[i]) AS key WHERE key <> ''
CALL (text, code, key) {
  {{- if .Companies}}
  {{template "companies that match" $where}}
  RETURN 0 AS kind, n, rule, sameId, size ORDER BY {{template "best first"}} LIMIT $limit
  {{- end}}
  {{- if and .Companies .Groups}} UNION ALL {{end}}
  {{- if .Groups}}
  {{template "groups that match" $where}}
  RETURN 1 AS kind, n, rule, sameId, size ORDER BY {{template "best first"}} LIMIT $limit
  {{- end}}
  {{- if and (or .Companies .Groups) .Holders}} UNION ALL {{end}}
  {{- if .Holders}}
  {{template "shareholders that match" $where}}
  {{- if .Companies}}
  WITH n, rule, sameId, size, head(COLLECT { MATCH (c:Stock)-[:ACTS_AS]->(n) RETURN c ORDER BY c.id }) AS company
  WITH CASE WHEN company IS NULL THEN 2 ELSE 0 END AS kind, coalesce(company, n) AS n, rule, sameId,
    CASE WHEN company IS NULL THEN size ELSE COUNT { (company)<-[:HOLDS]-() } END AS size
  RETURN kind, n, rule, sameId, size ORDER BY rule, kind, sameId DESC, size DESC, n.id LIMIT $limit
  {{- else}}
  RETURN 2 AS kind, n, rule, sameId, size ORDER BY {{template "best first"}} LIMIT $limit
  {{- end}}
  UNION ALL
  MATCH (c:Stock) WHERE c.ultimateControllerId {{if .Parts}}CONTAINS{{else}}={{end}} key
  WITH text, key, c.ultimateControllerId AS id, min(c.ultimateController) AS name
  WHERE NOT EXISTS { (:Shareholder {id: id}) } AND NOT EXISTS { (:Stock {id: id}) }
  RETURN 2 AS kind, {id: id, name: name} AS n, CASE WHEN id = key THEN 2 ELSE 3 END AS rule, id = text AS sameId, 0 AS size ORDER BY n.id LIMIT $limit
  {{- end}}
}
RETURN i, kind, n.id, n.name, size, rule, sameId
{{end}}
