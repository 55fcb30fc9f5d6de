{{/* A Network stands for one job's result at one date; false stands for no date. */}}
{{define "network"}}MATCH (network:Network {name: $name}) WHERE coalesce(network.asOf, false) = $asOf{{end}}

{{define "read networks"}}
MATCH (network:Network) WHERE network.fingerprint IS NOT NULL OR network.unfinished IS NOT NULL
RETURN network {.name, .asOf, .fingerprint, .current, .lasting, .unfinished, .writes}
{{end}}

{{define "create network"}}
CREATE (network:Network) SET network = $network
{{end}}

{{define "mark network"}}
{{template "network"}}
SET network += $network
{{end}}

{{define "finish network"}}
{{template "network"}}
SET network = $network
WITH network
CALL (network) { MATCH (:Run)-[earlier:PRODUCED]->(network) DELETE earlier }
MATCH (run:Run {id: $run})
CREATE (run)-[:PRODUCED]->(network)
{{end}}

{{define "delete network"}}
{{template "network"}}
DETACH DELETE network
{{end}}

{{define "read artifacts"}}
{{template "network"}}
MATCH (network)-[:KEEPS]->(artifact:Artifact)
RETURN artifact.data ORDER BY artifact.part
{{end}}

{{define "delete artifacts"}}
{{template "network"}}
MATCH (network)-[:KEEPS]->(artifact:Artifact)
DETACH DELETE artifact
{{end}}

{{define "create artifacts"}}
{{template "network"}}
UNWIND range(0, size($parts) - 1) AS i
CREATE (network)-[:KEEPS]->(:Artifact {part: $first + i, data: $parts[i]})
{{end}}
