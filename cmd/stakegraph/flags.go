package main

import (
	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/market"
)

// dateFlag is a flag that takes YYYY-MM-DD.
type dateFlag struct{ *market.Date }

func (d dateFlag) Set(text string) error { return d.UnmarshalText([]byte(text)) }

func (dateFlag) Type() string { return "DATE" }

// addRequestFlags adds the flags that choose dates and what counts as stale.
func addRequestFlags(command *cobra.Command, allDates, force *bool) {
	command.Flags().BoolVar(allDates, "all-dates", false, "also every past quarter end of holdings and month end of prices")
	command.Flags().BoolVar(force, "force", false, "redo what is up to date too, which mends edits made by hand")
}

func addEngineFlag(a *app, command *cobra.Command) {
	command.Flags().Func("engine", "compute here, or on workers: `local|temporal`", a.setter("engine"))
	_ = command.RegisterFlagCompletionFunc("engine", cobra.FixedCompletions([]string{config.EngineLocal, config.EngineTemporal}, cobra.ShellCompDirectiveNoFileComp))
}

// addLoadFlags adds the flags that say how new rows meet stored ones. They stand for settings.
func addLoadFlags(a *app, command *cobra.Command) {
	command.Flags().Func("mode", "for files that omit or contradict stored rows: `merge|replace`", a.setter("load.mode"))
	command.Flags().BoolFunc("accept-small", "make a snapshot current even if it has under half the stocks of the one before", a.setter("load.accept_small"))
	_ = command.RegisterFlagCompletionFunc("mode", cobra.FixedCompletions([]string{"merge", "replace"}, cobra.ShellCompDirectiveNoFileComp))
}

// setter returns the function of a flag that is short for --set key=VALUE.
func (a *app) setter(key string) func(string) error {
	return func(value string) error {
		a.pairs = append(a.pairs, key+"="+value)
		return nil
	}
}

// filesHelp ends the help of the commands that can work on files alone.
const filesHelp = "\n\nIt works on what is loaded. Given files, it works on those alone, with no database."
