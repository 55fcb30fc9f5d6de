package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/workspace"
)

func bookCommand(a *app) *cobra.Command {
	var all bool
	show := func(command *cobra.Command, name string) error {
		digest, err := a.workspace.Book(command.Context(), name)
		if err != nil {
			return err
		}
		return a.printResult(digest, func() { a.printPage(digest, all) })
	}
	command := &cobra.Command{
		Use:   "book [NAME]",
		Short: "Keep lists of stocks, and see their exposure, risk and changes",
		Long: "Show a book: its exposure by controller, group, peer group, sector and shared holder, its pledged and risky names,\n" +
			"its volatility, and what changed. With no name, list the books. 'book set' makes one.",
		Example: "  stakegraph book set core positions.xlsx\n  stakegraph book core\n  stakegraph book core --all",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return market.BadInput("a book is shown by its name alone; to make one, type 'stakegraph book set NAME FILE'")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.listBooks(command)
			}
			return show(command, args[0])
		},
	}
	command.PersistentFlags().BoolVar(&all, "all", false, "print every row of each table")
	command.AddCommand(bookSetCommand(a, show), &cobra.Command{
		Use: "show NAME", Short: "Show a book, whatever it is called", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return show(command, args[0]) },
	}, &cobra.Command{
		Use: "list", Short: "List the books", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.listBooks(command) },
	}, &cobra.Command{
		Use: "delete NAME", Short: "Delete a book", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			book, err := a.workspace.DeleteBook(command.Context(), args[0])
			if err != nil {
				return err
			}
			return a.printResult(map[string]string{"deleted": book.Name}, func() {
				a.printf("Deleted the book %s, of %s.\n", book.Name, prose.Count(len(book.Positions), "stock", "stocks"))
			})
		},
	})
	return command
}

func bookSetCommand(a *app, show func(*cobra.Command, string) error) *cobra.Command {
	var read config.Read
	command := &cobra.Command{
		Use:   "set NAME FILE|STOCK[=WEIGHT]...",
		Short: "Create or replace a book, from a file or from codes and names",
		Long: "Create or replace a book, and show it. The file has a column of codes or names, and may have one of weights,\n" +
			"values or shares. A line that means no one stock is listed, and left out.",
		Example: "  stakegraph book set core positions.xlsx\n  stakegraph book set banks 601398 600036 平安银行\n" +
			"  stakegraph book set pair AAPL=60% MSFT=-40%\n  stakegraph book set core export.csv --columns stock=2,value=7",
		Args: cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			source := workspace.BookSource{Stocks: args[1:]}
			if slices.ContainsFunc(source.Stocks, namesAFile) {
				if len(args) > 2 {
					return market.BadInput("a book comes from one file, or from codes and names alone")
				}
				source = workspace.BookSource{File: args[1], Read: read}
			}
			book, err := a.workspace.SetBook(command.Context(), args[0], source)
			if err != nil {
				return err
			}
			return show(command, book.Name)
		},
	}
	flags := command.Flags()
	flags.StringToStringVar(&read.Columns, "columns", nil, "map `ROLE=COLUMN,...` by name or position; the roles are stock, name, full_name, weight, value, shares, close, side, asset_class and date")
	flags.StringVar(&read.Header, "header", "", "the header's `LINE`, or none")
	flags.StringVar(&read.Encoding, "encoding", "", "the `ENCODING` of a text file, such as gbk")
	flags.StringVar(&read.Sheet, "sheet", "", "the `SHEET` of a workbook, by name or position")
	flags.StringVar(&read.Decimal, "decimal", "", "the decimal mark: `point|comma`")
	flags.StringVar(&read.PercentUnit, "percent-unit", "", "what a weight without a % sign is: `percent|fraction`")
	return command
}

// namesAFile is also true of a table that is missing, so that a mistyped path is not looked for among the companies.
func namesAFile(word string) bool {
	info, err := os.Stat(word)
	return err == nil && !info.IsDir() || workspace.IsTableName(word)
}

func (a *app) listBooks(command *cobra.Command) error {
	books, err := a.workspace.Books(command.Context())
	if err != nil {
		return err
	}
	listed, rows := []map[string]any{}, [][]string{}
	for _, book := range books {
		listed = append(listed, map[string]any{"name": book.Name, "stocks": len(book.Positions), "leftOut": len(book.LeftOut), "savedOn": book.SavedOn, "file": book.File})
		rows = append(rows, []string{book.Name, fmt.Sprint(len(book.Positions)), fmt.Sprint(len(book.LeftOut)), book.SavedOn.String(), book.File})
	}
	return a.printResult(map[string]any{"books": listed}, func() {
		if len(books) == 0 {
			a.printf("There is no book yet. Make one with '%s'.\n", a.workspace.CommandLine("book set NAME FILE"))
			return
		}
		a.printTable([]string{"book", "stocks", "left out", "saved", "from"}, rows)
	})
}
