package main

import (
	desktop "github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/workspace"
)

func browseCommand(a *app) *cobra.Command {
	var noOpen bool
	command := &cobra.Command{
		Use:   "browse",
		Short: "Open Neo4j Browser, logged in, with the saved queries and a guide",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			browser, err := a.workspace.Browse(command.Context())
			if err == nil {
				err = a.printResult(browser, func() { a.printBrowser(browser) })
			}
			if err != nil || noOpen || a.json {
				return err
			}
			desktop.Stdout, desktop.Stderr = nil, nil
			if browser.Launcher != "" {
				err = desktop.OpenFile(browser.Launcher)
			} else {
				err = desktop.OpenURL(browser.URL)
			}
			if err != nil {
				a.log.Warn().Msg("could not open a web browser; open that address yourself")
			}
			return nil
		},
	}
	command.Flags().BoolVar(&noOpen, "no-open", false, "only print the address")
	return command
}

func (a *app) printBrowser(browser workspace.Browser) {
	if browser.Files == nil {
		a.printf("%s\nThat address opens Neo4j Browser logged in, until the next 'browse'. Keep it to yourself.\n", browser.URL)
		return
	}
	a.printf("%s\nThat is where Neo4j usually serves Browser. Log in, then drop these on the page one at a time, for the saved queries and the style:\n  %s\n  %s\n",
		browser.URL, browser.Files.Favourites, browser.Files.Style)
}
