{{/* Whoever starts a run has the lease, so any other that is still marked as running has died. */}}
{{define "start run"}}
CALL () { MATCH (dead:Run {status: 'running'}) SET dead.status = 'abandoned' }
CALL () { MATCH (old:Run) WITH old ORDER BY old.startedAt DESC SKIP $keep DETACH DELETE old }
MERGE (run:Run {id: $run.id}) SET run = $run, run.startedAt = datetime.realtime(), run.status = 'running'
{{end}}

{{define "finish run"}}
MATCH (run:Run {id: $id}) SET run += $run, run.finishedAt = datetime.realtime()
{{end}}

{{define "read runs"}}
MATCH (run:Run) WITH run ORDER BY run.startedAt DESC LIMIT $limit
RETURN properties(run), COLLECT { MATCH (run)-[:PRODUCED]->(n:Network) RETURN DISTINCT n.name ORDER BY n.name }
{{end}}
