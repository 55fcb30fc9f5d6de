{{/* The ledger is values under keys. Each value is cut into parts, and each part is a Stakegraph node. */}}
{{define "ledger parts"}}
UNWIND $prefixes AS prefix
MATCH (part:Stakegraph) USING INDEX part:Stakegraph(key) WHERE part.key STARTS WITH prefix
{{end}}

{{define "read ledger"}}
{{template "ledger parts"}}
RETURN part.key, CASE WHEN $withData THEN part.data END
{{end}}

{{define "delete from ledger"}}
{{template "ledger parts"}}
DELETE part
{{end}}

{{define "add to ledger"}}
UNWIND range(0, size($keys) - 1) AS i
CREATE (:Stakegraph {key: $keys[i], data: $parts[i]})
{{end}}

{{/* Source nodes show the ledger's sources to queries. The ledger does not read them. */}}
{{define "read sources"}}
MATCH (n:Source {stakegraph: true}) RETURN n.id, n.loadedAt
{{end}}

{{define "write sources"}}
UNWIND $rows AS row
MERGE (n:Source {id: row.id, stakegraph: true})
SET n += row
{{end}}

{{define "delete sources"}}
UNWIND $ids AS id
MATCH (n:Source {id: id, stakegraph: true})
REMOVE n.stakegraph
WITH n WHERE {{template "has no additions"}}
DELETE n
{{end}}
