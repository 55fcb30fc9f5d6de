// Package schedule repeats a run on one machine: at the times of a cron expression, never two at once,
// and again after a failure.
package schedule

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/rs/zerolog"
)

// Outcome is what a run tells its scheduler.
type Outcome struct {
	// Again, if positive, asks for another run that soon, as when a file was still being written.
	Again   time.Duration
	Seconds map[string]float64 // by stage
}

// Scheduler repeats a run.
type Scheduler struct {
	Times   Times
	Retry   time.Duration // the wait after a failure; it doubles with each further one
	Run     func(context.Context) (Outcome, error)
	Monitor *Monitor
	Log     zerolog.Logger
}

// Serve runs until ctx ends. Last is when the last good run began, or zero if there was none.
// If several scheduled times are missed, as while the machine is off, one run makes up for them all.
func (s *Scheduler) Serve(ctx context.Context, last time.Time) {
	delays := &backoff.ExponentialBackOff{InitialInterval: s.Retry, Multiplier: 2, MaxInterval: max(s.Retry, time.Hour)}
	due := time.Now()
	if !last.IsZero() {
		due = s.Times.Next(last)
	}
	for {
		s.Monitor.expect(due)
		if time.Until(due) > time.Minute {
			s.Log.Info().Msg("the next run is at " + due.Local().Format(time.DateTime+" MST"))
		}
		if !sleepUntil(ctx, due) {
			return
		}
		started := time.Now()
		outcome, err := s.Run(ctx)
		if ctx.Err() != nil {
			return
		}
		s.Monitor.record(outcome, time.Since(started), err)
		if err == nil {
			delays.Reset()
		} else {
			outcome.Again = delays.NextBackOff()
			s.Log.Error().Msg("the run failed, and will be tried again: " + err.Error())
		}
		if due = s.Times.Next(started); outcome.Again > 0 && time.Until(due) > outcome.Again {
			due = time.Now().Add(outcome.Again)
		}
	}
}

// sleepUntil looks at the wall clock every minute, since timers stand still while a machine sleeps.
func sleepUntil(ctx context.Context, due time.Time) (awake bool) {
	for due = due.Round(0); ctx.Err() == nil && time.Until(due) > 0; {
		select {
		case <-ctx.Done():
		case <-time.After(min(time.Minute, time.Until(due))):
		}
	}
	return ctx.Err() == nil
}
