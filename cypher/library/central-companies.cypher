// The most central companies
// By PageRank in one of the networks that have companies.
WITH 'ownership' AS network // one of ownership, stocks, correlation
WITH CASE network WHEN 'stocks' THEN 'stock' ELSE network END AS prefix
MATCH (s:Stock) WHERE s[prefix + 'PageRank'] IS NOT NULL
RETURN s.id AS code, s.name AS company, s.sector AS sector, s[prefix + 'PageRank'] AS pageRank, s[prefix + 'Community'] AS community
ORDER BY pageRank DESC, code
LIMIT 20 // the most rows to show
