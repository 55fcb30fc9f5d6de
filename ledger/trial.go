package ledger

import (
	"context"
	"errors"
	"maps"

	"github.com/stakegraph/stakegraph/market"
)

// trial is a load that goes on after a refusal, and so finds many in one merge.
type trial struct {
	// whole says that it has all the files. Only then can an omission be told, since another file may have the row.
	whole      bool
	objections map[objection]error
	failure    error // a refusal of the files together, which blames none
}

// objection is a source's first clash with a row that is stored or its own, or its first with another arrival.
type objection struct {
	source   string
	doubtful bool // it is with another arrival, which may be the one at fault
}

// try returns the ledger with the inputs in it, or nil if the trial has found a reason against them.
func (l *Ledger) try(ctx context.Context, inputs []*market.Input, rules Rules, whole bool) (*Ledger, *trial, error) {
	c := l.newChange(rules)
	c.trial = &trial{whole: whole, objections: map[objection]error{}}
	err := c.admit(ctx, inputs)
	if err == nil {
		err = c.apply(ctx)
	}
	if errors.As(err, new(*market.InputError)) {
		c.trial.failure, err = err, nil
	}
	if err != nil || c.trial.failure != nil || len(c.trial.objections) > 0 {
		return nil, c.trial, err
	}
	return c.Ledger, c.trial, nil
}

// blank returns a trial for one merge, whose objections count only if that merge is kept. Without a trial it returns nil.
func (t *trial) blank() *trial {
	if t == nil {
		return nil
	}
	return &trial{whole: t.whole, objections: map[objection]error{}}
}

func (t *trial) absorb(kept *trial) {
	if t != nil {
		maps.Copy(t.objections, kept.objections)
	}
}

// against returns an objection to any of a file's tables.
func (t *trial) against(file []*market.Input, doubtful bool) error {
	for _, input := range file {
		if err := t.objections[objection{input.Source.ID, doubtful}]; err != nil {
			return err
		}
	}
	return nil
}

func (m *merger) objectionTo(source, other *record) objection {
	return objection{source.ID, other != source && m.arrivals[other] != nil}
}

// mayRefuse reports whether a clash of two sources would still be news.
func (m *merger) mayRefuse(source, other *record) bool {
	return m.refusal == nil && (m.trial == nil || m.trial.objections[m.objectionTo(source, other)] == nil)
}

func (m *merger) object(source, other *record, why error) {
	if m.trial == nil {
		m.refusal = why
	} else {
		m.trial.objections[m.objectionTo(source, other)] = why
	}
}
