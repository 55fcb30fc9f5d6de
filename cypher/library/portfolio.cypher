// Portfolio of a shareholder
// Its current holdings, by value where the files give one, and otherwise by stake.
WITH '' AS holder // a shareholder's id, or part of its name
CALL (holder) {
  MATCH (m:Shareholder) WHERE m.id = holder OR m.search CONTAINS toLower(holder)
  MATCH (m)-[:ALIAS_OF*0..]->(h)
  RETURN h ORDER BY m.id = holder DESC, m.search = toLower(holder) DESC, COUNT { (h)-[:HOLDS]->() } DESC, h.id LIMIT 1
}
MATCH (h)-[r:HOLDS]->(s)
RETURN h.name AS holder, s.id AS code, s.name AS company, s.sector AS sector, r.percent AS percent, r.shares AS shares, r.value AS value, r.asOf AS asOf
ORDER BY coalesce(value, -1) DESC, coalesce(percent, -1) DESC, coalesce(shares, -1) DESC, code
LIMIT 50 // the most rows to show
