package main

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/enrich/schedule"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/report"
)

// scheduledRun is one run of a local schedule. Files are read under the lease, so that a bad one is recorded too.
func (a *app) scheduledRun(ctx context.Context) (outcome schedule.Outcome, err error) {
	s := newSession()
	err = a.once(ctx, func(db *graphdb.DB) error {
		defer func() { maps.Copy(s.seconds, db.Seconds) }()
		return a.writing(ctx, db, "schedule", s.seconds, func(writer *graphdb.Writer) error {
			s.writer, s.Runner = writer, a.newRunner(writer)
			waiting, err := a.loadInbox(ctx, s)
			if err != nil {
				return err
			}
			if waiting {
				outcome.Again = max(time.Second, a.settings.Schedule.Settle)
			}
			outcomes, err := s.compute(ctx, enrich.Request{AllDates: a.settings.Schedule.AllDates})
			if err != nil && !enrich.AnyFailed(outcomes) {
				return err
			}
			a.logOutcomes(outcomes)
			return errors.Join(err, a.refreshReport(ctx, s, err == nil))
		})
	})
	outcome.Seconds = s.seconds
	return outcome, err
}

// loadInbox loads the inputs that are new or changed, and reports whether any was left for later.
func (a *app) loadInbox(ctx context.Context, s *session) (waiting bool, err error) {
	files, err := loader.Present(resolved(a.dir, a.settings.Schedule.Inputs...))
	if err != nil {
		return false, err
	}
	memory, err := s.writer.ScheduleMemory(ctx)
	if err != nil {
		return false, err
	}
	inbox, err := schedule.Sort(files, memory.Files, a.settings.Schedule.Settle)
	if err != nil {
		return false, err
	}
	data, err := a.readFiles(ctx, s, source{files: inbox.Ready})
	if inbox.Disturbed() {
		data, err = nil, nil
		inbox = &schedule.Inbox{Waiting: append(inbox.Waiting, inbox.Ready...), Stamps: memory.Files}
	}
	for _, file := range inbox.Waiting {
		a.log.Info().Msg(printable(file) + " is still being written, and is left for later")
	}
	if s.files = inbox.Ready; err == nil {
		err = a.store(ctx, s, data, false)
	}
	if err == nil && !maps.Equal(memory.Files, inbox.Stamps) {
		a.log.Info().Msgf("new or changed files: %d; changes written: %s", len(inbox.Ready), prose.Comma(s.loaded.Written))
		memory.Files = inbox.Stamps
		err = s.writer.Remember(ctx, memory)
	}
	return len(inbox.Waiting) > 0, err
}

// refreshReport writes the report and tables unless they show the graph as it is. It also notes the
// time of a run that the local schedule need not make up.
func (a *app) refreshReport(ctx context.Context, s *session, made bool) error {
	state, stateErr := s.writer.State(ctx)
	memory, err := s.writer.ScheduleMemory(ctx)
	if err := errors.Join(stateErr, err); err != nil {
		return err
	}
	out := resolved(a.dir, a.settings.Schedule.Out)[0]
	if _, err := os.Stat(filepath.Join(out, report.PageFile)); state.Generation != memory.Reported || err != nil && state.Generation > 0 {
		if _, err := a.writeReport(ctx, s, enrich.Request{}, out); err != nil {
			return err
		}
	}
	if memory.Reported = state.Generation; made {
		memory.LastRun = s.started
	}
	return s.writer.Remember(ctx, memory)
}

func (a *app) logOutcomes(outcomes []enrich.Outcome) {
	var jobs []string
	for _, outcome := range outcomes {
		if outcome.Stale && !outcome.Failed && !slices.Contains(jobs, outcome.Job) {
			jobs = append(jobs, outcome.Job)
		}
	}
	if jobs == nil {
		a.log.Info().Msg("nothing is stale")
	} else {
		a.log.Info().Msg("computed " + strings.Join(jobs, ", "))
	}
}
