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
  UNWIND row.years AS year
  MERGE (stock)-[:PRICED {stakegraph: true}]->(prices:Prices {year: year.year})
  SET prices.days = CASE WHEN year.days IS NULL THEN $calendar[year.first..year.first + size(year.closes)]
                         ELSE [day IN year.days | $calendar[day]] END,
      prices.closes = year.closes, prices.adjusted = row.adjusted
}
RETURN count(*)
{{end}}
