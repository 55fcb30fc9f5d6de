// Stocks that move with a company
// The closest first, by the correlation that is left once the market and the noise are taken out. Needs the job "correlation".
WITH '' AS company // a company's code, or part of its name
CALL (company) {
  MATCH (s:Stock) WHERE (s.id IN [company, toUpper(company)] OR s.search CONTAINS toLower(company)) AND NOT (s)-[:ALIAS_OF]->()
  RETURN s ORDER BY s.id IN [company, toUpper(company)] DESC, toLower(s.name) = toLower(company) DESC, COUNT { (s)<-[:HOLDS]-() } DESC, s.id LIMIT 1
}
MATCH (s)-[link:CORRELATED_WITH]-(t)
RETURN s.name AS company, t.id AS code, t.name AS mover, t.sector AS sector, link.groupCorrelation AS groupCorrelation, link.correlation AS correlation
ORDER BY coalesce(groupCorrelation, correlation) DESC, code
LIMIT 20 // the most rows to show
