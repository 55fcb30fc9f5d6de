package loader

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/stakegraph/stakegraph/internal/parallel"
	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// The columns of INFOTABLE.tsv that are read, and their positions in that list.
const (
	positionColumns = "ACCESSION_NUMBER NAMEOFISSUER CUSIP VALUE SSHPRNAMT SSHPRNAMTTYPE PUTCALL"

	accessionField = iota - 1
	issuerField
	cusipField
	valueField
	amountField
	amountTypeField
	optionField
)

// positionReader reads a share of the rows of INFOTABLE.tsv. It copies the little text that it keeps,
// so that each block of the file is freed when it has been read.
type positionReader struct {
	holdingRows
	source  formats.Source
	header  formats.Row
	fields  []int
	quarter int
	filings map[string]*filing

	filing *filing // of the last row
	named  map[issuerKey]*int32
	rows   int
	tally  tally
	failed *market.InputError
}

type issuerKey struct {
	stock int32
	date  market.Date
	name  string
}

// readPositions streams INFOTABLE.tsv: one goroutine unpacks it while others parse its blocks.
func readPositions(ctx context.Context, source formats.Source, quarter int, filings map[string]*filing) (*file, error) {
	f := newFile(&formats.Table{Name: source.Name, Format: formats.Text, Encoding: "UTF-8", Separator: '\t'})
	f.Kind, f.Layout = market.KindHoldings, shape13F
	f.Mapping = []Mapped{{"holder", "FILINGMANAGER_NAME"}, {"holder_id", "CIK"}, {"date", "PERIODOFREPORT"},
		{"stock", "CUSIP"}, {"name", "NAMEOFISSUER"}, {"shares", "SSHPRNAMT"}, {"value", "VALUE"}}
	const mostWorkers = 4 // unpacking keeps no more busy
	var readers []*positionReader
	blocks := make(chan formats.Part, mostWorkers)
	workers, running := errgroup.WithContext(ctx)
	start := func(header formats.Row) error {
		fields, err := secColumns(source, header, positionColumns)
		for i := 0; err == nil && i < min(parallel.Workers(), mostWorkers); i++ {
			r := &positionReader{source: source, header: formats.Row{Line: header.Line, Cells: slices.Clone(header.Cells)}, fields: fields,
				quarter: quarter, filings: filings, named: map[issuerKey]*int32{}, tally: tally{}}
			r.portfolio, r.byText, r.stocks.byText = true, map[string]int32{}, map[string]int32{}
			readers = append(readers, r)
			workers.Go(func() error { return r.run(blocks) })
		}
		return cmp.Or(err, formats.ErrStop)
	}
	streamErr := source.StreamTabs(running, func(block formats.Part) error {
		if readers == nil {
			if err := (&formats.Table{Parts: []formats.Part{block}}).Scan(start); err != nil || readers == nil {
				return err
			}
		}
		select {
		case blocks <- block:
			return nil
		case <-running.Done():
			return running.Err()
		}
	})
	close(blocks)
	if err := cmp.Or(workers.Wait(), streamErr); err != nil {
		return nil, err
	}
	var parts []*holdingRows
	for _, r := range readers {
		r.stocks.mentions = make(map[mention]int32, len(r.named))
		for key, rows := range r.named {
			r.stocks.mentions[mention{stock: key.stock, date: key.date, name: secText(key.name)}] += *rows
		}
		f.Rows, parts = f.Rows+r.rows, append(parts, &r.holdingRows)
		f.tally.absorb(r.tally)
	}
	if f.setHoldings(parts, nineLong, false); f.Rows == 0 {
		f.unread = complaint(f.Name, 0, "it has no rows")
	}
	return f, nil
}

func (r *positionReader) run(blocks <-chan formats.Part) error {
	for block := range blocks {
		if err := block.Scan(r.visit); err != nil {
			return err
		}
	}
	return nil
}

func (r *positionReader) visit(row formats.Row) error {
	if row.Line == r.header.Line {
		return nil
	}
	r.rows++
	field := func(i int) string { return row.Cell(r.fields[i]) }
	if r.filing == nil || r.filing.accession != field(accessionField) {
		r.filing = r.filings[field(accessionField)]
	}
	var why cause
	switch f := r.filing; {
	case len(row.Cells) != len(r.header.Cells):
		why = lost(slipped)
	case f == nil || !f.covered:
		why = lost("its filing is not in " + submissionFile + " and " + coverFile)
	case f.quarter != r.quarter:
		why = merged("its filing is in another data set too")
	case f.replaced:
		why = skipped("replaced by a later filing")
	case field(optionField) != "":
		why = skipped("an option")
	case strings.EqualFold(field(amountTypeField), "PRN"):
		why = skipped("a principal amount of debt")
	case strings.Trim(field(cusipField), "0") == "":
		why = lost("no CUSIP")
	case field(amountField) == "0":
		why = skipped("no shares")
	default:
		return r.add(row, f)
	}
	r.tally.add(why, 1, row.Line)
	return nil
}

// wholeDollarsFrom is the day from which filings state values in dollars, and no longer in thousands.
var wholeDollarsFrom = market.NewDate(2023, time.January, 3)

func (r *positionReader) add(row formats.Row, f *filing) error {
	e := entry{date: f.period, line: int32(row.Line)}
	e.shares, e.percent, e.value = r.amount(row, amountField), math.NaN(), r.amount(row, valueField)
	if r.failed != nil {
		return r.failed
	}
	if f.filed < wholeDollarsFrom {
		e.value *= 1000
	}
	var known bool
	if e.holder, known = r.byText[f.accession]; !known {
		e.holder = int32(len(r.holders))
		r.byText[f.accession], r.holders = e.holder, append(r.holders, f.manager)
	}
	cusip, stocks := row.Cell(r.fields[cusipField]), &r.stocks
	if e.stock, known = stocks.byText[cusip]; !known {
		cusip, e.stock = strings.Clone(cusip), int32(len(stocks.ids))
		stocks.byText[cusip], stocks.ids, stocks.used = e.stock, append(stocks.ids, cmp.Or(strings.ToUpper(secText(cusip)), "?")), append(stocks.used, true)
	}
	key := issuerKey{e.stock, e.date, row.Cell(r.fields[issuerField])}
	if rows := r.named[key]; rows != nil {
		*rows++
	} else {
		key.name = strings.Clone(key.name)
		r.named[key] = new(int32(1))
	}
	r.entries = append(r.entries, e)
	return nil
}

func (r *positionReader) amount(row formats.Row, field int) float64 {
	text := row.Cell(r.fields[field])
	value, _, ok := values.Plain(text)
	if text == "" {
		return math.NaN()
	}
	if !ok || value < 0 {
		r.failed = complaint(r.source.Name, row.Line, "%q in %s is not an amount", shorten(text, 60), r.header.Cell(r.fields[field]))
	}
	return value
}
