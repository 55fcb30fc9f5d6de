// The group of a controller
// Every company that it controls, directly or through others, the riskiest first. Needs the job "control".
WITH '' AS holder // a shareholder's id, or part of its name
CALL (holder) {
  MATCH (m:Shareholder) WHERE m.id = holder OR m.search CONTAINS toLower(holder)
  MATCH (m)-[:ALIAS_OF*0..]->(h)
  RETURN h ORDER BY m.id = holder DESC, m.search = toLower(holder) DESC, COUNT { (h)-[:HOLDS]->() } DESC, h.id LIMIT 1
}
MATCH chain = (h) (()-[:CONTROLS]->()-[:ACTS_AS]->())* (parent)
MATCH (parent)-[r:CONTROLS]->(s)
WITH h, parent, r, s, min(length(chain)) / 2 + 1 AS level
RETURN h.name AS controller, s.id AS code, s.name AS company, level, parent.name AS parent, r.percent AS percent, r.tier AS tier, s.defaultRisk AS defaultRisk
ORDER BY coalesce(defaultRisk, -1) DESC, level, code
LIMIT 200 // the most rows to show
