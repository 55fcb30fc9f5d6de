{{define "read prices"}}
MATCH (stock:Stock)-[:PRICED]->(prices:Prices)
RETURN stock.id, prices.days, prices.closes, prices.adjusted
{{end}}

{{/* A row is a stock with all its changed years, so that a rebased history is never half written. */}}
{{define "write prices"}}
UNWIND $stocks AS row
MATCH (stock:Stock {id: row.id})
CALL (stock, row) {
  MATCH (stock)-[:PRICED]->(old:Prices) WHERE old.year IN row.dropped
  DETACH DELETE old
}
CALL (stock, row) {
  UNWIND row.years AS year
  MERGE (stock)-[:PRICED]->(prices:Prices {year: year.year})
  SET prices.days = CASE WHEN year.days IS NULL THEN $calendar[year.first..year.first + size(year.closes)]
                         ELSE [day IN year.days | $calendar[day]] END,
      prices.closes = year.closes, prices.adjusted = row.adjusted
}
RETURN count(*)
{{end}}
