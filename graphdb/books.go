package graphdb

import (
	"context"
	"math"

	"github.com/stakegraph/stakegraph/cypher"
	"github.com/stakegraph/stakegraph/market"
)

// Books returns the book with a name, whatever its case, or for "" all of them.
func (db *DB) Books(ctx context.Context, name string) (books []market.Book, err error) {
	err = db.read(ctx, cypher.Statement("read books", nil), params{"name": name}, func(values []any) {
		stored := as[params](values[0])
		book := market.Book{
			Name: as[string](stored["name"]), SavedOn: dateFrom(stored["savedOn"]), File: as[string](stored["file"]),
			Weighting: as[string](stored["weighting"]), Cash: as[float64](stored["cash"]),
		}
		for _, position := range listOf[[]any](values[1]) {
			book.Positions = append(book.Positions, market.Position{Stock: as[string](position[0]), Weight: as[float64](position[1])})
		}
		whys, weights := listOf[string](stored["leftOutWhy"]), listOf[float64](stored["leftOutWeights"])
		for i, text := range listOf[string](stored["leftOut"]) {
			line := market.LeftOut{Text: text, Weight: math.NaN()}
			if i < min(len(whys), len(weights)) {
				line.Why, line.Weight = whys[i], weights[i]
			}
			book.LeftOut = append(book.LeftOut, line)
		}
		books = append(books, book)
	})
	return books, err
}

// Books returns them as [DB.Books] does. No load changes a book, and a database that does not exist yet has none.
func (b *Backlog) Books(ctx context.Context, name string) ([]market.Book, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.writer == nil {
		return nil, nil
	}
	return b.writer.Books(ctx, name)
}

func bookProperties(book *market.Book) params {
	texts, whys, weights := []string{}, []string{}, []float64{}
	for _, line := range book.LeftOut {
		texts, whys, weights = append(texts, line.Text), append(whys, line.Why), append(weights, line.Weight)
	}
	return params{
		"name": book.Name, "savedOn": dateValue(book.SavedOn), "file": book.File, "weighting": book.Weighting, "cash": book.Cash,
		"leftOut": texts, "leftOutWhy": whys, "leftOutWeights": weights,
	}
}

// SaveBook creates or replaces a book, in one transaction. It raises the generation, so that a schedule writes its report again.
func (w *Writer) SaveBook(ctx context.Context, book *market.Book) error {
	ids, weights := []string{}, []float64{}
	for _, position := range book.Positions {
		ids, weights = append(ids, position.Stock), append(weights, position.Weight)
	}
	all := params{"name": book.Name, "book": bookProperties(book), "ids": ids, "weights": weights}
	return w.transact(ctx, whole([]write{
		once("create book", all), once("write book", all),
		{cypher.Statement("write positions", nil), len(ids), 1, func(int, int) params { return all }},
		changeState(params{}),
	}))
}

// DeleteBook deletes a book, if there is one.
func (w *Writer) DeleteBook(ctx context.Context, name string) error {
	own, cleared := []string{"stakegraph"}, params{"stakegraph": nil}
	for property := range bookProperties(&market.Book{}) {
		own, cleared[property] = append(own, property), nil
	}
	delete(cleared, "name")
	return w.transact(ctx, whole([]write{
		once("delete book", params{"name": name, "own": own, "cleared": cleared}), changeState(params{}),
	}))
}
