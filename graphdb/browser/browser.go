// Package browser sets Neo4j Browser up for a stakegraph database: a style
// sheet, the saved queries as favourites, a guide and the login.
package browser

import (
	"bytes"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"html/template"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/graphdb/local"
)

var (
	//go:embed style.json
	style json.RawMessage
	//go:embed guide.html
	guide string
	// The first release installed its saved queries with no digest, so these are theirs.
	//go:embed unmarked.txt
	unmarked string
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
	Login    login           `json:"login"`
	Style    json.RawMessage `json:"style"`
	Queries  []string        `json:"queries"`
	Unmarked []string        `json:"unmarked"`
}

type login struct {
	Host     string `json:"host"`
	Username string `json:"username"`
	Password string `json:"password"`
}

// Install makes a new Entry to the local server's Browser, which sets Browser up and then opens it.
func Install(server local.Server) (Entry, error) {
	address, err := url.Parse(server.BrowserURL)
	if err != nil {
		return Entry{}, err
	}
	bolt, err := url.Parse(address.Query().Get("dbms"))
	if err != nil {
		return Entry{}, err
	}
	setup := session{Login: login{"bolt://" + bolt.Host, server.Username, server.Password}, Style: style, Unmarked: strings.Fields(unmarked)}
	for _, query := range cypher.Library() {
		setup.Queries = append(setup.Queries, query.Text)
	}
	sessionJSON, err := json.Marshal(setup)
	if err != nil {
		return Entry{}, err
	}
	token, dir := rand.Text(), filepath.Join(server.BrowserDir, folder)
	if err := errors.Join(Prepare(server), expireSessions(dir)); err != nil {
		return Entry{}, err
	}
	entry := Entry{
		URL: fmt.Sprintf("http://%s/browser/%s/index.html#%s", address.Host, folder, token),
		// Not in dir, where anybody could ask the server for it by name.
		Launcher: filepath.Join(filepath.Dir(server.PasswordFile), "browse.html"),
	}
	launcher := fmt.Appendf(nil, `<!doctype html><meta http-equiv="refresh" content="0; url=%s">`, html.EscapeString(entry.URL))
	return entry, errors.Join(
		os.WriteFile(filepath.Join(dir, token+".json"), sessionJSON, 0o600),
		os.WriteFile(entry.Launcher, launcher, 0o600),
	)
}

func expireSessions(dir string) error {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".json" {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, file.Name())))
		}
	}
	return err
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
