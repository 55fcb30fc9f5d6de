package workspace

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
)

// BookSource says where a book's stocks come from: one of the two.
type BookSource struct {
	File   string
	Read   config.Read // how to read the file. The workspace's own settings are for the market's files, and do not apply
	Stocks []string    // each a code or a whole name, perhaps with "=" and a weight
}

// SetBook creates or replaces a book. Lines that mean no one stock are kept in it as left out.
func (w *Workspace) SetBook(ctx context.Context, name string, source BookSource) (book *market.Book, err error) {
	const longestName = 200
	if name = strings.TrimSpace(name); name == "" || len(name) > longestName {
		return nil, market.BadInput("a book needs a name, of up to %d bytes", longestName)
	}
	var listing *market.Listing
	if source.File != "" {
		listing, err = loader.ReadBook(ctx, source.File, source.Read.Options())
		source.File = filepath.Base(source.File)
	} else {
		listing, err = loader.ParseBook(source.Stocks)
	}
	if err != nil {
		return nil, err
	}
	err = w.withLoaded(ctx, func(db *graphdb.DB) error {
		book = &market.Book{Name: name, SavedOn: market.DateOf(time.Now()), File: source.File}
		if err := fillBook(ctx, db, book, listing); err != nil {
			return err
		}
		return w.writing(ctx, db, "book", nil, func(writer *graphdb.Writer) error { return writer.SaveBook(ctx, book) })
	})
	return book, err
}

func fillBook(ctx context.Context, db *graphdb.DB, book *market.Book, listing *market.Listing) error {
	lines, err := matchLines(ctx, db, listing.Lines)
	if err != nil {
		return err
	}
	var valuedOn market.Date
	if listing.Measure == market.InShares {
		if valuedOn, err = valueShares(ctx, db, lines); err != nil {
			return err
		}
	}
	if weigh(book, listing, lines, valuedOn); len(book.Positions) > 0 {
		return nil
	}
	const shown = 10
	var reasons strings.Builder
	for _, line := range book.LeftOut[:min(shown, len(book.LeftOut))] {
		reasons.WriteString("\n  " + line.Text + ": " + line.Why)
	}
	return market.BadInput("the book has no stock of the loaded data, so it was not saved%s", &reasons)
}

// Books returns every book, by name.
func (w *Workspace) Books(ctx context.Context) (books []market.Book, err error) {
	if !w.hasDatabase() {
		return nil, nil
	}
	err = w.withDB(ctx, func(db *graphdb.DB) error {
		books, err = db.Books(ctx, "")
		return err
	})
	return books, err
}

// DeleteBook deletes a book, and returns it.
func (w *Workspace) DeleteBook(ctx context.Context, name string) (book *market.Book, err error) {
	err = w.withLoaded(ctx, func(db *graphdb.DB) error {
		if book, err = w.findBook(ctx, db, name); err != nil {
			return err
		}
		return w.writing(ctx, db, "book", nil, func(writer *graphdb.Writer) error { return writer.DeleteBook(ctx, book.Name) })
	})
	return book, err
}

func (w *Workspace) findBook(ctx context.Context, db *graphdb.DB, name string) (*market.Book, error) {
	if name = strings.TrimSpace(name); name != "" {
		if found, err := db.Books(ctx, name); err != nil {
			return nil, err
		} else if len(found) > 0 {
			return &found[0], nil
		}
	}
	books, err := db.Books(ctx, "")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, book := range books {
		names = append(names, book.Name)
	}
	if names == nil {
		return nil, w.noBook()
	}
	return nil, market.BadInput("there is no book %q; the books are %s", name, prose.SomeOf(names))
}

func (w *Workspace) noBook() error {
	return market.BadInput("there is no book yet; make one with '%s'", w.CommandLine("book set NAME FILE"))
}

// IsTableName reports whether a path ends as that of a table does, or of an archive of them.
func IsTableName(path string) bool { return loader.IsTableName(path) }
