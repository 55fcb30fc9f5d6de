// Package browser sets Neo4j Browser up for a stakegraph database: a style
// sheet, the saved queries as favourites, a guide and the login.
package browser

import (
	"bytes"
	"crypto/rand"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"html/template"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/graphdb/local"
)

var (
	//go:embed assets
	assets embed.FS
	//go:embed style.json
	style json.RawMessage
	//go:embed guide.html
	guide string
)

// Entry is a way into Browser that needs no password.
type Entry struct {
	// URL holds a random token, which is good until the next Install.
	URL string
	// Launcher is a private file that leads to URL. Opening it keeps the token out of the process list.
	Launcher string
}

// session is what the page at an Entry's URL puts into Browser's storage.
type session struct {
	Host       string            `json:"host"`
	Username   string            `json:"username"`
	Password   string            `json:"password"`
	Style      json.RawMessage   `json:"style"`
	Favourites map[string]string `json:"favourites"`
}

// Install puts a page beside the local server's Browser that sets Browser up and then opens it.
func Install(server local.Server) (Entry, error) {
	address, err := url.Parse(server.BrowserURL)
	if err != nil {
		return Entry{}, err
	}
	bolt, err := url.Parse(address.Query().Get("dbms"))
	if err != nil {
		return Entry{}, err
	}
	login := session{Host: "bolt://" + bolt.Host, Username: server.Username, Password: server.Password, Style: style, Favourites: map[string]string{}}
	for _, query := range cypher.Library() {
		login.Favourites[query.Name] = query.Text
	}
	sessionJSON, err := json.Marshal(login)
	if err != nil {
		return Entry{}, err
	}
	guideHTML, err := renderGuide()
	if err != nil {
		return Entry{}, err
	}

	token, dir := rand.Text(), filepath.Join(server.BrowserDir, "stakegraph")
	entry := Entry{
		URL: fmt.Sprintf("http://%s/browser/stakegraph/index.html#%s", address.Host, token),
		// Not in dir, where anybody could ask the server for it by name.
		Launcher: filepath.Join(filepath.Dir(server.PasswordFile), "browse.html"),
	}
	launcher := fmt.Appendf(nil, `<!doctype html><meta http-equiv="refresh" content="0; url=%s">`, html.EscapeString(entry.URL))
	pages, _ := fs.Sub(assets, "assets")
	return entry, errors.Join(
		os.RemoveAll(dir),
		os.CopyFS(dir, pages),
		os.WriteFile(filepath.Join(dir, "guide.html"), guideHTML, 0o600),
		os.WriteFile(filepath.Join(dir, token+".json"), sessionJSON, 0o600),
		os.WriteFile(entry.Launcher, launcher, 0o600),
	)
}

func renderGuide() ([]byte, error) {
	tour := func() []string {
		return []string{"control-chain", "communities", "community-graph", "movers", "riskiest"}
	}
	page, err := template.New("guide").Funcs(template.FuncMap{"tour": tour}).Parse(guide)
	if err != nil {
		return nil, err
	}
	queries := map[string]cypher.Saved{}
	for _, query := range cypher.Library() {
		queries[query.Name] = query
	}
	var text bytes.Buffer
	err = page.Execute(&text, queries)
	return text.Bytes(), err
}
