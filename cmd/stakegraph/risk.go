package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/enrich/job"
	"github.com/stakegraph/stakegraph/enrich/risk"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/models/catalog"
	"github.com/stakegraph/stakegraph/result"
)

func riskCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "risk",
		Short: "Compare, train, score with and explain the default-risk models",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(riskCompareCommand(a), riskTrainCommand(a), riskScoreCommand(a), riskExplainCommand(a))
	return command
}

// riskData says which statements a risk command works on.
type riskData struct {
	source
	exclude []string
}

func addRiskDataFlags(a *app, command *cobra.Command, data *riskData) {
	command.Flags().BoolVar(&data.noDB, "no-db", false, "use no database, which giving files implies")
	command.Flags().Var(dateFlag{&data.asOf}, "as-of", "use no data after this date, which undated rows take too")
	addReadFlags(a, command)
}

// addFittingFlags adds the flags that say what to try.
func addFittingFlags(a *app, command *cobra.Command, data *riskData, options *risk.Options) {
	flags := command.Flags()
	flags.StringSliceVar(&options.Models, "models", nil, "the `MODELS` to try: "+strings.Join(catalog.Names(), ", ")+", or all")
	flags.StringSliceVar(&options.Features, "features", nil, "the feature `SETS` to try: fin, str, dis, unions such as fin+str, or all")
	flags.StringSliceVar(&options.Targets, "target", nil, "the label `COLUMN` to predict")
	flags.StringSliceVar(&data.exclude, "exclude", nil, "keep these `COLUMNS` out of the features, beside those in risk.exclude")
	flags.IntVar(&options.Folds, "folds", 0, "cross-validate over all rows in `N` folds")
	_ = command.RegisterFlagCompletionFunc("models", cobra.FixedCompletions(append(catalog.Names(), "all"), cobra.ShellCompDirectiveNoFileComp))
	options.Progress = func(done, total int) { a.progress.show("fitting", done, total) }
	addRiskDataFlags(a, command, data)
}

// riskInput gathers the statements and holdings. It holds no lease, so a long fit
// keeps no other run waiting. The input has the job's last result if that is wanted.
func (a *app) riskInput(ctx context.Context, data *riskData, files []string, previous bool) (in *job.Input, err error) {
	a.settings.Risk.Exclude = slices.Concat(a.settings.Risk.Exclude, data.exclude)
	gather := func(runner *enrich.Runner) (err error) {
		if in, err = runner.InputOf(ctx, risk.Job(), data.asOf); err != nil || !previous {
			return err
		}
		last, err := in.Previous()
		in.Previous = func() (*result.Result, error) { return last, nil }
		return err
	}
	data.files = files
	err = a.withData(ctx, &data.source, gather)
	return in, err
}

// trainedModelPath is where train saves, and where score and explain look first.
func (a *app) trainedModelPath() string { return filepath.Join(a.workspace(), "risk.model") }

// riskModel returns the model in a file, or else the workspace's trained one, or
// else the job's, with the input to use it on and a sentence that says which.
func (a *app) riskModel(ctx context.Context, path string, data *riskData, files []string) (m *risk.Model, in *job.Input, origin string, err error) {
	if _, err := os.Stat(a.trainedModelPath()); path == "" && !errors.Is(err, fs.ErrNotExist) {
		path = a.trainedModelPath()
	}
	if path != "" {
		if m, err = readModel(path); err != nil {
			return nil, nil, "", err
		}
	}
	if in, err = a.riskInput(ctx, data, files, path == ""); err != nil {
		return nil, nil, "", err
	}
	if path != "" {
		if data.asOf != market.Undated && m.Through > data.asOf {
			return nil, nil, "", market.BadInput("%s learned from statements up to %s, which is after --as-of; train it with the same --as-of", path, m.Through)
		}
		return m, in, fmt.Sprintf("%s It was read from %s.", m.Describe(), path), nil
	}
	a.progress.show("fitting", 0, 0)
	if m, err = risk.JobModel(ctx, in); err != nil {
		return nil, nil, "", err
	}
	return m, in, m.Describe() + " It is the risk job's.", nil
}

func readModel(path string) (*risk.Model, error) {
	saved, err := os.ReadFile(path)
	if err != nil {
		return nil, market.BadInput("cannot read the model: %v; --model takes a file that 'stakegraph risk train' saved", err)
	}
	m, err := risk.LoadModel(saved)
	if err != nil {
		return nil, &market.InputError{File: path, Message: err.Error()}
	}
	return m, nil
}

func addModelFlag(command *cobra.Command, path *string) {
	command.Flags().StringVar(path, "model", "", "use the model saved in `FILE` (default: the last one trained in the workspace, or else the risk job's)")
}
