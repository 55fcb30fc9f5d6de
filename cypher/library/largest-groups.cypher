// The largest groups
// Ultimate controllers by the number of companies under them. Needs the job "control".
MATCH (s:Stock) WHERE s.ultimateController IS NOT NULL
WITH s ORDER BY coalesce(s.defaultRisk, -1) DESC, s.id
RETURN s.ultimateController AS controller, count(*) AS companies, max(s.defaultRisk) AS highestRisk, collect(s.name)[..5] AS examples
ORDER BY companies DESC, controller
LIMIT 20 // the most rows to show
