// Shortest chain of holdings between two companies, as a graph
// Up to eight steps, through no nominee. Where several chains are as short, it shows one.
WITH '' AS company, // a company's code, or part of its name
     '' AS other // the second company's code, or part of its name
CALL (company) {
  MATCH (s:Stock) WHERE (s.id IN [company, toUpper(company)] OR s.search CONTAINS toLower(company)) AND NOT (s)-[:ALIAS_OF]->()
  RETURN s ORDER BY s.id IN [company, toUpper(company)] DESC, toLower(s.name) = toLower(company) DESC, COUNT { (s)<-[:HOLDS]-() } DESC, s.id LIMIT 1
}
CALL (other, s) {
  MATCH (t:Stock) WHERE (t.id IN [other, toUpper(other)] OR t.search CONTAINS toLower(other)) AND NOT (t)-[:ALIAS_OF]->() AND t <> s
  RETURN t ORDER BY t.id IN [other, toUpper(other)] DESC, toLower(t.name) = toLower(other) DESC, COUNT { (t)<-[:HOLDS]-() } DESC, t.id LIMIT 1
}
MATCH path = shortestPath((s)-[:HOLDS|ACTS_AS*..8]-(t))
WHERE none(n IN nodes(path) WHERE coalesce(n.nominee, false))
RETURN path
