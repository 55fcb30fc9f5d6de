package webtest_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/webtest"
)

// Other tests assert that a page has no errors and no requests, which means
// something only if both are in fact recorded.
func TestRecordsErrorsAndRequests(t *testing.T) {
	routes := http.NewServeMux()
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><img src="/missing.png"><input><p>before</p>
			<button onclick="document.querySelector('p').textContent = document.querySelector('input').value">go</button>
			<script>console.error("logged"); throw new Error("thrown")</script>`)
	})
	server := httptest.NewServer(routes)
	defer server.Close()

	page := webtest.New(t)
	page.Open(server.URL)
	page.Type("input", "after")
	page.Click("button")
	page.WaitFor(`document.querySelector("p").textContent != "before"`)

	require.Equal(t, "after", page.Text("p"))
	require.Equal(t, 3, webtest.Eval[int](page, "Promise.resolve(3)"))
	require.Contains(t, page.Requests(), server.URL+"/missing.png")
	for _, want := range []string{"logged", "thrown", "missing.png"} {
		require.Contains(t, strings.Join(page.Errors(), "\n"), want)
	}
}
