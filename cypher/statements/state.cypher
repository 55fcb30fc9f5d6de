{{/* One node holds the schema version, the generation, the inventory and the lease. */}}
{{define "read state"}}
MATCH (state:Stakegraph {key: 'state'})
RETURN properties(state) AS state, coalesce(state.leaseUntil > timestamp(), false) AS leased,
  COLLECT { MATCH (n:Network) WHERE {{template "ours" "n"}} AND n.unfinished IS NOT NULL RETURN DISTINCT n.name } AS unfinished,
  COLLECT { MATCH (n:Network {stakegraph: true, current: true, fingerprint: 'outdated'}) RETURN n.name ORDER BY n.name } AS incomplete
{{end}}

{{define "change state"}}
MATCH (state:Stakegraph {key: 'state'})
SET state += $changes, state.generation = state.generation + 1
{{end}}

{{/* Setting a property takes the node's lock, so what is read after it cannot change before the commit. */}}
{{define "lock"}}
MATCH (state:Stakegraph {key: 'state'})
SET state.locked = true REMOVE state.locked
WITH state WHERE state.epoch = $epoch
{{end}}

{{define "may write"}}state.leaseHolder IS NOT NULL AND ($turn = '' OR state.turn = $turn){{end}}

{{define "enter lane"}}
MERGE (lane:Stakegraph {key: 'lane ' + $lane})
SET lane.locked = true REMOVE lane.locked
WITH lane
MATCH (state:Stakegraph {key: 'state'}) WHERE state.epoch = $epoch AND {{template "may write"}}
RETURN state.epoch
{{end}}

{{/* This waits for the batches that are under way. Later ones see what the transaction changed. There are as many lanes as neo4j.writers can be. */}}
{{define "drain lanes"}}
FOREACH (number IN range(0, 15) | MERGE (lane:Stakegraph {key: 'lane ' + number}) SET lane.locked = true REMOVE lane.locked)
{{end}}

{{define "take lease"}}
{{template "lock"}} AND ($dead OR coalesce(state.leaseUntil, 0) <= datetime.realtime().epochMillis)
{{template "drain lanes"}}
SET state.epoch = $epoch + 1, state.leaseHolder = $holder, state.leaseUntil = datetime.realtime().epochMillis + $millis
REMOVE state.turn, state.turnUntil, state.superseded
RETURN state.epoch
{{end}}

{{define "renew lease"}}
{{template "lock"}} AND {{template "may write"}}
SET state.leaseUntil = datetime.realtime().epochMillis + $millis
SET state.turnUntil = CASE $turn WHEN '' THEN state.turnUntil ELSE state.leaseUntil END
RETURN state.epoch
{{end}}

{{define "release lease"}}
MATCH (state:Stakegraph {key: 'state'})
{{template "drain lanes"}}
REMOVE state.leaseHolder, state.leaseUntil, state.turn, state.turnUntil, state.superseded
{{end}}

{{/* Workers that share a lease write in turns. This returns false while another has the turn, and nothing to one that may never have it. */}}
{{define "take turn"}}
{{template "lock"}} AND state.leaseHolder IS NOT NULL AND NOT $turn IN coalesce(state.superseded, [])
WITH state, state.turn IS NULL OR state.turnUntil <= datetime.realtime().epochMillis AS free
FOREACH (_ IN CASE WHEN free THEN [1] ELSE [] END |
  {{template "drain lanes"}}
  SET state.turn = $turn, state.turnUntil = datetime.realtime().epochMillis + $millis)
RETURN free
{{end}}

{{define "end turn"}}
MATCH (state:Stakegraph {key: 'state'})
REMOVE state.turn, state.turnUntil
{{end}}

{{define "supersede"}}
MATCH (state:Stakegraph {key: 'state'})
SET state.superseded = coalesce(state.superseded, []) + $turns
WITH state WHERE state.turn IN $turns
REMOVE state.turn, state.turnUntil
{{end}}

{{define "read identity"}}
CALL db.info() YIELD id RETURN id
{{end}}

{{/* What scheduled runs remember is on a node of its own, as it may name thousands of files. */}}
{{define "read schedule"}}
MATCH (schedule:Stakegraph {key: 'schedule'}) RETURN schedule.memory
{{end}}

{{define "write schedule"}}
MERGE (schedule:Stakegraph {key: 'schedule'}) SET schedule.memory = $memory
{{end}}
