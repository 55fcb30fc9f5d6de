// Who controls a company
// The chain from the company up to its ultimate controller, a step to a row. Needs the job "control".
WITH '' AS company // a company's code, or part of its name
CALL (company) {
  MATCH (s:Stock) WHERE (s.id IN [company, toUpper(company)] OR s.search CONTAINS toLower(company)) AND NOT (s)-[:ALIAS_OF]->()
  RETURN s ORDER BY s.id IN [company, toUpper(company)] DESC, toLower(s.name) = toLower(company) DESC, COUNT { (s)<-[:HOLDS]-() } DESC, s.id LIMIT 1
}
MATCH chain = (s) (()<-[:CONTROLS]-()<-[:ACTS_AS]-())* (controlled)
MATCH (controlled)<-[r:CONTROLS]-(h)
WITH controlled, r, h, min(length(chain)) / 2 + 1 AS step
RETURN step, controlled.id AS code, controlled.name AS company, h.name AS controller, r.percent AS percent, r.tier AS tier,
  CASE
    WHEN EXISTS { (h)<-[:ACTS_AS]-()<-[:CONTROLS]-() } THEN 'is controlled in turn'
    WHEN EXISTS { (h)<-[:ACTS_AS]-()<-[:HOLDS]-() } THEN 'has no controller'
    ELSE 'has no owners loaded'
  END AS controllerStatus
ORDER BY step, code
