package workspace

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/workspace/schedule"
)

// loadInbox loads the watched files that are new or changed, and sets aside those that cannot be loaded.
func (w *Workspace) loadInbox(ctx context.Context, s *session) (*schedule.Inbox, error) {
	state, stateErr := s.writer.State(ctx)
	memory, err := s.writer.ScheduleMemory(ctx)
	if err := errors.Join(stateErr, err); err != nil {
		return nil, err
	}
	files, unlisted := loader.Present(w.watched())
	watched := loader.Sets(files)
	circumstances := state.DigestWith(fmt.Sprint(w.version, config.Describe(w.settings.Read), config.Describe(w.settings.Load)))
	inbox := schedule.Sort(watched, memory, circumstances, w.settings.Schedule.Settle)

	read := s.timed("read")
	sets, err := loader.ReadSets(ctx, inbox.Ready, w.settings.Read.Options())
	if read(); err != nil {
		return nil, err
	}
	sets = slices.DeleteFunc(sets, func(set *loader.Set) bool { return inbox.Disturbed(set.Paths) })
	for _, file := range inbox.Waiting {
		w.log.Info().Msg(prose.Printable(file) + " is still being written, and is left for later")
	}
	if err := loader.Join(sets).CheckOptions(w.settings.Read.Options()); err != nil {
		// A setting is surely wrong only if no watched file could have needed it.
		if len(sets) == len(watched) && len(unlisted) == 0 && !slices.ContainsFunc(sets, func(set *loader.Set) bool { return set.Fault != nil }) {
			return nil, err
		}
		w.log.Warn().Msg("among the new files, " + prose.Printable(err.Error()))
	}
	if err := findBeginnings(ctx, s.writer, inbox, sets); err != nil {
		return nil, err
	}
	if err := w.storeAccepted(ctx, s, sets); err != nil {
		return nil, err
	}
	w.account(s, inbox, sets, unlisted)
	if now := inbox.Memory(); !reflect.DeepEqual(now, memory) {
		err = s.writer.Remember(ctx, now)
	}
	return inbox, err
}

// storeAccepted loads together the sets that the ledger accepts, and gives the others their fault.
func (w *Workspace) storeAccepted(ctx context.Context, s *session, sets []*loader.Set) error {
	rules := w.loadRules()
	rules.Scheduled = true
	for {
		s.read = loader.Join(sets)
		refusal := w.store(ctx, s, rules, false)
		if !errors.As(refusal, new(*market.InputError)) {
			return refusal
		}
		stored, err := s.writer.Ledger(ctx)
		if err != nil {
			return err
		}
		refused, err := stored.Sift(ctx, s.inputs(), rules)
		if err != nil {
			return err
		}
		found := false
		for _, set := range sets {
			for _, path := range set.Paths {
				if why := refused[path]; why != nil {
					set.Fault, found = why, true
				}
			}
		}
		if !found {
			return refusal
		}
	}
}

// account tells the inbox and the log what became of each file.
func (w *Workspace) account(s *session, inbox *schedule.Inbox, sets []*loader.Set, unlisted []*market.InputError) {
	warnIf := func(news bool, why error) {
		if news {
			w.log.Warn().Msg("set aside " + prose.Printable(why.Error()))
		}
	}
	for _, fault := range unlisted {
		warnIf(inbox.Unlisted(fault.File, fault), fault)
	}
	loaded := 0
	for _, set := range sets {
		if set.Fault == nil {
			inbox.Loaded(set.Paths)
			loaded += len(set.Paths)
			continue
		}
		why := set.Fault
		if fault, ok := errors.AsType[*market.InputError](why); !ok || !set.Has(fault.File) {
			why = fmt.Errorf("%s: %w", set.Paths[0], why)
		}
		warnIf(inbox.SetAside(set.Paths, why), why)
	}
	if loaded > 0 {
		w.log.Info().Msgf("new or changed files: %d; changes written: %s", loaded, prose.Comma(s.loaded.Written))
		for _, effect := range s.loaded.Effects {
			w.log.Info().Msg(prose.Printable(effect.String()))
		}
	}
	if aside := len(inbox.Memory().SetAside); aside > 0 {
		w.log.Warn().Msgf("files set aside: %d; '%s' says why", aside, w.CommandLine("status"))
	}
}

// watched returns the files, folders and globs of the schedule.
func (w *Workspace) watched() []string { return resolved(w.dir, w.settings.Schedule.Inputs...) }
