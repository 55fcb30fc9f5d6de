package loader

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/stakegraph/stakegraph/internal/parallel"
	"github.com/stakegraph/stakegraph/market"
)

// MaxPriceCells is the most stocks times trading days that one call reads, which take 800 MB.
const MaxPriceCells = 100_000_000

// panel is the prices of all files, being filled in.
type panel struct {
	market.Prices
	files   []*file
	stockAt [][]int32 // by file, then its stock
	origin  market.Date
	dayAt   []int32 // by days since the origin
}

func mergePrices(ctx context.Context, files []*file) (market.Prices, error) {
	if len(files) == 0 {
		return market.Prices{}, nil
	}
	p := &panel{files: files}
	p.Stocks, p.stockAt = mergeStocks(files)
	if p.numberDays(); len(p.Stocks)*len(p.Days) > MaxPriceCells {
		return market.Prices{}, market.BadInput("the prices have %d stocks and %d days, past the limit of %d million for their product; load fewer stocks or years",
			len(p.Stocks), len(p.Days), MaxPriceCells/1_000_000)
	}
	p.Closes, p.Adjusted = make([][]float64, len(p.Stocks)), slices.Repeat([]bool{true}, len(p.Stocks))
	blank := slices.Repeat([]float64{math.NaN()}, len(p.Days))
	if err := parallel.Chunks(ctx, len(p.Stocks), 64, func(_, from, to int) {
		for stock := from; stock < to; stock++ {
			p.Closes[stock] = slices.Clone(blank)
		}
	}); err != nil {
		return market.Prices{}, err
	}
	for i, f := range files {
		for _, stock := range p.stockAt[i] {
			p.Adjusted[stock] = p.Adjusted[stock] && f.adjusted
		}
		fill := p.fillQuotes
		if f.grid != nil {
			fill = p.fillGrid
		}
		if err := fill(ctx, f, p.stockAt[i]); err != nil {
			return market.Prices{}, err
		}
	}
	return p.withoutBlanks(), nil
}

// numberDays lists the days of all files, and gives each file's summary its own.
func (p *panel) numberDays() {
	p.origin = market.NewDate(1900, time.January, 1)
	p.dayAt = make([]int32, market.NewDate(2100, time.January, 1)-p.origin)
	for i, f := range p.files {
		note := func(day market.Date) {
			if seenIn := &p.dayAt[day-p.origin]; *seenIn != int32(i+1) {
				if *seenIn, f.LastDate, f.Dates = int32(i+1), max(f.LastDate, day), f.Dates+1; f.Dates == 1 || day < f.FirstDate {
					f.FirstDate = day
				}
			}
		}
		for _, part := range f.quotes {
			for i := range part.quotes {
				note(part.quotes[i].day)
			}
		}
		if f.grid != nil {
			for _, day := range f.grid.days {
				note(day)
			}
		}
	}
	for offset, seenIn := range p.dayAt {
		if seenIn != 0 {
			p.dayAt[offset], p.Days = int32(len(p.Days)), append(p.Days, p.origin+market.Date(offset))
		}
	}
}

func (p *panel) fillQuotes(ctx context.Context, f *file, stockAt []int32) error {
	for _, part := range f.quotes {
		for _, q := range part.quotes {
			stock := stockAt[part.stocks.position[q.stock]]
			switch held := &p.Closes[stock][p.dayAt[q.day-p.origin]]; {
			case math.IsNaN(*held):
				*held = q.close
			case *held == q.close:
				place{f, q.line}.count(merged(repeated))
			default:
				return p.twoCloses(place{f, q.line}, stock, q.day, q.close)
			}
		}
	}
	return ctx.Err()
}

// fillGrid turns a grid into the panel's columns in tiles that stay in cache. A band of stocks has
// one worker, even where the grid has a stock twice.
func (p *panel) fillGrid(ctx context.Context, f *file, stockAt []int32) error {
	const band, run = 128, 16
	g := f.grid
	bands := make([][]int, len(p.Stocks)/band+1)
	for i, own := range g.stocks {
		bands[stockAt[own]/band] = append(bands[stockAt[own]/band], i)
	}
	seen := map[int32]bool{}
	for row, line := range g.lines {
		var key int32
		if g.across {
			key = g.stocks[row]
		} else {
			key = int32(g.days[row])
		}
		if seen[key] {
			place{f, line}.count(merged(repeated))
		}
		seen[key] = true
	}
	days := make([]int32, len(g.days))
	for d, day := range g.days {
		days[d] = p.dayAt[day-p.origin]
	}
	return forEach(ctx, len(bands), func(b int) error {
		for from := 0; from < len(days); from += run {
			for _, i := range bands[b] {
				stock := stockAt[g.stocks[i]]
				closes := p.Closes[stock]
				for d := from; d < min(from+run, len(days)); d++ {
					value := g.at(i, d)
					if held := &closes[days[d]]; math.IsNaN(*held) {
						*held = value
					} else if *held != value && !math.IsNaN(value) {
						return p.twoCloses(place{f, g.line(i, d)}, stock, g.days[d], value)
					}
				}
			}
		}
		return nil
	})
}

// twoCloses complains about a second close, after searching for the line of the first.
func (p *panel) twoCloses(second place, stock int32, day market.Date, value float64) error {
	held := p.Closes[stock][p.dayAt[day-p.origin]]
	return second.conflict(p.find(stock, day, held), "%s closes at %g on %s here, and at %g in %s; keep one", p.Stocks[stock], value, day, held)
}

func (p *panel) find(stock int32, day market.Date, value float64) place {
	for i, f := range p.files {
		for _, part := range f.quotes {
			for _, q := range part.quotes {
				if q.day == day && q.close == value && p.stockAt[i][part.stocks.position[q.stock]] == stock {
					return place{f, q.line}
				}
			}
		}
		if f.grid == nil {
			continue
		}
		for s, own := range f.grid.stocks {
			for d := 0; p.stockAt[i][own] == stock && d < len(f.grid.days); d++ {
				if f.grid.days[d] == day && f.grid.at(s, d) == value {
					return place{f, f.grid.line(s, d)}
				}
			}
		}
	}
	return place{file: p.files[0]}
}

// withoutBlanks drops the stocks and the days, such as holidays, that have no close at all.
func (p *panel) withoutBlanks() (kept market.Prices) {
	for stock, closes := range p.Closes {
		if slices.ContainsFunc(closes, func(value float64) bool { return !math.IsNaN(value) }) {
			kept.Stocks, kept.Closes, kept.Adjusted = append(kept.Stocks, p.Stocks[stock]), append(kept.Closes, closes), append(kept.Adjusted, p.Adjusted[stock])
		}
	}
	var traded []int
	for day, date := range p.Days {
		if slices.ContainsFunc(kept.Closes, func(closes []float64) bool { return !math.IsNaN(closes[day]) }) {
			traded, kept.Days = append(traded, day), append(kept.Days, date)
		}
	}
	for stock := 0; stock < len(kept.Closes) && len(traded) < len(p.Days); stock++ {
		for to, from := range traded {
			kept.Closes[stock][to] = kept.Closes[stock][from]
		}
		kept.Closes[stock] = kept.Closes[stock][:len(traded)]
	}
	return kept
}
