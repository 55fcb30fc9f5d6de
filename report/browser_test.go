package report

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/webtest"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// open shows an analysis, and at the test's end checks that the page raised no error and fetched nothing.
func open(t *testing.T, analysis *result.Analysis) *webtest.Page {
	t.Helper()
	path := filepath.Join(t.TempDir(), PageFile)
	require.NoError(t, WritePage(t.Context(), path, analysis))
	page := webtest.New(t)
	page.Open("file://" + filepath.ToSlash(path))
	page.WaitFor(`document.body.classList.contains("drawn")`)
	t.Cleanup(func() {
		require.Empty(t, page.Errors())
		require.Len(t, page.Requests(), 1, "only the page itself")
	})
	return page
}

func texts(page *webtest.Page, selector string) []string {
	return webtest.Eval[[]string](page, fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent)`, selector))
}

func TestSearchAndClick(t *testing.T) {
	names, page := hostileNames(), open(t, smallAnalysis())
	const choices = "#holders .choice span"
	require.Equal(t, []string{"1. " + names[2], "2. =1+1"}, texts(page, choices))

	page.Type("#holders input", "SCRIPT>")
	require.ElementsMatch(t, []string{"<script>", names[2]}, texts(page, choices))
	page.Do(chromedp.Evaluate[chromedp.Void](`document.querySelector("#holders input").select()`))
	page.Type("#holders input", "<script>"+kb.Enter)
	require.Equal(t, "<script>", page.Text("#holders .panel h3"), "the exact match comes first")
	require.Equal(t, []string{"1. " + names[2], "=1+1", names[3]}, texts(page, choices), "its community, then its links by evidence")
	require.Equal(t, []string{"holderCommunity7"}, texts(page, "#holders .panel .entries div"))

	// Following a link brings that node to the middle of the drawing, where a click must find it.
	page.Click("#holders .panel h4 + .choice")
	page.Click("#holders .panel .back")
	require.Empty(t, texts(page, "#holders .panel h3"))
	page.Click("#holders .stage canvas")
	require.Equal(t, "=1+1", page.Text("#holders .panel h3"))

	page.Type("#ownership input", "000004"+kb.Enter)
	require.Equal(t, "<script> Ltd", page.Text("#ownership .panel h3"), "a stock is found by its code")
	require.Contains(t, page.Text("#ownership .panel"), "Owners, by percent")
}

func TestOneCommunityOrSubsystemAlone(t *testing.T) {
	names, page := hostileNames(), open(t, smallAnalysis())
	const choices = "#holders .choice span"
	page.Click("#holders .choice:last-of-type")
	require.ElementsMatch(t, names[6:], texts(page, choices))

	page.Click("#holders .panel .back")
	page.Type("#holders select", kb.ArrowDown)
	require.Equal(t, []string{"2. =1+1"}, texts(page, choices))
	page.Click("#holders .choice")
	require.ElementsMatch(t, names[7:], texts(page, choices))
}

func TestEveryFigureIsDrawnAndNamesStayText(t *testing.T) {
	names, page := hostileNames(), open(t, smallAnalysis())
	require.Equal(t, []string{names[2] + " leads.", "Second."}, texts(page, "#findings li"))
	require.Equal(t, names, texts(page, "#holders-table td:first-child"))
	require.Equal(t, []string{names[3], names[2], "gaps"}, texts(page, "#holders-mixed .legend button"))
	require.Equal(t, []string{"<script>"}, texts(page, ".files code"), "without its folder")
	require.Len(t, texts(page, "#holders-mixed canvas, #holders-flat canvas, #holders-large-matrix canvas, #timeline canvas"), 4)
	require.Equal(t, []string{"1.00", "-0.50"}, texts(page, "#holders-small-matrix tr:nth-child(2) td[style]"))
	require.Len(t, texts(page, "#timeline path"), 2)
	require.Empty(t, texts(page, "#holders-empty"))

	// A tooltip is the one place where the chart library writes HTML.
	page.Do(chromedp.ScrollIntoView(chromedp.CSS("#holders-flat canvas")))
	at := webtest.Eval[[]float64](page, `(({x, y, width, height}) => [x + 0.55 * width, y + height / 2])(document.querySelector("#holders-flat canvas").getBoundingClientRect())`)
	page.Do(chromedp.MouseEvent("mouseMoved", at[0], at[1]))
	require.Equal(t, names[2], page.Text("#holders-flat .tip b"))

	require.Empty(t, texts(page, "img"))
	require.Len(t, texts(page, "script"), 2)

	page.Resize(360, 700)
	page.WaitFor(`document.documentElement.scrollWidth == 360`)
}

func TestAReportWithoutResultsNamesTheNextStep(t *testing.T) {
	page := open(t, &result.Analysis{Snapshot: &market.Snapshot{}})
	require.Contains(t, page.Text("#findings"), "stakegraph enrich")
}
