// Find a company
// Every company that a text matches, in the order in which the other queries choose: they take the first.
WITH '' AS company // a company's code, or part of its name
MATCH (s:Stock) WHERE (s.id IN [company, toUpper(company)] OR s.search CONTAINS toLower(company)) AND NOT (s)-[:ALIAS_OF]->()
RETURN s.id AS id, s.name AS name, s.fullName AS fullName, s.sector AS sector, COUNT { (s)<-[:HOLDS]-() } AS holders
ORDER BY s.id IN [company, toUpper(company)] DESC, toLower(s.name) = toLower(company) DESC, holders DESC, s.id
LIMIT 50 // the most rows to show
