// Command stakegraph loads shareholder, price and financial exports into Neo4j, and finds who invests
// together, which stocks move together and which issuers may default.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/stakegraph/stakegraph/enrich/temporal"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/market"
)

// Exit codes, which scripts rely on.
const (
	exitFailure     = 1
	exitBadInput    = 2
	exitNoDatabase  = 3
	exitBusy        = 4
	exitInterrupted = 130
)

// version is set by release builds.
var version string

func main() {
	ballast := tuneHeap()
	code := execute(os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(code)
}

func execute(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills

	a := &app{stdout: os.Stdout, stderr: os.Stderr}
	root := rootCommand(a)
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	a.progress.clear()
	if err == nil {
		return 0
	}
	code := exitCode(err)
	if !a.parsed {
		code, err = exitBadInput, fmt.Errorf("%w\nSee '%s --help'", err, command.CommandPath())
	} else if ctx.Err() != nil {
		code, err = exitInterrupted, errors.New("interrupted; the next run finishes whatever was begun")
	}
	fmt.Fprintln(a.stderr, "stakegraph:", printable(err.Error()))
	return code
}

func exitCode(err error) int {
	if failure, ok := errors.AsType[*temporal.Failure](err); ok {
		for code, kind := range failureKinds() {
			if kind == failure.Kind {
				return code
			}
		}
	}
	_, badInput := errors.AsType[*market.InputError](err)
	switch {
	case errors.Is(err, graphdb.ErrBusy):
		return exitBusy
	case errors.Is(err, graphdb.ErrUnavailable):
		return exitNoDatabase
	case badInput:
		return exitBadInput
	}
	return exitFailure
}

// failureKinds names the exit codes, so that a worker's failure keeps its own on the way through Temporal.
func failureKinds() map[int]string {
	return map[int]string{exitBadInput: temporal.KindBadInput, exitBusy: temporal.KindBusy, exitNoDatabase: "NoDatabase"}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && info.Main.Version != "(devel)" {
		return info.Main.Version
	} else if version == "" {
		return "development"
	}
	return version
}
