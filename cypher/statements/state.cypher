{{/* One node holds the schema version, the generation, the inventory and the lease. */}}
{{define "read state"}}
MATCH (state:Stakegraph {key: 'state'})
RETURN properties(state) AS state, coalesce(state.leaseUntil > timestamp(), false) AS leased,
  COLLECT { MATCH (n:Network) WHERE n.unfinished IS NOT NULL RETURN DISTINCT n.name } AS unfinished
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

{{define "take lease"}}
{{template "lock"}} AND ($dead OR coalesce(state.leaseUntil, 0) <= datetime.realtime().epochMillis)
SET state.epoch = $epoch + 1, state.leaseHolder = $holder, state.leaseUntil = datetime.realtime().epochMillis + $millis
RETURN state.epoch
{{end}}

{{define "renew lease"}}
{{template "lock"}} AND state.leaseHolder IS NOT NULL
SET state.leaseUntil = datetime.realtime().epochMillis + $millis
RETURN state.epoch
{{end}}

{{define "release lease"}}
MATCH (state:Stakegraph {key: 'state'})
REMOVE state.leaseHolder, state.leaseUntil
{{end}}
