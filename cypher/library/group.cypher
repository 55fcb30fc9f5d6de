// The companies of a group, or of a controller
// Every member with its basis, the riskiest first. Of several matches it takes the largest. Needs the jobs "control" and "groups".
WITH '' AS controller // a company's code, or the name of a group, a company or a shareholder
{{find "controller" "c"}}
WITH c.g AS g, c.id AS id, c.top AS top, c.name AS name, c.members AS members
WITH g, id, name, members, size(members) > 1 AND NOT top STARTS WITH 'id:' AND EXISTS { (:Shareholder {id: top, kind: 'person'}) } AS namesakes
UNWIND members AS s
OPTIONAL MATCH (s)<-[r:CONTROLS]-()
WITH g, name, s, r, coalesce(s.controlChain, []) AS chain, id, namesakes
RETURN name AS controller, s.id AS code, s.name AS company, 1 + head([i IN range(0, size(chain)) WHERE coalesce(chain[i], id) = id]) AS level,
  s.controller AS parent, r.percent AS percent, s.controlTier AS tier, s.defaultRisk AS defaultRisk,
  CASE WHEN g IS NOT NULL THEN s.groupBasis WHEN namesakes THEN coalesce('group ' + s.group, 'no group') + ': may be namesakes' ELSE 'no group: one controller' END AS basis
ORDER BY coalesce(defaultRisk, -1) DESC, level, code
LIMIT 200 // the most rows to show
{{none `'No other company on file is in a group with ' + c.name + ', or under its control.'`}}
