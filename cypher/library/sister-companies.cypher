// Companies with the same owners
// Those that share more shareholders with a company than chance explains. Needs the job "stocks".
WITH '' AS company // a company's code, or part of its name
CALL (company) {
  MATCH (s:Stock) WHERE (s.id IN [company, toUpper(company)] OR s.search CONTAINS toLower(company)) AND NOT (s)-[:ALIAS_OF]->()
  RETURN s ORDER BY s.id IN [company, toUpper(company)] DESC, toLower(s.name) = toLower(company) DESC, COUNT { (s)<-[:HOLDS]-() } DESC, s.id LIMIT 1
}
MATCH (s)-[link:SHARES_HOLDERS_WITH]-(t)
WITH s, link, t ORDER BY link.evidence DESC, t.id
LIMIT 50 // the most rows to show
RETURN s.name AS company, t.id AS code, t.name AS sister, link.overlap AS overlap, link.evidence AS evidence,
  COLLECT { MATCH (s)<-[r:HOLDS]-(h)-[:HOLDS]->(t) RETURN h.name ORDER BY coalesce(r.percent, -1) DESC, h.id LIMIT 3 } AS examples
