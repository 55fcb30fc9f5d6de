{{define "read prices"}}
MATCH (stock:Stock)-[link:PRICED]->(prices:Prices) WHERE {{template "ours" "link"}}
RETURN stock.id, prices.days, prices.closes, prices.adjusted
{{end}}

{{/* A row is a stock with all its changed years, so that a rebased history is never half written. */}}
{{define "write prices"}}
UNWIND $stocks AS row
MATCH (stock:Stock {id: row.id})
CALL (stock, row) {
  WITH stock, row WHERE size(row.dropped) > 0
  MATCH (stock)-[link:PRICED {stakegraph: true}]->(n:Prices) WHERE n.year IN row.dropped
  DELETE link
  WITH n WHERE {{template "has no additions"}}
  DELETE n
}
CALL (stock, row) {
  UNWIND row.added AS year
  CREATE (stock)-[:PRICED {stakegraph: true}]->(prices:Prices {year: year.year})
  {{template "set prices"}}
}
CALL (stock, row) {
  UNWIND row.changed AS year
  {{/* The limit ends the search at the year, and Neo4j comes to the newest relationship first. */}}
  CALL (stock, year) { MATCH (stock)-[:PRICED {stakegraph: true}]->(prices:Prices {year: year.year}) RETURN prices LIMIT 1 }
  {{template "set prices"}}
  RETURN count(*) AS found
}
WITH row WHERE found = size(row.changed)
RETURN count(*)
{{end}}

{{define "set prices"}}
SET prices.days = CASE WHEN year.days IS NULL THEN $calendar[year.first..year.first + size(year.closes)]
                       ELSE [day IN year.days | $calendar[day]] END,
    prices.closes = year.closes, prices.adjusted = row.adjusted
{{end}}

{{define "read last closes"}}
UNWIND $ids AS id
MATCH (stock:Stock {id: id})
CALL (stock) {
  MATCH (stock)-[link:PRICED]->(prices:Prices) WHERE {{template "ours" "link"}}
  RETURN prices ORDER BY prices.year DESC LIMIT 1
}
RETURN id, prices.days[-1], prices.closes[-1], prices.adjusted
{{end}}
