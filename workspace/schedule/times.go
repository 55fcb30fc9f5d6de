package schedule

import (
	"os"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/stakegraph/stakegraph/market"
)

// Times is what a cron line means, on this machine and on Temporal alike.
//
// As in cron, a day counts if it fits either the day of the month or the day of the week, where both are given.
// A time that a change of clocks skips comes at that change, and one that it repeats comes twice.
type Times struct {
	// Every, if set, stands for its multiples since the start of 1970 in UTC, and there is no Calendar.
	Every    time.Duration
	Calendar *cron.SpecSchedule
}

// Parse reads a cron line. Without CRON_TZ= its times are in this machine's zone.
func Parse(line string) (Times, error) {
	if !strings.Contains(line, " ") && strings.Contains(line, "TZ=") {
		line += " " // the parser panics on a time zone with nothing after it
	}
	parsed, err := cron.ParseStandard(line)
	if err != nil {
		return Times{}, market.BadInput("the schedule %q cannot be read (%v); write it like '30 2 * * 1-5', '@daily' or '@every 10m'", line, err)
	}
	var times Times
	switch parsed := parsed.(type) {
	case cron.ConstantDelaySchedule:
		times.Every = parsed.Delay
	case *cron.SpecSchedule:
		times.Calendar = parsed
	}
	if times.Next(time.Now()).IsZero() {
		return Times{}, market.BadInput("the schedule %q names a day that never comes", line)
	}
	return times, nil
}

// Next returns the first time after another, or zero if there is none.
func (t Times) Next(after time.Time) time.Time {
	if every := int64(t.Every.Seconds()); every > 0 {
		return time.Unix((after.Unix()/every+1)*every, 0)
	}
	// The library passes over skipped times, so it is asked about one stretch between two changes of clocks at a time.
	for from := after; ; {
		stretch := *t.Calendar
		offset, end, shift := t.stretchAt(from)
		stretch.Location = time.FixedZone("", offset)
		switch next := stretch.Next(after); {
		case next.IsZero() || end.IsZero() || next.Before(end):
			return next
		case next.Before(end.Add(shift)):
			return end.In(after.Location())
		}
		from, after = end, end.Add(-time.Second).In(after.Location())
	}
}

// stretchAt returns the zone's offset at a time, when that may next change, which is zero for never, and by how much.
func (t Times) stretchAt(at time.Time) (offset int, end time.Time, shift time.Duration) {
	at = at.In(t.Calendar.Location)
	_, offset = at.Zone()
	if _, end = at.ZoneBounds(); !end.IsZero() && !end.After(at) { // Go takes a leap year to end a day early
		end = at.Add(24 * time.Hour)
	}
	_, then := end.Zone()
	return offset, end, time.Duration(then-offset) * time.Second
}

// AtClockChanges lists the times in a period that stand for a skipped time of day, or whose time of day comes twice.
func (t Times) AtClockChanges(from, until time.Time) (times []time.Time) {
	for t.Calendar != nil {
		_, change, shift := t.stretchAt(from)
		if change.IsZero() || change.After(until) {
			break
		}
		first, last := change.Add(min(shift, 0)), change.Add(max(-shift-time.Second, 0))
		for next := t.Next(first.Add(-time.Second)); shift != 0 && !next.IsZero() && !next.After(last); next = t.Next(next) {
			times = append(times, next)
		}
		from = change
	}
	return times
}

// ZoneName returns the name by which another machine knows the calendar's time zone.
func (t Times) ZoneName() (string, error) {
	if t.Calendar.Location != time.Local {
		return t.Calendar.Location.String(), nil
	}
	link, _ := os.Readlink("/etc/localtime") // where there is none, the other names remain
	written, _ := os.ReadFile("/etc/timezone")
	for _, name := range []string{strings.TrimPrefix(os.Getenv("TZ"), ":"), link, strings.TrimSpace(string(written)), "UTC"} {
		if _, inDatabase, found := strings.Cut(name, "zoneinfo/"); found {
			name = inDatabase
		}
		if zone, err := time.LoadLocation(name); err == nil && zone != time.Local && keepsLocalTime(zone) {
			return zone.String(), nil
		}
	}
	return "", market.BadInput("Temporal needs the name of this machine's time zone; begin the schedule with it, as in 'CRON_TZ=Asia/Shanghai 30 2 * * 1-5'")
}

func keepsLocalTime(zone *time.Location) bool {
	for day := range 366 {
		at := time.Now().AddDate(0, 0, day)
		_, ours := at.Zone()
		if _, theirs := at.In(zone).Zone(); ours != theirs {
			return false
		}
	}
	return true
}
