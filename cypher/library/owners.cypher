// Owners of a company
// Its current shareholders, the largest first.
WITH '' AS company // a company's code, or part of its name
CALL (company) {
  MATCH (s:Stock) WHERE (s.id IN [company, toUpper(company)] OR s.search CONTAINS toLower(company)) AND NOT (s)-[:ALIAS_OF]->()
  RETURN s ORDER BY s.id IN [company, toUpper(company)] DESC, toLower(s.name) = toLower(company) DESC, COUNT { (s)<-[:HOLDS]-() } DESC, s.id LIMIT 1
}
MATCH (s)<-[r:HOLDS]-(h)
RETURN s.name AS company, h.name AS holder, r.percent AS percent, r.shares AS shares, r.value AS value, r.asOf AS asOf, coalesce(h.nominee, false) AS nominee
ORDER BY coalesce(percent, -1) DESC, coalesce(shares, -1) DESC, coalesce(value, -1) DESC, h.id
LIMIT 50 // the most rows to show
