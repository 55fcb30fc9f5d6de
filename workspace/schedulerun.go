package workspace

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
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/report"
	"github.com/stakegraph/stakegraph/workspace/schedule"
)

// scheduledRun is one run of a local schedule. It takes the lease first, so that any failure is recorded for status to show.
func (w *Workspace) scheduledRun(ctx context.Context, monitor *schedule.Monitor) (outcome schedule.Outcome, err error) {
	s := newSession()
	err = w.withDB(ctx, func(db *graphdb.DB) error {
		defer func() { maps.Copy(s.seconds, db.Seconds) }()
		return w.writing(ctx, db, "schedule", s.seconds, func(writer *graphdb.Writer) error {
			inbox, err := w.loadInbox(ctx, w.attach(s, writer))
			if err != nil {
				return err
			}
			monitor.NoteSetAside(len(inbox.Memory().SetAside))
			if len(inbox.Waiting) > 0 {
				outcome.Again = max(time.Second, w.settings.Schedule.Settle)
			}
			outcomes, err := s.compute(ctx, Request{AllDates: w.settings.Schedule.AllDates})
			if err != nil && !enrich.AnyFailed(outcomes) {
				return err
			}
			w.logOutcomes(outcomes)
			return errors.Join(err, w.refreshReport(ctx, s, err == nil))
		})
	})
	outcome.Seconds = s.seconds
	return outcome, err
}

// refreshReport rewrites the report and tables if they are missing or the graph has changed. The database
// counts its changes in a number called the generation, and the one that was last reported is remembered.
//
// With noteRun it also records when this run began, so that a restarted schedule does not repeat it.
func (w *Workspace) refreshReport(ctx context.Context, s *session, noteRun bool) error {
	state, stateErr := s.writer.State(ctx)
	memory, err := s.writer.ScheduleMemory(ctx)
	if err := errors.Join(stateErr, err); err != nil {
		return err
	}
	out := resolved(w.dir, w.settings.Schedule.Out)[0]
	if _, err := os.Stat(filepath.Join(out, report.PageFile)); state.Generation != memory.Reported || err != nil && state.Generation > 0 {
		if _, err := w.writeReport(ctx, s, market.Undated, out); err != nil {
			return err
		}
	}
	if memory.Reported = state.Generation; noteRun {
		memory.LastRun = s.started
	}
	return s.writer.Remember(ctx, memory)
}

func (w *Workspace) logOutcomes(outcomes []Outcome) {
	var jobs []string
	for _, outcome := range outcomes {
		if outcome.Stale && !outcome.Failed && !slices.Contains(jobs, outcome.Job) {
			jobs = append(jobs, outcome.Job)
		}
	}
	if jobs == nil {
		w.log.Info().Msg("nothing is stale")
	} else {
		w.log.Info().Msg("computed " + strings.Join(jobs, ", "))
	}
}
