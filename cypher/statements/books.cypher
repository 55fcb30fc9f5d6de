{{/* An analyst's own Book nodes lack the mark, and may have the same names. */}}
{{define "book"}}MATCH (book:Book {stakegraph: true}) WHERE toLower(book.name) = toLower($name){{end}}

{{/* All books, or with a name that one. */}}
{{define "read books"}}
MATCH (book:Book {stakegraph: true}) WHERE $name = '' OR toLower(book.name) = toLower($name)
RETURN properties(book) AS book,
  COLLECT { MATCH (book)-[link:LISTS {stakegraph: true}]->(stock:Stock) RETURN [stock.id, toFloatOrNull(link.weight)] ORDER BY stock.id } AS positions
ORDER BY toLower(book.name)
{{end}}

{{define "create book"}}
OPTIONAL {{template "book"}}
WITH book WHERE book IS NULL
CREATE (:Book {name: $name, stakegraph: true})
{{end}}

{{/* The links that stay keep what an analyst has put on them. */}}
{{define "write book"}}
{{template "book"}}
SET book += $book
WITH book
MATCH (book)-[link:LISTS {stakegraph: true}]->(stock) WHERE NOT stock.id IN $ids
DELETE link
{{end}}

{{define "write positions"}}
{{template "book"}}
UNWIND range(0, size($ids) - 1) AS i
MATCH (stock:Stock {id: $ids[i]})
MERGE (book)-[link:LISTS {stakegraph: true}]->(stock)
SET link.weight = $weights[i]
RETURN count(*)
{{end}}

{{/* A book to which an analyst has added something becomes theirs, with only its name. */}}
{{define "delete book"}}
{{template "book"}}
CALL (book) { MATCH (book)-[link:LISTS {stakegraph: true}]->() DELETE link }
WITH book AS n
WITH n, {{template "has no additions"}} AS plain
SET n += $cleared
WITH n WHERE plain
DETACH DELETE n
{{end}}
