package schedule

import (
	"context"
	"errors"
	"os"
	"path/filepath"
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

func TestParseRefusesWhatWouldNeverRun(t *testing.T) {
	for _, expression := range []string{"nightly", "* * *", "0 0 30 2 *", "TZ=UTC", "CRON_TZ=Nowhere 0 0 * * *"} {
		_, err := Parse(expression)
		require.ErrorContains(t, err, expression)
	}
}

func TestInbox(t *testing.T) {
	dir := t.TempDir()
	save := func(name, content string, age time.Duration) string {
		path := filepath.Join(dir, name)
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
		return path
	}
	files := []string{save("old", "1", time.Hour), save("fresh", "1", 0), save("from a fast clock", "1", -time.Hour)}
	inbox, err := Sort(files, map[string]string{"gone": "1 1"}, time.Minute)
	require.NoError(t, err)
	require.Equal(t, []string{files[0], files[2]}, inbox.Ready)
	require.Equal(t, files[1:2], inbox.Waiting)
	require.Len(t, inbox.Stamps, 2)
	require.False(t, inbox.Disturbed())

	save("old", "12", time.Hour)
	require.True(t, inbox.Disturbed())
	inbox, err = Sort(files, inbox.Stamps, time.Minute)
	require.NoError(t, err)
	require.Equal(t, files[:1], inbox.Ready)
}
