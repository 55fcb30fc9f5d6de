package graphdb

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/stakegraph/stakegraph/cypher"
)

// ScheduleMemory is what a scheduled run leaves for the next. It is kept with the graph, so that it
// still holds after a restore, and on any worker.
type ScheduleMemory struct {
	Files    map[string]string `json:"files"`    // the stamp of each loaded file, by path
	Reported int64             `json:"reported"` // the generation in the report
	LastRun  time.Time         `json:"lastRun"`  // when the last good one began
	SetAside []SetAside        `json:"setAside,omitempty"`
}

// SetAside is a watched file that a schedule could not load, or several that go together.
type SetAside struct {
	Files  []string  `json:"files"`
	Reason string    `json:"reason"` // begins with the file's name
	Since  time.Time `json:"since"`
	// These are of the last try, and tell when another is worth it.
	Tried         time.Time `json:"tried"`
	Stamp         string    `json:"stamp,omitempty"`
	Circumstances string    `json:"circumstances,omitempty"`
}

// DigestWith returns a short text that changes with the loaded sources, and with the text that it is given.
func (s *State) DigestWith(text string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(s.ledgerHead+text)))
}

// ScheduleMemory returns what was last remembered, or the zero value.
func (db *DB) ScheduleMemory(ctx context.Context) (memory ScheduleMemory, err error) {
	var text any
	err = db.read(ctx, cypher.Statement("read schedule", nil), nil, func(values []any) { text = values[0] })
	return memory, cmp.Or(err, fromJSON(text, &memory))
}

// Remember stores the memory of scheduled runs.
func (w *Writer) Remember(ctx context.Context, memory ScheduleMemory) error {
	return w.transact(ctx, whole([]write{once("write schedule", params{"memory": toJSON(memory)})}))
}
