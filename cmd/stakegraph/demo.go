package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/enrich"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/synth"
)

const demoFolder = "stakegraph-demo"

func demoCommand(a *app) *cobra.Command {
	from := source{command: "demo"}
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run everything on a generated market",
		Long: "Run everything on a generated market of 2,000 stocks, in the folder " + demoFolder + ".\n\n" +
			"It has a database of its own, and never writes to a configured one.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			a.dir, a.settings.Neo4j.URI, a.settings.Engine = filepath.Join(a.dir, demoFolder), "", config.EngineLocal
			inputs, out := filepath.Join(a.dir, "inputs"), filepath.Join(a.dir, config.DefaultOut)
			a.progress.show("generating a market", 0, 0)
			if err := synth.Generate(synth.Defaults()).Write(inputs); err != nil {
				return err
			}
			from.files = []string{inputs}
			done, err := a.run(command.Context(), from, enrich.Request{}, out)
			var missing string
			if errors.Is(err, graphdb.ErrUnavailable) {
				missing, _, _ = strings.Cut(err.Error(), ". "+waysForward)
				a.log.Warn().Msg("carrying on without a database: " + missing)
				from.noDB = true
				done, err = a.run(command.Context(), from, enrich.Request{}, out)
			}
			if err != nil {
				return err
			}
			if err := a.printRun(done); err != nil || a.json {
				return err
			}
			a.printNextSteps(done, missing)
			return nil
		},
	}
	command.Flags().BoolVar(&from.noDB, "no-db", false, "do without a database")
	return command
}

func (a *app) printNextSteps(done *finishedRun, missing string) {
	if missing != "" {
		a.printf("\nThis ran without a database, so there is nothing to query (%s).\n", missing)
	}
	a.printf("\nTo try next:\n")
	if done.writer == nil {
		a.printf("  stakegraph run --no-db YOUR-FILES\n")
		return
	}
	if os.Getenv("NEO4J_URI") != "" {
		a.printf("  (unset NEO4J_URI first, or these go to that server)\n")
	}
	for _, next := range []string{"browse", "query --list", "query riskiest", "diff 2024-09-30 2024-12-31", "risk compare", "db stop"} {
		a.printf("  %s\n", a.commandLine(next))
	}
	a.printf("  stakegraph run YOUR-FILES\n")
}
