// The largest groups
// Ultimate controllers by the number of companies under them. Needs the job "control".
MATCH (s:Stock) WHERE s.ultimateControllerId IS NOT NULL
WITH s ORDER BY coalesce(s.defaultRisk, -1) DESC, s.id
WITH s.ultimateControllerId AS id, min(s.ultimateController) AS controller, count(*) AS companies, max(s.defaultRisk) AS highestRisk, collect(s.name)[..5] AS examples
RETURN controller, companies, highestRisk, examples
ORDER BY companies DESC, id
LIMIT 20 // the most rows to show
