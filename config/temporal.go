package config

import "time"

// The engines that run jobs.
const (
	EngineLocal    = "local"
	EngineTemporal = "temporal"
)

// Temporal says how to reach the server that hands jobs to workers.
type Temporal struct {
	Address   string        `key:"address" doc:"The Temporal server, as host:port."`
	Namespace string        `key:"namespace" doc:"Its namespace."`
	TLS       bool          `key:"tls" doc:"Connect with TLS, which an API key implies."`
	APIKey    string        `key:"api_key" doc:"For a server that asks for one." secret:"true"`
	Heartbeat time.Duration `key:"heartbeat" doc:"How long a worker may be silent before its job goes to another."`
}

func defaultTemporal() Temporal {
	return Temporal{Address: "localhost:7233", Namespace: "default", Heartbeat: 30 * time.Second}
}

func (t Temporal) validate() error {
	return check(t.Heartbeat >= time.Second, "temporal.heartbeat", t.Heartbeat, "1s or more")
}
