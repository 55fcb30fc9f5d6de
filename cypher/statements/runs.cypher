{{/* Whoever starts a run has the lease, so any other that is still marked as running has died. */}}
{{define "start run"}}
CALL () { MATCH (dead:Run {status: 'running', stakegraph: true}) SET dead.status = 'abandoned' }
CALL () { MATCH (old:Run {stakegraph: true}) WITH old ORDER BY old.startedAt DESC SKIP $keep DETACH DELETE old }
MERGE (run:Run {id: $run.id, stakegraph: true}) SET run = $run, run.stakegraph = true, run.startedAt = datetime.realtime(), run.status = 'running'
{{end}}

{{define "finish run"}}
MATCH (run:Run {id: $id, stakegraph: true}) SET run += $run, run.finishedAt = datetime.realtime()
{{end}}

{{define "read runs"}}
MATCH (run:Run) WHERE {{template "ours" "run"}} WITH run ORDER BY run.startedAt DESC LIMIT $limit
RETURN properties(run), COLLECT { MATCH (run)-[:PRODUCED]->(n:Network) RETURN DISTINCT n.name ORDER BY n.name }
{{end}}
