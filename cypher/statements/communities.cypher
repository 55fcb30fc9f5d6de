{{define "read communities"}}
{{template "network"}}
MATCH (community:Community)-[:PART_OF {stakegraph: true}]->(network)
RETURN properties(community)
{{end}}

{{define "delete communities"}}
{{template "network"}}
MATCH (community:Community)-[:PART_OF {stakegraph: true}]->(network) WHERE $ids[toString(community.id)]
DETACH DELETE community
{{end}}

{{define "create communities"}}
{{template "network"}}
UNWIND $rows AS row
CREATE (community:Community)-[:PART_OF {stakegraph: true}]->(network)
SET community = row
{{end}}

{{/* Lineage is kept by the network that it leads to. */}}
{{define "lineage"}}
{{template "network"}}
MATCH (earlier:Community)-[became:BECAME {stakegraph: true}]->(later:Community)-[:PART_OF {stakegraph: true}]->(network)
{{end}}

{{define "delete lineage"}}
{{template "lineage"}}
DELETE became
{{end}}

{{define "create lineage"}}
CALL () {
  MATCH (network:Network {name: $name, stakegraph: true}) WHERE coalesce(network.asOf, false) = $before
  MATCH (community:Community)-[:PART_OF {stakegraph: true}]->(network)
  WITH community ORDER BY community.sizeRank
  RETURN collect(community) AS earlier
}
CALL () {
  {{template "network"}}
  MATCH (community:Community)-[:PART_OF {stakegraph: true}]->(network)
  WITH community ORDER BY community.sizeRank
  RETURN collect(community) AS later
}
UNWIND $flows AS flow
WITH earlier[flow[0] - 1] AS a, later[flow[1] - 1] AS b, flow[2] AS shared
CREATE (a)-[:BECAME {shared: shared, stakegraph: true}]->(b)
{{end}}
