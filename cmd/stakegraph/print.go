package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/result"
)

const lineWidth = 110

// printResult prints a command's result: the value with --json, and otherwise whatever asText prints.
func (a *app) printResult(value any, asText func()) error {
	a.progress.clear()
	if !a.json {
		asText()
		return nil
	}
	encoder := json.NewEncoder(a.stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// printf prints text that may hold users' own.
func (a *app) printf(format string, args ...any) {
	fmt.Fprint(a.stdout, prose.Printable(fmt.Sprintf(format, args...)))
}

// printItem prints a sentence as a wrapped item of a list.
func (a *app) printItem(sentence string) {
	lines := strings.Split(text.WrapSoft(prose.Printable(sentence), lineWidth-4), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	a.printf("  - %s\n", strings.Join(lines, "\n    "))
}

// printTable lines up columns by their width on screen, so Chinese text fits too.
func (a *app) printTable(header []string, rows [][]string) {
	cells := func(texts []string) (row table.Row) {
		for _, cell := range texts {
			row = append(row, prose.Printable(cell))
		}
		return row
	}
	writer := table.NewWriter()
	writer.SetStyle(table.StyleLight)
	writer.Style().Format.Header = text.FormatDefault
	writer.Style().Options.DrawBorder, writer.Style().Options.SeparateColumns = false, false
	writer.SuppressTrailingSpaces()
	writer.AppendHeader(cells(header))
	for _, row := range rows {
		writer.AppendRow(cells(row))
	}
	fmt.Fprintln(a.stdout, writer.Render())
}

// printFigure prints a figure that is a table.
func (a *app) printFigure(figure result.Figure) {
	a.printf("%s\n", figure.Title)
	a.printTable(figure.Header, figure.Rows)
	a.printItems(figure.Caption)
}

// printItems prints sentences as a list, and an empty line.
func (a *app) printItems(sentences ...string) {
	for _, sentence := range sentences {
		a.printItem(sentence)
	}
	a.printf("\n")
}
