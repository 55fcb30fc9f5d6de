{{/* Schema 1 has no marks, so what it wrote is known by its properties. Each statement may be run twice. */}}
{{define "adopt runs"}}
MATCH (run:Run) WHERE run.command IS NOT NULL AND run.version IS NOT NULL AND run.startedAt IS :: ZONED DATETIME NOT NULL
SET run.stakegraph = true
{{end}}

{{define "adopt network"}}
{{template "network"}} AND network.writes IS NOT NULL
SET network.stakegraph = true
WITH network
CALL (network) { MATCH (network)-[link:KEEPS]->(:Artifact) SET link.stakegraph = true }
CALL (network) { MATCH (network)<-[link:PRODUCED]-(:Run {stakegraph: true}) SET link.stakegraph = true }
MATCH (network)<-[link:PART_OF]-(community:Community) WHERE community.sizeRank IS NOT NULL
SET link.stakegraph = true
WITH community
MATCH (community)<-[link:BECAME]-(earlier:Community) WHERE earlier.sizeRank IS NOT NULL
SET link.stakegraph = true
{{end}}

{{define "count all links"}}
MATCH ()-[link]->() RETURN count(link)
{{end}}

{{/* Shape: Label, and as OnNodes and OnLinks the new names, under which an analyst may have put something. */}}
{{define "adopt nodes"}}
UNWIND $ids AS id
MATCH (n:{{name .Label}} {id: id})
{{range .OnNodes}}
FOREACH (_ IN CASE WHEN n.stakegraph IS NULL AND n.{{name .}} IS NOT NULL THEN [1] ELSE [] END |
  SET n.{{name (print . "BeforeUpgrade")}} = n.{{name .}} REMOVE n.{{name .}})
{{end}}
SET n.stakegraph = true
WITH n
MATCH (n)-[link]->(other) WHERE link.stakegraph IS NULL AND type(link) IN $types
  AND (other.search IS NOT NULL OR other:Prices OR other:Financials)
WITH link, type(link) IN ['HOLDS', 'HELD'] AS holding, $signs[type(link)] AS signs
WHERE signs IS NULL OR holding AND size(keys(link)) = 0 OR any(key IN keys(link) WHERE key IN signs)
SET link.stakegraph = true
{{range .OnLinks}}
FOREACH (_ IN CASE WHEN link:{{template "any type" .Types}} AND link.{{name .Name}} IS NOT NULL THEN [1] ELSE [] END |
  SET link.{{name (print .Name "BeforeUpgrade")}} = link.{{name .Name}} REMOVE link.{{name .Name}})
{{end}}
{{end}}

{{define "any type"}}{{range $i, $type := .}}{{if $i}}|{{end}}{{name $type}}{{end}}{{end}}

{{/* Shape: Name, and Label or Types. */}}
{{define "count renamed"}}
MATCH {{if .Types}}()-[it:{{template "any type" .Types}}]->(){{else}}(it:{{name .Label}}){{end}} RETURN count(it.{{name (print .Name "BeforeUpgrade")}})
{{end}}

{{/* Shape: the label and the property. An analyst may have used a name that schema 3 takes. */}}
{{define "set property aside"}}
MATCH (n:{{name .Label}} {stakegraph: true}) WHERE n.{{name .Name}} IS NOT NULL
SET n.{{name (print .Name "BeforeUpgrade")}} = n.{{name .Name}} REMOVE n.{{name .Name}}
{{end}}
