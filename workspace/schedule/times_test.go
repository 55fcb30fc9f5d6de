package schedule

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestParseRefusesWhatWouldNeverRun(t *testing.T) {
	for _, line := range []string{"nightly", "* * *", "0 0 30 2 *", "CRON_TZ=Europe/Berlin 0 0 30 2 *", "TZ=UTC", "CRON_TZ=Nowhere 0 0 * * *"} {
		_, err := Parse(line)
		require.ErrorContains(t, err, line)
	}
}

func TestTimes(t *testing.T) {
	const layout = "2006-01-02 15:04 -0700"
	// The first time of each is the one to start from.
	for line, want := range map[string][]string{
		"@every 6h":                             {"2030-01-01 07:13 +0000", "2030-01-01 12:00 +0000", "2030-01-01 18:00 +0000"},
		"CRON_TZ=UTC 0 0 13 * 5":                {"2030-01-05 00:00 +0000", "2030-01-11 00:00 +0000", "2030-01-13 00:00 +0000", "2030-01-18 00:00 +0000"},
		"CRON_TZ=America/New_York 30 2 * * *":   {"2030-03-09 02:30 -0500", "2030-03-10 03:00 -0400", "2030-03-11 02:30 -0400"},
		"CRON_TZ=America/New_York */30 * * * *": {"2030-03-10 01:30 -0500", "2030-03-10 03:00 -0400", "2030-03-10 03:30 -0400"},
		"CRON_TZ=Europe/Berlin 30 2 * * *":      {"2030-10-26 02:30 +0200", "2030-10-27 02:30 +0200", "2030-10-27 02:30 +0100", "2030-10-28 02:30 +0100"},
		"CRON_TZ=America/Santiago @daily":       {"2023-09-02 00:00 -0400", "2023-09-03 01:00 -0300", "2023-09-04 00:00 -0300"},
		"CRON_TZ=Europe/Berlin 0 12 * * *":      {"2040-12-30 12:00 +0100", "2040-12-31 12:00 +0100", "2041-01-01 12:00 +0100"},
		"CRON_TZ=Europe/Berlin 0 9 29 2 *":      {"2030-01-01 00:00 +0100", "2032-02-29 09:00 +0100"},
	} {
		times, err := Parse(line)
		require.NoError(t, err)
		for i := range len(want) - 1 {
			from, err := time.Parse(layout, want[i])
			require.NoError(t, err)
			next, err := time.Parse(layout, want[i+1])
			require.NoError(t, err)
			require.Equal(t, next.UTC(), times.Next(from).UTC(), "%s, after %s", line, want[i])
		}
	}
}
