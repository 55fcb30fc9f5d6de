package temporal

import (
	"errors"
	"strings"

	sdk "go.temporal.io/sdk/temporal"

	"github.com/stakegraph/stakegraph/market"
)

// Failure is an error of a worker, as it reaches the client.
type Failure struct {
	Message string
	// Kind is what [Host.KindOf] said of it.
	Kind string
}

func (f *Failure) Error() string { return f.Message }

// The kinds of failure that another attempt would not mend.
const (
	KindBadInput = "BadInput"
	KindBusy     = "Busy"
)

// forTemporal marks the errors that are not worth a retry.
func (a *activities) forTemporal(err error) error {
	if err == nil {
		return nil
	}
	kind := a.host.KindOf(err)
	return sdk.NewApplicationErrorWithOptions(err.Error(), kind, sdk.ApplicationErrorOptions{NonRetryable: kind == KindBadInput || kind == KindBusy})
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
