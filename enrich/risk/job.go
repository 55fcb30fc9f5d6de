// Package risk predicts defaults and yields from issuers' statements, their owners and their share prices.
// It holds the risk job, and what the commands compare, train, score and explain do.
//
// These guards keep the answer out of the features, each in one place:
//
//   - no label is a feature (isLabel);
//   - a statement counts from the day it was published (source.keepKnown);
//   - an issuer is on one side of a split, and so are a date (findLabelled) and a business group (labelled.joinGroups);
//   - holdings and prices are no later than the statement (source.byDate);
//   - of an issuer's group, only what was known by then is read (source.addRelatives);
//   - scaling and encoding see training rows only (trial.run);
//   - an issuer is scored and explained by a model that did not see it (scoring.eachFold).
package risk

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich/control"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/result"
)

const (
	// JobName is the name of the job, and of its results.
	JobName = "risk"

	methodVersion = 4
	modelArtifact = "model"

	// A small table gets more folds, so that each model learns from nearly all of it and the seed matters less.
	smallTable, smallTableFolds = 10_000, 10
)

// Job returns the job that gives each issuer its defaultRisk and riskDrivers.
func Job() job.Job {
	return job.Job{
		Name: JobName, Version: methodVersion, CurrentOnly: true, Timed: true,
		Needs: []market.Kind{market.KindIssuers}, Looks: job.AtHistory,
		Uses: append([]market.Kind{market.KindHoldings, market.KindPrices, market.KindDefaults}, control.Uses()...),
		Method: job.With(SettingsOf, func(ctx context.Context, in *job.Input, settings Settings) (*result.Result, error) {
			return run(ctx, &Input{in, settings})
		}),
	}
}

// Settings are those that the models read.
type Settings struct {
	Risk    config.Risk
	Ego     config.Ego
	Control config.Control
}

// SettingsOf picks the models' settings.
func SettingsOf(s *config.Settings) Settings { return Settings{s.Risk, s.Ego, s.Control} }

// Input is the job's input with its settings. Comparing, training and scoring take the same.
type Input struct {
	*job.Input
	Settings Settings
}

func run(ctx context.Context, in *Input) (*result.Result, error) {
	watch, from := job.StartStopwatch(), newSource(in)
	m, err := jobModel(ctx, from, watch)
	if err != nil {
		return nil, err
	}
	scores, err := m.score(ctx, from)
	if err != nil {
		return nil, err
	}
	saved, err := m.MarshalBinary()
	if err != nil {
		return nil, err
	}
	watch.Lap("score")
	return &result.Result{
		Tables:    []result.Table{m.stockTable(scores)},
		Summary:   m.summary(scores),
		Findings:  m.jobFindings(scores),
		Figures:   m.jobFigures(from.Input, scores),
		Artifacts: []result.Artifact{{Name: modelArtifact, Version: modelFormat, Data: saved}},
		Stages:    watch.Stages,
	}, nil
}

// JobModel returns the model that the job uses for an input: the stored one while
// the labelled rows and the settings are as they were, and otherwise a new one.
func JobModel(ctx context.Context, in *Input) (*Model, error) {
	return jobModel(ctx, newSource(in), job.StartStopwatch())
}

func jobModel(ctx context.Context, from *source, watch *job.Stopwatch) (*Model, error) {
	settings := from.Settings.Risk
	t, err := newTraining(ctx, from, Options{Models: []string{settings.Model}, Features: []string{settings.Features}})
	if err != nil {
		return nil, err
	}
	if !t.sample.Binary {
		return nil, lacking("the label %s is not 0 or 1, so it gives no default risk; predict it with `stakegraph risk train --target %[1]s`", t.target)
	}
	if t.maxRows = settings.MaxRows; len(t.rows) < smallTable {
		t.folds = smallTableFolds
	}
	digest := t.digest()
	watch.Lap("features")
	m, err := storedModel(from.Input)
	if err != nil || (m != nil && m.Digest == digest) {
		return m, err
	}
	if m, err = t.run(ctx); err != nil {
		return nil, err
	}
	m.Digest = digest
	watch.Lap("fit")
	return m, nil
}

// storedModel returns the model of the job's last result, or nil.
func storedModel(in *Input) (*Model, error) {
	if in.Previous == nil {
		return nil, nil
	}
	previous, err := in.Previous()
	if err != nil || previous == nil || previous.Artifact(modelArtifact) == nil {
		return nil, err
	}
	artifact := previous.Artifact(modelArtifact)
	if artifact.Version > modelFormat {
		return nil, market.BadInput("the stored risk model has format version %d, and this stakegraph reads up to %d: upgrade stakegraph", artifact.Version, modelFormat)
	}
	// A model that cannot be read costs only a refit.
	m, _ := LoadModel(artifact.Data)
	return m, nil
}

// digest identifies everything that the fitted model and its card depend on.
func (t *training) digest() string {
	hash := xxh3.New()
	table := t.table(t.available())
	_, _ = fmt.Fprintf(hash, "%d %d %d %d %q %v %q %t %q %q %q %d %v %d %d", methodVersion, t.from.Seed, t.maxRows, t.from.hops,
		t.learners[0].Name(), t.sets, t.target, t.sample.Times == nil, t.notes, t.issuers, table.Schema(), t.sample.Groups, t.yardsticks, t.sample.Gap, t.from.Settings.Risk.Horizon)
	var buffer []byte
	for _, date := range lists.Pick(t.from.Issuers.Dates, t.rows) {
		buffer = binary.LittleEndian.AppendUint32(buffer, uint32(date))
	}
	for _, column := range append(table, models.Numeric(t.target, t.sample.Truth)) {
		for _, value := range column.Values {
			if math.IsNaN(value) {
				value = math.NaN() // one bit pattern, wherever the gap came from
			}
			buffer = binary.LittleEndian.AppendUint64(buffer, math.Float64bits(value))
		}
		_, _ = hash.Write(buffer)
		buffer = buffer[:0]
	}
	return fmt.Sprintf("%x", hash.Sum128().Bytes())
}
