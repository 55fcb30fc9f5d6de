{{define "read financials"}}
MATCH (stock:Stock)-[:REPORTED]->(statement:Financials)
RETURN stock.id, statement.date, properties(statement)
{{end}}

{{define "write financials"}}
UNWIND $rows AS row
MATCH (stock:Stock {id: row.id})
CALL (stock, row) {
  MATCH (stock)-[:REPORTED]->(old:Financials) WHERE coalesce(old.date, false) = coalesce(row.values.date, false)
  DETACH DELETE old
}
CREATE (stock)-[:REPORTED]->(statement:Financials)
SET statement = row.values
RETURN count(*)
{{end}}
