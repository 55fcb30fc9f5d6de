package main

import (
	"context"
	"net"
	"net/url"
	"path/filepath"
	"strings"

	desktop "github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/graphdb/browser"
	"github.com/stakegraph/stakegraph/market"
)

// browsing is what browse prints. Files are only for a server that is not the workspace's own.
type browsing struct {
	URL   string         `json:"url"`
	Files *browser.Files `json:"files,omitempty"`
}

func browseCommand(a *app) *cobra.Command {
	var noOpen bool
	command := &cobra.Command{
		Use:   "browse",
		Short: "Open Neo4j Browser, logged in, with the saved queries and a guide",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			prepare := a.browseLocal
			if a.settings.Neo4j.URI != "" {
				prepare = a.browseRemote
			}
			open, err := prepare(command.Context())
			if err != nil || noOpen || a.json {
				return err
			}
			desktop.Stdout, desktop.Stderr = nil, nil
			if err := open(); err != nil {
				a.log.Warn().Msg("could not open a web browser; open that address yourself")
			}
			return nil
		},
	}
	command.Flags().BoolVar(&noOpen, "no-open", false, "only print the address")
	return command
}

func (a *app) browseLocal(ctx context.Context) (open func() error, err error) {
	server, err := a.startLocal(ctx)
	if err != nil {
		return nil, err
	}
	entry, err := browser.Install(server)
	if err != nil {
		return nil, err
	}
	return func() error { return desktop.OpenFile(entry.Launcher) }, a.printResult(browsing{URL: entry.URL}, func() {
		a.printf("%s\nThat address opens Neo4j Browser logged in, until the next 'browse'. Keep it to yourself.\n", entry.URL)
	})
}

func (a *app) browseRemote(context.Context) (open func() error, err error) {
	address, err := remoteBrowserURL(a.settings.Neo4j.URI, a.settings.Neo4j.Username, a.settings.Neo4j.Database)
	if err != nil {
		return nil, err
	}
	files, err := browser.Export(filepath.Join(a.workspace(), "browser"))
	if err != nil {
		return nil, err
	}
	return func() error { return desktop.OpenURL(address) }, a.printResult(browsing{address, &files}, func() {
		a.printf("%s\nThat is where Neo4j usually serves Browser. Log in, then drop these on the page, for the saved queries and the style:\n  %s\n  %s\n",
			address, files.Favourites, files.Style)
	})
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
