package temporal

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/temporal"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/workspace/schedule"
)

// Schedule has Temporal start a scheduled run at the given times, in place of any earlier schedule for the database.
func (c *Client) Schedule(ctx context.Context, times schedule.Times) error {
	spec, err := specOf(times, time.Now())
	if err != nil {
		return err
	}
	// No run starts while a failed one waits to be tried again, so that wait must not outlast the schedule's own.
	retry := &sdk.RetryPolicy{MaximumInterval: min(max(time.Hour, c.settings.Schedule.Retry), shortestWait(times))}
	retry.InitialInterval = min(c.settings.Schedule.Retry, retry.MaximumInterval)
	order := Order{Command: "schedule", Scheduled: true, Heartbeat: c.settings.Temporal.Heartbeat}
	order.Inputs.Expected = len(c.settings.Schedule.Inputs) > 0
	action := &client.ScheduleWorkflowAction{
		ID: c.queue + "-scheduled", TaskQueue: c.queue, Workflow: workflowName, RetryPolicy: retry, Args: []any{order},
	}
	schedules := c.server.ScheduleClient()
	_, err = schedules.Create(ctx, client.ScheduleOptions{
		ID: c.queue, Spec: spec, Action: action, Overlap: enums.SCHEDULE_OVERLAP_POLICY_BUFFER_ONE, CatchupWindow: 365 * 24 * time.Hour,
	})
	if errors.Is(err, sdk.ErrScheduleAlreadyRunning) {
		err = schedules.GetHandle(ctx, c.queue).Update(ctx, client.ScheduleUpdateOptions{DoUpdate: func(in client.ScheduleUpdateInput) (*client.ScheduleUpdate, error) {
			in.Description.Schedule.Spec, in.Description.Schedule.Action = &spec, action
			return &client.ScheduleUpdate{Schedule: &in.Description.Schedule}, nil
		}})
	}
	if err == nil {
		c.warnIfUnattended(ctx)
	}
	return err
}

// Unschedule deletes the database's schedule. It cancels the run that is under way, since Temporal
// would go on trying a failed one for ever.
func (c *Client) Unschedule(ctx context.Context) error {
	gone := func(err error) bool { return errors.As(err, new(*serviceerror.NotFound)) }
	handle := c.server.ScheduleClient().GetHandle(ctx, c.queue)
	described, err := handle.Describe(ctx)
	if err == nil {
		err = handle.Delete(ctx)
	}
	if gone(err) {
		return market.BadInput("Temporal has no schedule for this database")
	} else if err != nil {
		return err
	}
	for _, running := range described.Info.RunningWorkflows {
		if err := c.server.CancelWorkflow(ctx, running.WorkflowID, ""); err != nil && !gone(err) {
			return err
		}
	}
	return nil
}

// specOf spells the times out, because Temporal reads a cron line in its own way: in UTC, on the days
// that fit both the day of the month and the day of the week, and without the times that the clocks skip.
func specOf(times schedule.Times, now time.Time) (spec client.ScheduleSpec, err error) {
	if times.Every > 0 {
		return client.ScheduleSpec{Intervals: []client.ScheduleIntervalSpec{{Every: times.Every}}}, nil
	}
	fields := times.Calendar
	both := client.ScheduleCalendarSpec{
		Minute: rangesOf(fields.Minute), Hour: rangesOf(fields.Hour), Month: rangesOf(fields.Month),
		DayOfMonth: rangesOf(fields.Dom), DayOfWeek: rangesOf(fields.Dow),
	}
	if spec.Calendars = []client.ScheduleCalendarSpec{both}; (fields.Dom|fields.Dow)&starred == 0 {
		spec.Calendars = append(spec.Calendars, both)
		spec.Calendars[0].DayOfWeek, spec.Calendars[1].DayOfMonth = nil, nil
	}
	// A calendar cannot tell the two passes of a repeated hour apart. Intervals count from 1970, so one
	// that reaches from then to an instant names that instant, and no other for decades.
	const yearsAhead = 20
	for _, at := range times.AtClockChanges(now, now.AddDate(yearsAhead, 0, 0)) {
		spec.Intervals = append(spec.Intervals, client.ScheduleIntervalSpec{Every: at.Sub(time.Unix(0, 0))})
	}
	spec.TimeZoneName, err = times.ZoneName()
	return spec, err
}

// starred is the bit by which the cron library marks a field that was written as *.
const starred = 1 << 63

// rangesOf lists the values of a field, which has a bit for each.
func rangesOf(field uint64) (ranges []client.ScheduleRange) {
	for value := range 60 {
		switch last := len(ranges) - 1; {
		case field&(1<<value) == 0:
		case last >= 0 && ranges[last].End == value-1:
			ranges[last].End = value
		default:
			ranges = append(ranges, client.ScheduleRange{Start: value, End: value})
		}
	}
	return ranges
}

// shortestWait returns the least time between two of the next runs.
func shortestWait(times schedule.Times) time.Duration {
	const looked = 100
	shortest, at := 365*24*time.Hour, times.Next(time.Now())
	for range looked {
		next := times.Next(at)
		if next.IsZero() {
			break
		}
		shortest, at = min(shortest, next.Sub(at)), next
	}
	return shortest
}
