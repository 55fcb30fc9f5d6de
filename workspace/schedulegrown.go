package workspace

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/ledger"
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/workspace/schedule"
)

// beginnings has, for each set that has grown since it was loaded, the ids of the sources that were made of it then.
// Nothing tells a file whose writer has paused from a whole one, and its last line may have been cut anywhere.
// So the longer file takes the place of those sources, where any other new version would be added to them.
type beginnings map[*loader.Set][]string

func findBeginnings(ctx context.Context, stored *ledger.Ledger, inbox *schedule.Inbox, sets []*loader.Set) (beginnings, error) {
	found := beginnings{}
	var sources []market.Source
	for _, set := range sets {
		if set.Fault != nil {
			continue
		}
		digests := inbox.Beginnings(set.Paths)
		if digests == nil {
			continue
		}
		if sources == nil {
			var err error
			if sources, err = stored.Sources(ctx); err != nil {
				return nil, err
			}
		}
		for _, input := range loader.Join([]*loader.Set{set}).Inputs {
			for _, source := range sources {
				if begins(source, input.Source, digests) {
					found[set] = append(found[set], source.ID)
				}
			}
		}
	}
	return found, nil
}

// begins reports whether a source was made of the beginnings, whose digests are given, of another's files.
func begins(part, whole market.Source, digests []string) bool {
	if part.File != whole.File || part.ID == whole.ID {
		return false
	}
	var was, now struct {
		AsOf market.Date       `json:"asOf"` // the same undated rows at another date are other data
		With map[string]string `json:"with"` // the digests of the other files of its set
	}
	if json.Unmarshal([]byte(part.Read), &was) != nil || json.Unmarshal([]byte(whole.Read), &now) != nil || was.AsOf != now.AsOf {
		return false
	}
	madeOf := slices.AppendSeq([]string{part.Digest}, maps.Values(was.With))
	return !slices.ContainsFunc(madeOf, func(digest string) bool { return !slices.Contains(digests, digest) })
}

// ids lists the sources of the sets that pass a test.
func (b beginnings) ids(test func(*loader.Set) bool) (ids []string) {
	for set, sources := range b {
		if test(set) {
			ids = append(ids, sources...)
		}
	}
	return ids
}

// inTheWay lists the sources without which, and only without which, the ledger accepts their longer files.
func (b beginnings) inTheWay(ctx context.Context, stored *ledger.Ledger, inputs []*market.Input, rules ledger.Rules) ([]string, error) {
	if len(b) == 0 {
		return nil, nil
	}
	refused, err := stored.Sift(ctx, inputs, rules)
	suspects := b.ids(func(set *loader.Set) bool { return refusalOf(set, refused) != nil })
	if err != nil || suspects == nil {
		return nil, err
	}
	without, err := stored.Unload(ctx, suspects, false, rules)
	if err != nil {
		return nil, err
	}
	still, err := without.Ledger.Sift(ctx, inputs, rules)
	return b.ids(func(set *loader.Set) bool { return refusalOf(set, refused) != nil && refusalOf(set, still) == nil }), err
}

// storeOverBeginnings is [Workspace.storeAccepted], and unloads the beginnings of the sets that are accepted. Those go last
// where they can, so that a file which grows daily is never missing from the graph. One whose longer file is refused stays.
func (w *Workspace) storeOverBeginnings(ctx context.Context, s *session, inbox *schedule.Inbox, sets []*loader.Set) error {
	rules := w.loadRules()
	rules.Scheduled = true
	stored, err := s.writer.Ledger(ctx)
	if err != nil {
		return err
	}
	begun, err := findBeginnings(ctx, stored, inbox, sets)
	if err != nil {
		return err
	}
	first, err := begun.inTheWay(ctx, stored, loader.Join(sets).Inputs, rules)
	if err == nil {
		err = w.unloadBeginnings(ctx, s, first, rules)
	}
	if err == nil {
		err = w.storeAccepted(ctx, s, sets, rules)
	}
	if err != nil {
		return err
	}
	last := begun.ids(func(set *loader.Set) bool { return set.Fault == nil })
	return w.unloadBeginnings(ctx, s, slices.DeleteFunc(last, func(id string) bool { return slices.Contains(first, id) }), rules)
}

func (w *Workspace) unloadBeginnings(ctx context.Context, s *session, ids []string, rules ledger.Rules) error {
	if len(ids) == 0 {
		return nil
	}
	done, err := s.writer.Unload(ctx, ids, false, rules)
	if err != nil {
		return err
	}
	for _, source := range done.Unloaded() {
		w.log.Info().Msg(prose.Printable(source.File) + " has grown, and takes the place of what was loaded of it")
	}
	return withdrawOrphans(ctx, s.writer)
}
