{{/*
What every saved query has around its own lines. Shape: an expansion.
It looks the names up, gathers the rows so that it can count them, and adds the column `notice`: first, since Browser
shows a wide table only in part. An answer with no rows has one, for the notice alone.
*/}}
{{define "saved query"}}
{{.Head}}
{{- range .Finds}}
{{template "find one" .}}
{{- end}}
WITH { {{- range $i, $v := .Variables}}{{if $i}}, {{end}}{{$v}}: {{$v}}{{end -}} } AS asked
CALL (asked) {
{{- if .Inputs}}
  WITH {{range $i, $v := .Inputs}}{{if $i}}, {{end}}asked.{{$v}} AS {{$v}}{{end}}{{if .Finds}} WHERE {{template "all found" .}}{{end}}
{{- end}}
  {{.Body}}
  RETURN collect([{{join .Columns}}]) AS rows
}
{{/* A job's result is a Network node, also where the job had nothing to do. */ -}}
WITH rows{{range .Variables}}, asked.{{.}} AS {{.}}{{end}}, {{if .Jobs}}COLLECT {
  UNWIND [{{join .Jobs}}] AS job
  OPTIONAL MATCH (result:Network {name: job, current: true})
  WITH job, result, coalesce({{template "what jobs need"}}[job], ['holdings']) AS needs WHERE result IS NULL OR result.skipped IS NOT NULL
  RETURN 'The job "' + job + CASE WHEN result IS NOT NULL THEN '" was skipped: ' + result.skipped + '.'
    WHEN EXISTS { (source:Source) WHERE source.kind IN needs } THEN '" has not run; "stakegraph enrich" runs it.' ELSE '" has not run, since no ' + needs[0] + ' are loaded.' END
}{{else}}[]{{end}} AS jobs
{{- if .EitherJob}}
WITH rows{{range .Variables}}, {{.}}{{end}}, [job IN jobs WHERE size(jobs) = {{len .Jobs}} OR NOT job ENDS WITH ' are loaded.'] AS jobs
{{- end}}
WITH rows{{if .Limited}}[..limit]{{end}} AS rows, [{{range .Finds}}{{.Variable}}Notice, {{end}}CASE WHEN rows = [] AND jobs = []{{if .Finds}} AND {{template "all found" .}}{{end}} THEN {{.None}} END] + jobs
{{- if .Limited}} +
  [CASE WHEN size(rows) > limit OR size(rows) = {{.Counted}} THEN 'These are the first ' + size(rows[..limit]) + ' of ' + size(rows) + CASE WHEN size(rows) >= {{.Counted}} THEN ' or more' ELSE '' END + ' rows. {{.CutShort}}' END]
{{- end}} AS notices
{{/* Browser wraps no cell, so a long one would push the data out of sight. */ -}}
WITH rows, trim(reduce(text = '', word IN split(reduce(text = '', notice IN notices | text + coalesce(' ' + notice, '')), ' ') |
  text + CASE WHEN size(last(split(text, '\n')) + word) > 40 THEN '\n' ELSE ' ' END + word)) AS notice
UNWIND range(0, CASE rows WHEN [] THEN 0 ELSE size(rows) - 1 END) AS i
RETURN CASE i WHEN 0 THEN notice ELSE '' END AS notice{{range $i, $c := .Columns}}, rows[i][{{$i}}] AS {{$c}}{{end}}
{{end}}

{{define "all found"}}{{range $i, $f := .Finds}}{{if $i}} AND {{end}}{{$f.Variable}} IS NOT NULL{{end}}{{end}}

{{/* The kinds of input of which a job needs one, where that is not holdings. */}}
{{define "what jobs need"}}{correlation: ['prices', 'correlations'], peers: ['prices'], risk: ['issuers'], defaults: ['defaults']}{{end}}

{{/* Shape: a find. The second of two companies is another than the first, s, where the text allows. */}}
{{define "find one" -}}
CALL ({{.Parameter}}{{if .Second}}, s{{end}}) {
  {{template "every match" .}}
  WITH n, rule ORDER BY {{if .Second}}rule, n = s, {{end}}{{with .Example}}CASE {{$.Parameter}} WHEN '' THEN {{.}} END DESC, {{end}}{{template "best first"}}
  WITH collect(n) AS found, collect(rule) AS rules, max(n.id = {{.Parameter}}) AS sameId
  WITH found[0] AS n, sameId, size([rule IN rules WHERE rule = rules[0]]) - 1 AS others,
    [n IN found[..6] | {{if eq .Kind "company"}}CASE WHEN n.id = toUpper(n.id) AND n.id <> n.name THEN n.id + ' ' ELSE '' END + {{end}}n.name] AS names
  RETURN {{if .Second}}nullIf(n, s){{else}}n{{end}} AS {{.Variable}}, CASE WHEN n IS NULL THEN {{template "no match" .}}
    {{- if .Second}}
    WHEN n = s THEN 'Both names stand for ' + names[0] + '.'
    {{- end}}
    WHEN {{.Parameter}} = '' THEN 'This takes ' + names[0] + ' as an example; set {{.Parameter}} to choose.'
    WHEN others > 0 AND NOT sameId THEN 'This takes "' + {{.Parameter}} + '" for ' + names[0] + '. It also matches ' +
      reduce(text = names[1], name IN names[2..others + 1] | text + ', ' + name) + CASE WHEN others > 5 THEN ' and ' + (others - 5) + ' more.' ELSE '.' END END AS {{.Variable}}Notice
}
{{- end}}

{{define "no match"}}CASE {{.Parameter}} WHEN '' THEN 'No {{.Kind}} is loaded.' ELSE 'No {{.Kind}} has the code or name "' + {{.Parameter}} + '".' END{{end}}

{{/* Shape: a find. It gives n, rule, sameId and size. An empty text matches all. */}}
{{define "every match" -}}
{{$where := "m.id IN [text, toUpper(text), key] OR m.search CONTAINS key" -}}
{{template "fold" .Parameter}} WHERE key <> '' OR text = ''
  {{if eq .Kind "company"}}{{template "companies that match" $where}}
  {{- else if eq .Kind "shareholder"}}{{template "shareholders that match" $where}}
  {{- else}}{{template "controllers that match" $where}}{{end}}
{{- end}}

{{/*
A match stands for its group. One that is in no group stands for the companies under it.
Here n is a map: the group g, or else an id and the id of the top above it, with a name and the members.
*/}}
{{define "controllers that match" -}}
CALL (text, code, key) {
  {{template "groups that match" .}}
  RETURN n, '' AS id, n.name AS name, '' AS top, rule
  UNION
  {{template "companies that match" .}}
  UNWIND [n.id] + [(n)-[:ACTS_AS]->(h) | h.id] AS id
  RETURN n, id, n.name AS name, coalesce(n.ultimateControllerId, id) AS top, rule
  UNION
  {{template "shareholders that match" .}}
  OPTIONAL MATCH (n)-[:CONTROLS]->(c)
  RETURN n, coalesce(c.controlChain[0], c.ultimateControllerId, n.id) AS id, CASE WHEN c.controlChain IS NULL THEN coalesce(c.ultimateController, n.name) ELSE c.controller END AS name,
    coalesce(c.ultimateControllerId, n.id) AS top, rule
  UNION
  MATCH (c:Stock {ultimateControllerId: key})
  RETURN null AS n, key AS id, c.ultimateController AS name, key AS top, 2 AS rule
  }
  WITH id, name, top, rule, CASE WHEN n:Group THEN n ELSE head([(n)-[:MEMBER_OF {stakegraph: true}]->(g) | g]) END AS g
  WITH g, CASE WHEN g IS NULL THEN id ELSE '' END AS id, CASE WHEN g IS NULL THEN top ELSE '' END AS top, coalesce(g.name, name) AS name, min(rule) AS rule
  WITH g, id, top, name, rule, [(g)<-[:MEMBER_OF {stakegraph: true}]-(s:Stock) | s] +
    COLLECT { MATCH (s:Stock {ultimateControllerId: top}) WHERE s.id <> id AND (id = top OR id IN s.controlChain) RETURN s } AS members
  ORDER BY rule, size(members) DESC, id
  WITH name, min(rule) AS rule, collect({g: g, id: id, top: top, name: name, members: members})[0] AS n
  WITH n, CASE WHEN rule = 3 AND n.members = [] THEN 4 ELSE rule END AS rule, false AS sameId, size(n.members) AS size
{{- end}}

{{define "no holder on file"}}'No holder of ' + s.name + ' is on file' + CASE WHEN EXISTS { (s)<-[:HELD]-() } THEN ' that is recent enough for holdings.max_age.' ELSE '.' END{{end}}
