// Companies with the same owners
// The others of its group, and those that share more shareholders with it than chance or one fund house explains. Needs the jobs "groups" and "stocks".
WITH '' AS company // a company's code or name
{{find "company" "s" `EXISTS { (n)-[link:SHARES_HOLDERS_WITH]-() WHERE NOT coalesce(link.mechanical, false) }`}}
CALL (s) {
  MATCH (s)-[link:SHARES_HOLDERS_WITH]-(t) WHERE NOT coalesce(link.mechanical, false)
  RETURN t, link, null AS basis
  UNION ALL
  MATCH (s)-[own:MEMBER_OF {stakegraph: true}]->()<-[other:MEMBER_OF {stakegraph: true}]-(t:Stock)
  RETURN t, null AS link, head([basis IN ['name', 'control', 'declared'] WHERE basis IN [own.basis, other.basis]]) AS basis
}
WITH s, t, max(link.overlap) AS overlap, max(link.evidence) AS evidence, max(basis) AS groupBasis
ORDER BY groupBasis IS NULL, coalesce(evidence, 0) DESC, t.id
LIMIT 50 // the most rows to show
RETURN s.name AS company, t.id AS code, t.name AS sister, overlap, evidence,
  COLLECT { MATCH (s)<-[r:HOLDS]-(h)-[:HOLDS]->(t) RETURN h.name ORDER BY coalesce(h.passive, false) OR coalesce(h.nominee, false), coalesce(r.percent, -1) DESC, h.id LIMIT 3 } AS examples, groupBasis
{{none `CASE WHEN EXISTS { (s)<-[r:HOLDS]-() WHERE r.percent IS NOT NULL } THEN 'No other company on file is in a group with ' + s.name + ', or shares more holders with it than chance or one fund house explains.'
  WHEN EXISTS { (s)<-[:HOLDS]-() } THEN 'No other company shares more holders with ' + s.name + ' than chance or one fund house explains. Its group is not known, since no holder has a percentage.'
  ELSE 'No current holder of ' + s.name + ' is on file.' END`}}
