package job

import "time"

// Stopwatch times the stages of a job, for [result.Result.Stages].
type Stopwatch struct {
	Stages map[string]float64
	last   time.Time
}

// StartStopwatch starts the first stage.
func StartStopwatch() *Stopwatch { return &Stopwatch{map[string]float64{}, time.Now()} }

// Lap adds the time since the last lap to a stage.
func (s *Stopwatch) Lap(stage string) {
	now := time.Now()
	s.Stages[stage] += now.Sub(s.last).Seconds()
	s.last = now
}
