package ledger

import (
	"cmp"
	"context"
	"slices"

	"github.com/stakegraph/stakegraph/market"
)

// Sift finds the files that must be left out for [Ledger.Load] to accept the others, and returns the reason
// for each, by its path. A file's tables go together. Of two files that contradict each other, the earlier stays.
//
// One merge finds all the files that clash with what is stored, so the number of merges does not grow
// with the number of such files. It grows only with the number of files that dispute one and the same value.
func (l *Ledger) Sift(ctx context.Context, inputs []*market.Input, rules Rules) (map[string]error, error) {
	s := &sifter{rules: rules, refused: map[string]error{}}
	if err := s.screen(ctx, l, inputs); err != nil {
		return nil, err
	}
	for round := 0; ; round++ {
		var files [][]*market.Input
		for file := range runs(inputs, func(input *market.Input) string { return input.Source.Path }) {
			if s.refused[file[0].Source.Path] == nil {
				files = append(files, file)
			}
		}
		before := len(s.refused)
		accepted, found, err := l.try(ctx, slices.Concat(files...), rules, true)
		if err != nil || accepted != nil {
			return s.refused, err
		}
		if round == 0 { // as a rule, the rest are accepted together
			s.judge(files, found)
		} else if _, err := s.settle(ctx, l, files, found); err != nil || len(s.refused) == before {
			return s.refused, err
		}
	}
}

type sifter struct {
	rules   Rules
	refused map[string]error // by path
}

// screen makes the checks of [Change.check], which need no merge, for one source at a time.
func (s *sifter) screen(ctx context.Context, l *Ledger, inputs []*market.Input) error {
	c := l.newChange(s.rules)
	if err := c.admit(ctx, inputs); err != nil {
		return err
	}
	stored, err := l.readDirectory(ctx)
	if err != nil {
		return err
	}
	faults := map[string]error{} // by id, which a file's copies share
	fresh := slices.DeleteFunc(c.arrivals, func(a *arrival) bool { return !a.fresh })
	refuse := func(check func(*arrival) error) {
		fresh = slices.DeleteFunc(fresh, func(a *arrival) bool {
			faults[a.source.ID] = check(a)
			return faults[a.source.ID] != nil
		})
	}
	refuse(func(a *arrival) error { return cmp.Or(c.checkFuture(a), c.checkUndated([]*arrival{a})) })
	dated := map[market.Kind]*arrival{}
	for _, a := range fresh {
		if a.source.Last != market.Undated {
			dated[a.source.Kind] = a
		}
	}
	refuse(func(a *arrival) error { return c.checkUndated([]*arrival{cmp.Or(dated[a.source.Kind], a), a}) })
	ofKinds := func(kinds []market.Kind) []*arrival {
		return slices.DeleteFunc(slices.Clone(fresh), func(a *arrival) bool { return !slices.Contains(kinds, a.source.Kind) })
	}
	kinds := market.Kinds()
	for i, kind := range kinds {
		if checkOneMarket(stored, ofKinds(kinds[:i+1])) != nil {
			refuse(foreign(stored, ofKinds(kinds[:i]), kind))
		}
	}
	for _, input := range inputs {
		if err := faults[input.Source.ID]; err != nil {
			s.refused[input.Source.Path] = err
		}
	}
	return nil
}

// foreign returns a check that a source of one kind is of the same market as what is stored and the earlier kinds.
func foreign(stored *directory, earlier []*arrival, kind market.Kind) func(*arrival) error {
	verdicts := map[string]error{} // by market
	return func(a *arrival) error {
		if a.source.Kind != kind {
			return nil
		}
		ids := map[string]bool{}
		for _, stock := range a.input.Rows.Stocks {
			ids[stock.ID] = true
		}
		its := commonestMarket(ids)
		if _, known := verdicts[its]; !known {
			verdicts[its] = checkOneMarket(stored, append(earlier, a))
		}
		return verdicts[its]
	}
}

// judge refuses the files that a failed trial has shown to be at fault. Of the others, the doubtful ones may be.
func (s *sifter) judge(files [][]*market.Input, found *trial) (likely, doubtful [][]*market.Input) {
	for _, file := range files {
		certain, possible := found.against(file, false), found.against(file, true)
		if len(found.objections) == 0 {
			possible = found.failure
		}
		switch {
		case certain != nil || possible != nil && len(files) == 1:
			s.refused[file[0].Source.Path] = cmp.Or(certain, possible)
		case possible != nil:
			doubtful = append(doubtful, file)
		default:
			likely = append(likely, file)
		}
	}
	return likely, doubtful
}

// settle goes on from a failed trial, and returns the ledger with those of the files that it accepts.
// The doubtful files come last, so that they meet the others as stored ones. It takes half at a time,
// since one clash can hide the next.
func (s *sifter) settle(ctx context.Context, l *Ledger, files [][]*market.Input, found *trial) (*Ledger, error) {
	likely, doubtful := s.judge(files, found)
	for _, part := range [][][]*market.Input{likely[:len(likely)/2], likely[len(likely)/2:], doubtful[:len(doubtful)/2], doubtful[len(doubtful)/2:]} {
		if len(part) == 0 {
			continue
		}
		next, found, err := l.try(ctx, slices.Concat(part...), s.rules, false)
		if err == nil && next == nil {
			next, err = s.settle(ctx, l, part, found)
		}
		if err != nil {
			return nil, err
		}
		l = next
	}
	return l, nil
}
