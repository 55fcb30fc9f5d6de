// The most central shareholders
// By PageRank in the holdings themselves ("ownership") or among validated co-investors ("holders").
WITH 'ownership' AS network, // one of ownership, holders
     false AS nominees // whether custodians and clearing houses count
WITH nominees, CASE network WHEN 'holders' THEN 'holder' ELSE network END AS prefix
MATCH (h:Shareholder) WHERE h[prefix + 'PageRank'] IS NOT NULL AND (nominees OR NOT coalesce(h.nominee, false))
WITH prefix, h ORDER BY h[prefix + 'PageRank'] DESC, h.id
LIMIT 20 // the most rows to show
RETURN h.name AS holder, h[prefix + 'PageRank'] AS pageRank, h[prefix + 'Community'] AS community, COUNT { (h)-[:HOLDS]->() } AS holdings
