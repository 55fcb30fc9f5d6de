package graphdb

import (
	"cmp"
	"context"
	"time"

	"github.com/stakegraph/stakegraph/cypher"
)

// ScheduleMemory is what a scheduled run leaves for the next. It is kept with the graph, so that it
// still holds after a restore, and on any worker.
type ScheduleMemory struct {
	Files    map[string]string `json:"files"`    // the stamp of each loaded file, by path
	Reported int64             `json:"reported"` // the generation in the report
	LastRun  time.Time         `json:"lastRun"`  // when the last good one began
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
