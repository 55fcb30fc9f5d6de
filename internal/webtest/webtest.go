// Package webtest drives a headless Chromium from Go tests, and records the
// errors that a page reports and the requests that it makes.
package webtest

import (
	"context"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/suite"
)

// patience bounds each step, so that a page that hangs fails its test by name.
const patience = 2 * time.Minute

// Page is one tab of a browser, which closes when the test ends.
// Its methods fail the test when they cannot do what they are asked.
type Page struct {
	recorder
	t   testing.TB
	tab context.Context // chromedp identifies a tab by its context
}

// New starts Chromium with a desktop-sized window. Without Chromium the test is
// skipped, unless CI is set, where a skip would hide a broken runner.
func New(t testing.TB) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium(t)),
		chromedp.NoSandbox, // containers have no user namespaces, and the pages are our own
		chromedp.Flag("hide-scrollbars", true),
		chromedp.WindowSize(1280, 900),
	)
	browser, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(closeBrowser)
	return newTab(browser, t)
}

// NewTab opens another tab of the same browser, which closes when t ends.
func (p *Page) NewTab(t testing.TB) *Page {
	t.Helper()
	return newTab(p.tab, t)
}

func newTab(browser context.Context, t testing.TB) *Page {
	t.Helper()
	page := &Page{t: t}
	page.addresses = map[network.RequestID]string{}
	tab, closeTab := chromedp.NewContext(browser, chromedp.WithListener(page.record))
	t.Cleanup(closeTab)
	page.tab = tab
	require.NoError(t, chromedp.Do(tab), "open a tab in Chromium")
	return page
}

func chromium(t testing.TB) string {
	t.Helper()
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	suite.Missing(t, "this test needs a browser: none of "+strings.Join(names, ", ")+" is on PATH")
	return ""
}

// Run performs one chromedp action and returns its value.
func Run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.tab, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	require.NoError(p.t, err, "page errors so far: %q", p.Errors())
	return value
}

// Eval returns the value of a JavaScript expression, awaiting it if it is a promise.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return Run(p, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Do performs chromedp actions in order.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	Run(p, chromedp.Steps(steps...))
}

// Open loads an address and waits for its load event.
func (p *Page) Open(address string) {
	p.t.Helper()
	p.Do(chromedp.Navigate(address))
}

// Paste goes to an address as the address bar does. It waits for no load event, since an
// address that differs only after the "#" has none, and a page that redirects may have none.
func (p *Page) Paste(address string) {
	p.t.Helper()
	call(p, page.Navigate, page.NavigateParams{URL: address})
}

// Resize sets the viewport, in CSS pixels.
func (p *Page) Resize(width, height int64) {
	p.t.Helper()
	p.Do(chromedp.EmulateViewport(width, height))
}

// WaitFor waits until a JavaScript expression is truthy.
func (p *Page) WaitFor(expression string) {
	p.t.Helper()
	p.Do(chromedp.Poll[chromedp.Void]("Boolean("+expression+")",
		chromedp.WithPollingInterval(50*time.Millisecond), chromedp.WithPollingTimeout(patience/2)))
}

// Click clicks the first element that matches a CSS selector, once it is visible.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Type presses keys in the first element that matches a CSS selector.
func (p *Page) Type(selector, keys string) {
	p.t.Helper()
	p.Do(chromedp.SendKeys(chromedp.CSS(selector), keys))
}

// Text returns the rendered text of the first element that matches a CSS selector.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return Run(p, chromedp.Text(chromedp.CSS(selector)))
}
