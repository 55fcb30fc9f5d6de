{{define "read financials"}}
MATCH (stock:Stock)-[link:REPORTED]->(statement:Financials) WHERE {{template "ours" "link"}}
RETURN stock.id, statement.date, properties(statement)
{{end}}

{{define "financials"}}
(stock)-[link:REPORTED {stakegraph: true}]->(n:Financials) WHERE coalesce(n.date, false) = coalesce(row.values.date, false)
{{end}}

{{define "create financials"}}
UNWIND $rows AS row
MATCH (stock:Stock {id: row.id})
CREATE (stock)-[:REPORTED {stakegraph: true}]->(n:Financials)
SET n = row.values
RETURN count(*)
{{end}}

{{/* A null among the values removes that property. */}}
{{define "update financials"}}
UNWIND $rows AS row
MATCH (stock:Stock {id: row.id})
MATCH {{template "financials"}}
SET n += row.values
RETURN count(*)
{{end}}

{{define "delete financials"}}
UNWIND $rows AS row
MATCH (stock:Stock {id: row.id})
MATCH {{template "financials"}}
DELETE link
WITH n WHERE {{template "has no additions"}}
DELETE n
{{end}}
