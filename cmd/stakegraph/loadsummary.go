package main

import "github.com/stakegraph/stakegraph/loader"

func (a *app) printFiles(summary *loader.Summary) {
	for _, file := range summary.Files {
		a.printf("%s: %s, %d rows\n", file.Name, file.Kind, file.Used)
	}
}

func (a *app) printFileDetails(summary *loader.Summary) { a.printFiles(summary) }
