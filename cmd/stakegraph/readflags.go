package main

import (
	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
)

// addReadFlags adds the flags that settle how files are read.
func addReadFlags(*app, *cobra.Command) {}

func (a *app) readOptions(asOf market.Date) loader.Options {
	return loader.Options{AsOf: asOf, Progress: func(done, total int64) { a.progress.show("reading", int(done), int(total)) }}
}
