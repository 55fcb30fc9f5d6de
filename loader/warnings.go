package loader

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/parallel"
	"github.com/stakegraph/stakegraph/market"
)

// Warning is something in the data that could bend a result. The data is loaded as it came.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// Cases lists up to [MaxCases] of them, the worst first, and Count counts them all.
	Cases []string `json:"cases"`
	Count int      `json:"count"`
}

// MaxCases is the most cases that a warning lists.
const MaxCases = 1000

// The codes of warnings.
const (
	WarnUnread       = "unread-table"
	WarnSkippedRows  = "skipped-rows"
	WarnEncoding     = "doubtful-encoding"
	WarnOver100      = "over-100-percent"
	WarnSimilarNames = "similar-names" // its cases are lines for an aliases file
	WarnPriceJump    = "price-jump"
	WarnNoReturns    = "no-returns"
	WarnFewShared    = "few-shared-codes"
)

func warnings(ctx context.Context, data *market.Dataset, files []*file) []Warning {
	all := []Warning{}
	warn := func(code, message string, cases []string, count int) {
		if count = max(count, len(cases)); count > 0 {
			all = append(all, Warning{code, message, cases[:min(len(cases), MaxCases)], count})
		}
	}
	var unread, losses, doubtful []string
	for _, f := range files {
		if f.unread != nil {
			reason, _, _ := strings.Cut(f.unread.Error(), ". Its columns")
			unread = append(unread, reason)
			continue
		}
		if f.doubtful {
			doubtful = append(doubtful, f.Name+" was read as "+f.Encoding)
		}
		losses = append(losses, f.losses()...)
	}
	warn(WarnUnread, "Tables were left out", unread, 0)
	warn(WarnSkippedRows, "Rows were skipped", losses, 0)
	warn(WarnEncoding, "There was too little text to be sure of an encoding; if names look wrong, add --encoding", doubtful, 0)
	warn(WarnFewShared, "Files share few stock codes, so little will join; check that they are of one market and write codes alike", fewSharedCodes(data, files), 0)
	cases, count := overfullStocks(&data.Holdings)
	warn(WarnOver100, "Stakes in a stock total over 100%, as when indirect stakes are listed beside direct ones", cases, count)
	cases, count = similarNames(data)
	warn(WarnSimilarNames, "Shareholders' names differ only by a legal suffix; to merge any, load its line in a file headed alias,holder", cases, count)
	jumps, count, flat := suspectPrices(ctx, &data.Prices, files)
	warn(WarnPriceJump, "Prices jump as at a split that is not adjusted for; prefer adjusted closes", jumps, count)
	warn(WarnNoReturns, "Stocks have a constant price or no positive one, and are left out of correlations", flat, 0)
	return all
}

func (f *file) losses() (cases []string) {
	for c, reason := range f.tally {
		if text := fmt.Sprintf("%s:%d: %s", f.Name, reason.Lines[0], c.text); c.loss && reason.Rows > 1 {
			cases = append(cases, fmt.Sprintf("%s (and %d more)", text, reason.Rows-1))
		} else if c.loss {
			cases = append(cases, text)
		}
	}
	slices.Sort(cases)
	return cases
}

// worstFirst describes the worst cases, by size and then in the order given.
func worstFirst[T any](found []T, size func(T) float64, describe func(T) string) (cases []string, count int) {
	slices.SortStableFunc(found, func(a, b T) int { return cmp.Compare(size(b), size(a)) })
	for _, item := range found[:min(len(found), MaxCases)] {
		cases = append(cases, describe(item))
	}
	return cases, len(found)
}

func overfullStocks(h *market.Holdings) ([]string, int) {
	const roundedWhole = 100.1 // ten stakes, each rounded up
	var found []market.Holding
	for rows := h.Rows; len(rows) > 0; {
		total := market.Holding{Stock: rows[0].Stock, Date: rows[0].Date}
		for ; len(rows) > 0 && rows[0].Stock == total.Stock && rows[0].Date == total.Date; rows = rows[1:] {
			total.Percent = market.Add(total.Percent, rows[0].Percent)
		}
		if total.Percent > roundedWhole {
			found = append(found, total)
		}
	}
	return worstFirst(found, func(total market.Holding) float64 { return total.Percent }, func(total market.Holding) string {
		return strings.TrimSuffix(fmt.Sprintf("%s: %.2f%% on %s", h.Stocks[total.Stock], total.Percent, total.Date), " on ")
	})
}

// jump is a change from one day's close to the next, by a ratio above 1.
type jump struct {
	stock, day int
	size       float64
}

// findJumps returns a stock's suspect jumps, and whether it has no return but zero.
func findJumps(stock int, closes []float64) (jumps []jump, flat bool) {
	// A 2-for-1 split halves the price; this allows for a rise of a fifth on the same day.
	const suspectFall, fewestForConstant = 0.6, 3
	positive, varies, first, before := 0, false, 0.0, math.NaN()
	for day, now := range closes {
		if !(now > 0) {
			before = math.NaN()
			continue
		}
		if now < suspectFall*before || before < suspectFall*now {
			jumps = append(jumps, jump{stock, day, max(now/before, before/now)})
		}
		if positive++; positive == 1 {
			first = now
		}
		before, varies = now, varies || now != first
	}
	return jumps, positive == 0 || !varies && positive >= fewestForConstant
}

func suspectPrices(ctx context.Context, p *market.Prices, files []*file) (jumps []string, count int, flat []string) {
	byStock, isFlat := make([][]jump, len(p.Stocks)), make([]bool, len(p.Stocks))
	if parallel.Chunks(ctx, len(p.Stocks), 32, func(_, from, to int) {
		for stock := from; stock < to; stock++ {
			byStock[stock], isFlat[stock] = findJumps(stock, p.Closes[stock])
		}
	}) != nil {
		return nil, 0, nil
	}
	for stock, id := range p.Stocks {
		if isFlat[stock] {
			flat = append(flat, id)
		}
	}
	for _, f := range files {
		for i := 0; f.grid != nil && i < len(f.stocks); i++ {
			if _, priced := slices.BinarySearch(p.Stocks, f.stocks[i]); !priced {
				flat = append(flat, f.stocks[i])
			}
		}
	}
	slices.Sort(flat)
	jumps, count = worstFirst(slices.Concat(byStock...), func(j jump) float64 { return j.size }, func(j jump) string {
		return fmt.Sprintf("%s: %g to %g on %s", p.Stocks[j.stock], p.Closes[j.stock][j.day-1], p.Closes[j.stock][j.day], p.Days[j.day])
	})
	return jumps, count, slices.Compact(flat)
}

// fewSharedCodes compares the kinds of input with each other, and each large holdings file with the
// one before where their dates differ. Files of one kind and date are often meant to have different stocks.
func fewSharedCodes(data *market.Dataset, files []*file) (cases []string) {
	const fewestStocks, fewShared = 20, 0.2
	var groups [][]*file
	var before *file
	var pairs [][2][]*file
	for _, kind := range market.Kinds() {
		if of := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.Kind != kind || len(f.stocks) == 0 }); len(of) > 0 {
			for _, other := range groups {
				pairs = append(pairs, [2][]*file{other, of})
			}
			groups = append(groups, of)
		}
	}
	for _, f := range files {
		if f.Kind == market.KindHoldings && len(f.stocks) >= fewestStocks {
			if before != nil && before.LastDate != f.LastDate {
				pairs = append(pairs, [2][]*file{{before}, {f}})
			}
			before = f
		}
	}
	var resolver market.Resolver
	for _, pair := range pairs {
		shared, fewer := sharedCodes(pair, nil)
		if float64(shared) < fewShared*float64(fewer) {
			if resolver == nil {
				resolver = data.Companies.Resolver()
			}
			shared, fewer = sharedCodes(pair, resolver)
		}
		if a, b := pair[0], pair[1]; float64(shared) < fewShared*float64(fewer) {
			cases = append(cases, fmt.Sprintf("%s (such as %s) and %s (such as %s) share %d of %d", groupName(a), a[0].stocks[0], groupName(b), b[0].stocks[0], shared, fewer))
		}
	}
	return cases
}

func sharedCodes(pair [2][]*file, resolver market.Resolver) (shared, fewer int) {
	var sets [2]map[string]bool
	for side, files := range pair {
		sets[side] = make(map[string]bool, len(files[0].stocks))
		for _, f := range files {
			for _, id := range f.stocks {
				sets[side][resolver.Resolve(id)] = true
			}
		}
	}
	for id := range sets[0] {
		if sets[1][id] {
			shared++
		}
	}
	return shared, min(len(sets[0]), len(sets[1]))
}

func groupName(files []*file) string {
	if len(files) == 1 {
		return files[0].Name
	}
	return fmt.Sprintf("%d files of %s", len(files), files[0].Kind)
}
