// The group of a controller
// Every company that it controls, directly or through others, the riskiest first. Of several matches it takes the largest group. Needs the job "control".
WITH '' AS controller // a company's code, or part of a company's or a shareholder's name
CALL (controller) {
  MATCH (c:Stock) WHERE c.id IN [controller, toUpper(controller)] OR c.search CONTAINS toLower(controller)
  UNWIND [c.id] + [(c)-[:ACTS_AS]->(h) | h.id] AS id
  RETURN id, c.name AS name, coalesce(c.ultimateControllerId, id) AS top, c.id = toUpper(controller) OR toLower(c.name) = toLower(controller) AS exact
  UNION
  MATCH (m:Shareholder) WHERE m.id = controller OR m.search CONTAINS toLower(controller)
  WITH DISTINCT controller, m
  MATCH (m)-[:ALIAS_OF*0..]->()-[:CONTROLS]->(c)
  RETURN coalesce(c.controlChain[0], c.ultimateControllerId) AS id, c.controller AS name, c.ultimateControllerId AS top, m.id = controller OR m.search = toLower(controller) AS exact
}
WITH id, name, exact, COLLECT { MATCH (s:Stock {ultimateControllerId: top}) WHERE s.id <> id AND (id = top OR id IN s.controlChain) RETURN s } AS members
ORDER BY exact DESC, size(members) DESC, id, name LIMIT 1
UNWIND members AS s
MATCH (s)<-[r:CONTROLS]-()
WITH name, s, r, coalesce(s.controlChain, []) AS chain, id
RETURN name AS controller, s.id AS code, s.name AS company, 1 + head([i IN range(0, size(chain)) WHERE coalesce(chain[i], id) = id]) AS level,
  s.controller AS parent, r.percent AS percent, r.tier AS tier, s.defaultRisk AS defaultRisk
ORDER BY coalesce(defaultRisk, -1) DESC, level, code
LIMIT 200 // the most rows to show
