package workspace

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/graphdb"
	"github.com/stakegraph/stakegraph/market"
)

// A matchedLine is a line of a listing with its stock, or with why it has none. Cash has neither.
type matchedLine struct {
	market.Line
	stock, why string
}

// matchLines finds each line's stock. It takes only a code or a whole name that means one company.
func matchLines(ctx context.Context, db *graphdb.DB, lines []market.Line) ([]matchedLine, error) {
	const choices, searched = 5, 50
	var texts []string
	for _, line := range lines {
		texts = append(texts, line.Code, line.Name, plainCode(line.Code))
	}
	slices.Sort(texts)
	texts = slices.Compact(texts)
	all, err := db.Find(ctx, texts, searched, market.CompanySubject)
	if err != nil {
		return nil, err
	}
	find := func(text string) market.Matches {
		i, _ := slices.BinarySearch(texts, text)
		return butForLegalForm(text, all[i].Best())
	}
	byCode := func(line market.Line) market.Matches {
		if found := find(plainCode(line.Code)); !whole(find(line.Code)) && whole(found) {
			return found
		}
		return find(line.Code)
	}
	// A column of codes that the data knows nothing of, such as ISINs, leaves the names to decide.
	codesCount := slices.ContainsFunc(lines, func(line market.Line) bool { return whole(byCode(line)) })

	matched := make([]matchedLine, len(lines))
	for i, line := range lines {
		m := &matched[i]
		m.Line = line
		found, named := byCode(line), find(line.Name)
		if line.Code == "" || !codesCount && line.Name != "" {
			found = named
		}
		switch {
		case line.Cash && (!whole(found) || line.Name != "" && !whole(named)): // CASH and USD are tickers too
		case !whole(found) && whole(named):
			m.why = "no company has this code; the name is that of " + labels(named, choices)
		case len(found) == 0:
			m.why = "no company has this code or name"
		case !whole(found):
			m.why = "only a part of the name of " + labels(found, choices)
		case len(found) > 1:
			m.why = "it could be " + labels(found, choices)
		case whole(named) && !slices.ContainsFunc(named, func(other market.Match) bool { return other.ID == found[0].ID }):
			m.why = fmt.Sprintf("the code is that of %s, and the name that of %s", found[0].Label(), labels(named, choices))
		default:
			m.stock = found[0].ID
		}
	}
	return matched, nil
}

// butForLegalForm takes "Ash" for the whole name of Ash Inc., as people write it.
func butForLegalForm(text string, found market.Matches) market.Matches {
	var named market.Matches
	for _, match := range found {
		if match.Rule == market.ByPart && market.WithoutLegalForm(match.Name) == market.WithoutLegalForm(text) {
			match.Rule = market.ByName
			named = append(named, match)
		}
	}
	if named == nil {
		return found
	}
	return named
}

// plainCode returns a code as the loader would have stored it, or "" for a name.
func plainCode(text string) string {
	code, _ := market.StockCode(text)
	return code
}

func whole(found market.Matches) bool { return len(found) > 0 && found[0].Rule < market.ByPart }

func labels(found market.Matches, most int) string {
	var names []string
	for _, match := range found[:min(most, len(found))] {
		names = append(names, match.Label())
	}
	if len(found) > most {
		names = append(names, "others")
	}
	return strings.Join(names, " or ")
}

// valueShares turns share counts into values at each stock's last close, and returns the newest day of those.
func valueShares(ctx context.Context, db *graphdb.DB, lines []matchedLine) (newest market.Date, err error) {
	var ids []string
	for _, line := range lines {
		ids = append(ids, line.stock)
	}
	closes, err := db.LastCloses(ctx, ids)
	if err != nil {
		return newest, err
	}
	const remedy = "give the book a column of prices, values or weights, or name the one that it has, as with --columns value=Worth"
	for i := range lines {
		line, last := &lines[i], closes[lines[i].stock]
		switch {
		case last.Adjusted && market.CountryOf(line.stock) == "China": // their vendors adjust from the first day as often as from the last
			return newest, market.BadInput("the book has share counts, and the closes of %s are adjusted, so they may be far from its price; %s", line.stock, remedy)
		case last.Price > 0:
			line.Size, newest = line.Size*last.Price, max(newest, last.Day)
		case line.stock != "":
			line.Size, line.stock, line.why = math.NaN(), "", "no close is loaded to value its shares"
		default:
			line.Size = math.NaN()
		}
	}
	if newest == market.Undated && len(closes) == 0 {
		return newest, market.BadInput("the book has share counts, and none of its stocks has prices; load some, or %s", remedy)
	}
	return newest, nil
}

// weigh fills in a book from its lines. A stock that is on several lines has their sum.
func weigh(book *market.Book, listing *market.Listing, lines []matchedLine, valuedOn market.Date) {
	sizes, place, repeated := make([]float64, len(lines)), map[string]int{}, 0
	for i, line := range lines {
		sizes[i] = line.Size
	}
	weights, measure := market.Weigh(sizes, listing.Measure)
	for i, line := range lines {
		at, listed := place[line.stock]
		switch text := strings.TrimSpace(line.Code + " " + line.Name); {
		case line.stock == "" && line.why == "":
			book.Cash = market.Add(book.Cash, weights[i])
		case line.stock == "", math.IsNaN(weights[i]) && listing.Measure != market.Unsized:
			book.LeftOut = append(book.LeftOut, market.LeftOut{Text: text, Why: cmp.Or(line.why, "it has no size, and other lines have"), Weight: weights[i]})
		case listed:
			book.Positions[at].Weight += weights[i]
			repeated++
		default:
			place[line.stock], book.Positions = len(book.Positions), append(book.Positions, market.Position{Stock: line.stock, Weight: weights[i]})
		}
	}

	from := "those given"
	if listing.Column != "" {
		from = fmt.Sprintf("the column %q", listing.Column)
	}
	switch {
	case listing.Measure == market.Unsized:
		book.Weighting, repeated = "equal", 0
		for i := range book.Positions {
			book.Positions[i].Weight = 1 / float64(len(book.Positions))
		}
	case listing.Measure == market.InShares:
		book.Weighting = fmt.Sprintf("share counts at the last closes up to %s, scaled to 100%%", valuedOn)
	case measure == market.InFraction:
		book.Weighting = from + ", as fractions"
	case measure == market.InPercent:
		book.Weighting = from + ", as percentages"
	default:
		book.Weighting = from + ", scaled to 100%"
	}
	if repeated > 0 {
		book.Weighting += ", with repeated stocks added up"
	}
}
