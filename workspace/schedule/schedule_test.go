package schedule

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

// startsOf serves an hourly schedule for five hours of a simulated clock, and returns the minutes at which runs began.
func startsOf(t *testing.T, lastRunAgo time.Duration, run func(number int) (Outcome, error)) (minutes []int) {
	synctest.Test(t, func(t *testing.T) {
		times, err := Parse("CRON_TZ=UTC 0 * * * *")
		require.NoError(t, err)
		time.Sleep(30 * time.Minute)
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Hour)
		defer cancel()
		scheduler := Scheduler{Times: times, Retry: 5 * time.Minute, Monitor: NewMonitor(), Run: func(context.Context) (Outcome, error) {
			minutes = append(minutes, time.Now().UTC().Hour()*60+time.Now().UTC().Minute())
			return run(len(minutes))
		}}
		scheduler.Serve(ctx, time.Now().Add(-lastRunAgo))
	})
	return minutes
}

func TestScheduler(t *testing.T) {
	first := func(runs int, special func() (Outcome, error)) func(int) (Outcome, error) {
		return func(number int) (Outcome, error) {
			if number <= runs {
				return special()
			}
			return Outcome{}, nil
		}
	}
	require.Equal(t, []int{60, 120, 180, 240, 300}, startsOf(t, time.Minute, first(0, nil)))
	require.Equal(t, []int{30, 60, 120, 180, 240, 300}, startsOf(t, 72*time.Hour, first(0, nil)), "missed runs are made up once")
	require.Equal(t, []int{60, 210, 240, 300}, startsOf(t, time.Minute, first(1, func() (Outcome, error) {
		time.Sleep(150 * time.Minute)
		return Outcome{}, nil
	})), "a long run overlaps none")
	require.Equal(t, []int{60, 65, 75, 95, 120, 180, 240, 300}, startsOf(t, time.Minute, first(4, func() (Outcome, error) {
		return Outcome{}, errors.New("no database")
	})), "the waits double")
	require.Equal(t, []int{60, 62, 120, 180, 240, 300}, startsOf(t, time.Minute, first(1, func() (Outcome, error) {
		return Outcome{Again: 2 * time.Minute}, nil
	})))
}
