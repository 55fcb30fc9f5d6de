package temporal

import (
	"errors"
	"strings"
	"time"

	sdk "go.temporal.io/sdk/temporal"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/market"
)

// An error reaches the client through Temporal as a message and the name of a kind.
const (
	kindBadInput   = "BadInput"
	kindBusy       = "Busy"
	kindNoDatabase = "NoDatabase"
)

// ErrNoInputs is how a worker hands a schedule's files on to another. A user sees it once all have.
var ErrNoInputs = errors.New("no worker that was tried has the schedule's inputs")

// forTemporal names the kind of a worker's error, and marks those that another attempt would not mend.
func forTemporal(err error) error {
	var kind string
	switch _, badInput := errors.AsType[*market.InputError](err); {
	case err == nil:
		return nil
	case errors.Is(err, ErrNoInputs): // waiting longer each time would not help, and the worker has logged it
		return sdk.NewApplicationErrorWithOptions(err.Error(), "", sdk.ApplicationErrorOptions{NextRetryDelay: time.Second, Category: sdk.ApplicationErrorCategoryBenign})
	case errors.Is(err, graphdb.ErrBusy):
		kind = kindBusy
	case errors.Is(err, graphdb.ErrUnavailable):
		kind = kindNoDatabase
	case badInput:
		kind = kindBadInput
	}
	return sdk.NewApplicationErrorWithOptions(err.Error(), kind, sdk.ApplicationErrorOptions{NonRetryable: kind == kindBadInput || kind == kindBusy})
}

// workerError is a worker's error as the client gets it. It wraps what the same failure would in a local run.
type workerError struct{ message, kind string }

func (e workerError) Error() string { return e.message }

func (e workerError) Unwrap() error {
	switch e.kind {
	case kindBusy:
		return graphdb.ErrBusy
	case kindNoDatabase:
		return graphdb.ErrUnavailable
	case kindBadInput:
		return &market.InputError{Message: e.message}
	}
	return nil
}

func kindOf(err error) string {
	if failure, ok := errors.AsType[*sdk.ApplicationError](err); ok {
		return failure.Type()
	}
	return ""
}

// messageOf leaves out Temporal's account of which activity and worker it was.
func messageOf(err error) string {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var messages []string
		for _, part := range joined.Unwrap() {
			messages = append(messages, messageOf(part))
		}
		return strings.Join(messages, "\n")
	}
	if failure, ok := errors.AsType[*sdk.ApplicationError](err); ok {
		return failure.Message()
	}
	return err.Error()
}

func errOtherSettings() error {
	return market.BadInput("a worker has other settings or another version of stakegraph; give every machine the same stakegraph.yaml, and restart the workers")
}
