package workspace

import (
	"context"
	"net"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/stakegraph/stakegraph/graphdb/browser"
	"github.com/stakegraph/stakegraph/market"
)

// Browser is a way into Neo4j Browser.
type Browser struct {
	// URL, for the workspace's own server, logs in whoever opens it, until the next [Workspace.Browse].
	URL string `json:"url"`
	// Launcher, for the workspace's own server, is a private file that leads to URL. Opening it
	// keeps the login out of the process list.
	Launcher string `json:"-"`
	// Files, for any other server, hold the saved queries and the style, for the user to drop on the page.
	Files *browser.Files `json:"files,omitempty"`
}

// Browse sets Neo4j Browser up with the saved queries, as far as the server allows.
func (w *Workspace) Browse(ctx context.Context) (Browser, error) {
	if !w.usesOwnServer() {
		address, err := remoteBrowserURL(w.settings.Neo4j.URI, w.settings.Neo4j.Username, w.settings.Neo4j.Database)
		if err != nil {
			return Browser{}, err
		}
		files, err := browser.Export(filepath.Join(w.stateDir(), "browser"))
		return Browser{URL: address, Files: &files}, err
	}
	server, err := w.startLocal(ctx)
	if err != nil {
		return Browser{}, err
	}
	entry, err := browser.Install(server)
	return Browser{URL: entry.URL, Launcher: entry.Launcher}, err
}

// remoteBrowserURL leaves out any password that the URI has.
func remoteBrowserURL(uri, username, database string) (string, error) {
	bolt, err := url.Parse(uri)
	if err != nil || bolt.Hostname() == "" {
		return "", market.BadInput("the Neo4j URI cannot be used; it looks like neo4j://host:7687, or neo4j+s://host for TLS")
	}
	scheme, port := "http", "7474"
	if strings.Contains(bolt.Scheme, "+s") {
		scheme, port = "https", "7473"
	}
	query := url.Values{"dbms": {(&url.URL{Scheme: bolt.Scheme, User: url.User(username), Host: bolt.Host}).String()}}
	if database != "" {
		query.Set("db", database)
	}
	return (&url.URL{Scheme: scheme, Host: net.JoinHostPort(bolt.Hostname(), port), Path: "/browser/", RawQuery: query.Encode()}).String(), nil
}
