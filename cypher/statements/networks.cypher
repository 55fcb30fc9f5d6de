{{/* A Network stands for one job's result at one date; false stands for no date. */}}
{{define "network"}}MATCH (network:Network {name: $name}) WHERE {{template "ours" "network"}} AND coalesce(network.asOf, false) = $asOf{{end}}

{{define "read networks"}}
MATCH (network:Network) WHERE {{template "ours" "network"}} AND (network.fingerprint IS NOT NULL OR network.unfinished IS NOT NULL)
RETURN network {.name, .asOf, .fingerprint, .current, .lasting, .unfinished, .writes}
{{end}}

{{define "create network"}}
CREATE (network:Network) SET network = $network, network.stakegraph = true
{{end}}

{{define "mark network"}}
{{template "network"}}
SET network += $network
{{end}}

{{define "finish network"}}
{{template "network"}}
SET network = $network, network.stakegraph = true
WITH network
CALL (network) { MATCH (:Run)-[earlier:PRODUCED {stakegraph: true}]->(network) DELETE earlier }
MATCH (run:Run {id: $run, stakegraph: true})
CREATE (run)-[:PRODUCED {stakegraph: true}]->(network)
{{end}}

{{define "delete network"}}
{{template "network"}}
DETACH DELETE network
{{end}}

{{define "read artifacts"}}
{{template "network"}}
MATCH (network)-[link:KEEPS]->(artifact:Artifact) WHERE {{template "ours" "link"}}
RETURN artifact.data ORDER BY artifact.part
{{end}}

{{define "delete artifacts"}}
{{template "network"}}
MATCH (network)-[:KEEPS {stakegraph: true}]->(artifact:Artifact)
DETACH DELETE artifact
{{end}}

{{define "create artifacts"}}
{{template "network"}}
UNWIND range(0, size($parts) - 1) AS i
CREATE (network)-[:KEEPS {stakegraph: true}]->(:Artifact {part: $first + i, data: $parts[i]})
{{end}}
