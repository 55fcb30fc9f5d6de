// The largest groups
// Private and corporate tops by the number of their companies, and how many of those are inferred from a name. Needs the job "groups".
MATCH (s:Stock)-[member:MEMBER_OF {stakegraph: true}]->(g:Group)
WITH g, member, s ORDER BY coalesce(s.defaultRisk, -1) DESC, s.id
WITH g, count(*) AS companies, max(s.defaultRisk) AS highestRisk, collect(s.name)[..5] AS examples, count(CASE member.basis WHEN 'name' THEN 1 END) AS byName
RETURN g.name AS controller, companies, highestRisk, examples, byName
ORDER BY companies DESC, g.id
LIMIT 20 // the most rows to show
{{none `CASE WHEN EXISTS { ()-[r:HOLDS]->() WHERE r.percent IS NOT NULL } THEN 'No two companies on file are in one group.'
  ELSE 'The holdings give no percentages, so groups are not known.' END`}}
