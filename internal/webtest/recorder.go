package webtest

import (
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
)

// recorder keeps what a tab reports. Events arrive on the browser's goroutine.
type recorder struct {
	mu        sync.Mutex
	errors    []string
	requests  []string
	addresses map[network.RequestID]string
	blocked   []string
}

// Errors returns the console errors, uncaught exceptions and failed loads so far.
func (r *recorder) Errors() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.errors)
}

// Requests returns the address of every request and WebSocket so far, the
// page's own included. Addresses that name no resource (data: and blob:) are left out.
func (r *recorder) Requests() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.requests), func(address string) bool {
		return strings.HasPrefix(address, "data:") || strings.HasPrefix(address, "blob:")
	})
}

// Blocked returns the requests that the page's content security policy stopped before they were sent.
func (r *recorder) Blocked() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.blocked)
}

func (r *recorder) record(event any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		r.requests, r.addresses[event.RequestID] = append(r.requests, event.Request.URL), event.Request.URL
	case *network.EventLoadingFailed:
		if event.BlockedReason == network.BlockedReasonCsp {
			r.blocked = append(r.blocked, r.addresses[event.RequestID])
		}
	case *network.EventWebSocketCreated:
		r.requests = append(r.requests, event.URL)
	case *runtime.EventExceptionThrown:
		r.errors = append(r.errors, event.ExceptionDetails.Text+" "+describe(event.ExceptionDetails.Exception))
	case *runtime.EventConsoleAPICalled:
		if event.Type == runtime.ConsoleAPICalledTypeError {
			r.errors = append(r.errors, describe(event.Args...))
		}
	case *log.EventEntryAdded:
		if event.Entry.Level == log.EntryLevelError {
			r.errors = append(r.errors, event.Entry.Text+" "+event.Entry.URL)
		}
	}
}

func describe(values ...*runtime.RemoteObject) string {
	var words []string
	for _, value := range values {
		switch {
		case value == nil:
		case value.Description != "":
			words = append(words, value.Description)
		default:
			words = append(words, string(value.Value))
		}
	}
	return strings.Join(words, " ")
}
