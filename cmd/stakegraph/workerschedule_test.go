//go:build linux

package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/internal/suite"
	"github.com/stakegraph/stakegraph/workspace/schedule"
)

func TestWorkersSchedule(t *testing.T) {
	suite.Long(t)
	server := neotest.Shared(t)
	u := withTemporal(newUser(t).on(server))
	temporal := u.temporal()
	id := fmt.Sprintf("stakegraph-%.12s", strings.ToLower(neotest.Query(t, server, "CALL db.info() YIELD id RETURN id", nil)[0]["id"].(string)))
	within := func(t *testing.T) user { return user{t, u.dir, u.env} }

	t.Run("a line means the same times as on one machine", func(t *testing.T) {
		for _, c := range [][2]string{
			{"UTC", "0 6 13 * 5"}, {"Asia/Shanghai", "30 2 */10 1-6 *"}, {"UTC", "@every 37h"}, {"America/New_York", "30 1,2 * * 0"},
			{"Europe/Berlin", "*/20 2,3 25-31 3,10 *"}, {"America/Santiago", "@daily"}, {"Australia/Sydney", "30 2 * * *"},
		} {
			zone, line := c[0], c[1]
			within(t).with("TZ="+zone).run("schedule --engine temporal", "--cron", line)
			times, err := schedule.Parse("CRON_TZ=" + zone + " " + line)
			require.NoError(t, err)
			from := time.Now().Add(time.Hour)
			until := from.AddDate(2, 0, 0)
			var want, got []time.Time
			for at := times.Next(from); at.Before(until); at = times.Next(at) {
				want = append(want, at.UTC())
			}
			listed, err := temporal.WorkflowService().ListScheduleMatchingTimes(t.Context(), &workflowservice.ListScheduleMatchingTimesRequest{
				Namespace: "default", ScheduleId: id, StartTime: timestamppb.New(from), EndTime: timestamppb.New(until),
			})
			require.NoError(t, err)
			for _, at := range listed.GetStartTime() {
				got = append(got, at.AsTime())
			}
			require.NotEmpty(t, want)
			require.Equal(t, want, got, c)
			within(t).run("schedule --engine temporal --remove")
		}
	})

	t.Run("a failed run does not wait past the next time", func(t *testing.T) {
		for _, c := range []struct {
			line, retry    string
			first, longest time.Duration
		}{
			{"@daily", "30s", 30 * time.Second, time.Hour},
			{"@daily", "2h", 2 * time.Hour, 2 * time.Hour},
			{"0,5 6 * * *", "30s", 30 * time.Second, 5 * time.Minute},
			{"0,5 6 * * *", "2h", 5 * time.Minute, 5 * time.Minute},
		} {
			within(t).run("schedule --engine temporal --set schedule.retry="+c.retry, "--cron", c.line)
			described, err := temporal.ScheduleClient().GetHandle(t.Context(), id).Describe(t.Context())
			require.NoError(t, err)
			retry := described.Schedule.Action.(*client.ScheduleWorkflowAction).RetryPolicy
			require.Equal(t, []time.Duration{c.first, c.longest}, []time.Duration{retry.InitialInterval, retry.MaximumInterval}, c)
			within(t).run("schedule --engine temporal --remove")
		}
	})

	t.Run("bad files are set aside", func(t *testing.T) {
		// The schedule is as the first release handed it over.
		_, err := temporal.ScheduleClient().Create(t.Context(), client.ScheduleOptions{
			ID: id, Spec: client.ScheduleSpec{CronExpressions: []string{"@every 2s"}}, Overlap: enums.SCHEDULE_OVERLAP_POLICY_BUFFER_ONE,
			Action: &client.ScheduleWorkflowAction{ID: id + "-scheduled", TaskQueue: id, Workflow: "stakegraph-run", Args: []any{map[string]any{
				"command": "schedule", "scheduled": true, "settings": "", "heartbeat": 3 * time.Second,
			}}},
		})
		require.NoError(t, err)
		checkSettingAside(within(t), server, func(u user, address string) *child { return u.start("worker --listen " + address) })
	})

	t.Run("removing it ends a run that keeps failing", func(t *testing.T) {
		u := within(t)
		u.run("schedule --engine temporal --remove") // the inputs are others from here on
		u.run("schedule --engine temporal", "--cron", "@every 1s")
		address := freeAddress(t)
		worker := u.with("STAKEGRAPH_SCHEDULE_INPUTS=stored.csv", "STAKEGRAPH_SCHEDULE_SETTLE=0s", "STAKEGRAPH_READ_COLUMNS=percent=Stake").start("worker --listen " + address)
		var failing string
		eventually(t, func() bool {
			described, err := temporal.ScheduleClient().GetHandle(t.Context(), id).Describe(t.Context())
			require.NoError(t, err)
			for _, running := range described.Info.RunningWorkflows {
				run, err := temporal.DescribeWorkflow(t.Context(), running.WorkflowID, "")
				if err == nil && run.WorkflowExecution.RunID != running.FirstExecutionRunID {
					failing = running.WorkflowID
				}
			}
			return failing != ""
		}, &worker.stderr)
		awaitHealth(t, address, http.StatusServiceUnavailable, "the last run failed")
		u.run("schedule --engine temporal --remove")
		eventually(t, func() bool {
			run, err := temporal.DescribeWorkflow(t.Context(), failing, "")
			require.NoError(t, err)
			return run.Status == enums.WORKFLOW_EXECUTION_STATUS_CANCELED
		}, &worker.stderr)
		require.Nil(t, u.status().Running)
	})
}
