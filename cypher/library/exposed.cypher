// Shareholders exposed to the riskiest issuers
// Ranked by the sum of those issuers' default risks, which is the number of defaults to expect among them. Needs the job "risk".
WITH false AS nominees // whether custodians and clearing houses count
MATCH (s:Stock) WHERE s.defaultRisk IS NOT NULL
WITH nominees, s ORDER BY s.defaultRisk DESC, s.id
LIMIT 100 // issuers: how many of the riskiest to consider
MATCH (s)<-[r:HOLDS]-(h) WHERE nominees OR NOT coalesce(h.nominee, false)
WITH h, r, s ORDER BY s.defaultRisk DESC, s.id
WITH h, count(*) AS issuers, sum(s.defaultRisk) AS expectedDefaults, max(r.percent) AS largestPercent,
  CASE WHEN count(r.value) > 0 THEN sum(r.value) END AS value, collect(s.name)[..5] AS riskiest
RETURN h.name AS holder, issuers, expectedDefaults, largestPercent, value, riskiest
ORDER BY expectedDefaults DESC, coalesce(largestPercent, -1) DESC, h.id
LIMIT 20 // the most rows to show
