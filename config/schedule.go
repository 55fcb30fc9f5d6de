package config

import (
	"errors"
	"time"
)

// Schedule configures unattended runs.
type Schedule struct {
	Cron     string        `key:"cron" doc:"When to run, as five cron fields or such as @daily or @every 10m. CRON_TZ=Asia/Shanghai before it sets the time zone, which is otherwise this machine's."`
	Inputs   []string      `key:"inputs" doc:"Files, folders and globs whose new or changed files each run loads, relative to the workspace."`
	Out      string        `key:"out" doc:"The folder of the report and tables, relative to the workspace."`
	AllDates bool          `key:"all_dates" doc:"Keep every past date up to date too."`
	Settle   time.Duration `key:"settle" doc:"How long a file must have been left alone before it is loaded."`
	Retry    time.Duration `key:"retry" doc:"The wait after a failed run. It doubles with each failure, up to an hour."`
	Listen   string        `key:"listen" doc:"The address of /healthz and /metrics. Empty serves neither."`
}

// DefaultOut is the folder of results, beside the workspace.
const DefaultOut = "stakegraph-out"

func defaultSchedule() Schedule {
	return Schedule{Out: DefaultOut, Settle: 10 * time.Second, Retry: 30 * time.Second, Listen: "127.0.0.1:9464"}
}

func (s Schedule) validate() error {
	return errors.Join(
		check(s.Settle >= 0, "schedule.settle", s.Settle, "0s or more"),
		check(s.Retry > 0, "schedule.retry", s.Retry, "more than 0s"),
	)
}
