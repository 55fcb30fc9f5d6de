// Package config holds stakegraph's typed settings, their defaults and their validation.
//
// A field's `key` tag is its name in stakegraph.yaml, and its `doc` tag its line in the manual.
package config

import (
	"errors"

	"github.com/stakegraph/stakegraph/market"
)

// Settings is every setting.
type Settings struct {
	Seed        uint64      `key:"seed" doc:"Seed of everything random."`
	Threads     int         `key:"threads" doc:"Processors to use; 0 means all."`
	Engine      string      `key:"engine" doc:"What runs the jobs: local, or temporal for workers."`
	Log         Log         `key:"log"`
	Neo4j       Neo4j       `key:"neo4j"`
	Read        Read        `key:"read"`
	Load        Load        `key:"load"`
	Holdings    Holdings    `key:"holdings"`
	SVN         SVN         `key:"svn"`
	Community   Community   `key:"community"`
	Correlation Correlation `key:"correlation"`
	Peers       Peers       `key:"peers"`
	Ego         Ego         `key:"ego"`
	Risk        Risk        `key:"risk"`
	Control     Control     `key:"control"`
	Schedule    Schedule    `key:"schedule"`
	Temporal    Temporal    `key:"temporal"`
}

// Default returns the settings that hold where the user gives none.
func Default() *Settings {
	return &Settings{
		Seed:        1,
		Engine:      EngineLocal,
		Log:         defaultLog(),
		Neo4j:       defaultNeo4j(),
		Holdings:    defaultHoldings(),
		SVN:         defaultSVN(),
		Community:   defaultCommunity(),
		Correlation: defaultCorrelation(),
		Peers:       defaultPeers(),
		Ego:         defaultEgo(),
		Risk:        defaultRisk(),
		Control:     defaultControl(),
		Schedule:    defaultSchedule(),
		Temporal:    defaultTemporal(),
	}
}

// Validate reports every setting that is out of range.
func (s *Settings) Validate() error {
	return errors.Join(
		check(s.Threads >= 0, "threads", s.Threads, "0 or more"),
		oneOf("engine", s.Engine, EngineLocal, EngineTemporal),
		s.Log.validate(),
		s.Neo4j.validate(),
		s.Read.validate(),
		s.Load.validate(),
		s.Holdings.validate(),
		s.SVN.validate(),
		s.Community.validate(),
		s.Correlation.validate(),
		s.Peers.validate(),
		s.Ego.validate(),
		s.Risk.validate(),
		s.Control.validate(),
		s.Schedule.validate(),
		s.Temporal.validate(),
	)
}

// check returns an error that says what a setting must be, unless it is ok.
func check(ok bool, key string, value any, want string) error {
	if ok {
		return nil
	}
	return market.BadInput("setting %s is %v; it must be %s", key, value, want)
}
