package loader

import (
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// entry is a holding as one row gave it.
type entry struct {
	holder, stock int32
	date          market.Date
	announced     market.Date
	class         uint32 // a hash of the share class, or 0
	line          int32
	amounts
}

type amounts struct{ shares, percent, value float64 }

// holdingRows is the holdings of one part of a table.
type holdingRows struct {
	entries   []entry
	stocks    stockList
	holders   []market.Holder // each spelling that entries refer to
	portfolio bool

	byText     map[string]int32
	classes    map[string]uint32
	classText  string
	class      uint32
	largest    float64 // of the stakes written without a percent sign
	largestRow int
}

// holderColumns are the columns that describe one holder in a row.
type holderColumns struct{ holder, id, shares, percent, value, class *column }

func (in *input) readHoldings(ctx context.Context) error {
	var holders []holderColumns
	for _, rank := range in.ranks() {
		h := holderColumns{in.ranked(roleHolder, rank), in.ranked(roleHolderID, rank), in.ranked(roleShares, rank),
			in.ranked(rolePercent, rank), in.ranked(roleValue, rank), in.ranked(roleClass, rank)}
		if h.percent.shift = 0; in.opts.PercentUnit == "fraction" || in.opts.PercentUnit == "" && h.percent.trait == inFraction {
			h.percent.shift = 2
		}
		holders = append(holders, h)
	}
	stock, date, announced := in.column(roleStock), in.column(roleDate), in.column(roleAnnounced).index
	name, fullName := in.column(roleName).index, in.column(roleFullName).index
	latest := market.DateOf(time.Now()) + 1 // it is tomorrow somewhere
	parts, err := scan(ctx, in, func(rows int) *holdingRows {
		return &holdingRows{entries: make([]entry, 0, rows), holders: make([]market.Holder, 0, rows), byText: make(map[string]int32, rows), classes: map[string]uint32{}}
	}, func(c *cursor, part *holdingRows) {
		e, found := entry{line: int32(c.row.Line)}, 0
		var ok bool
		if e.stock, ok = c.stockOf(&part.stocks, stock.index); !ok {
			return
		}
		for i := range holders {
			h := &holders[i]
			if e.holder, ok = part.addHolder(c.row.Cell(h.holder.index), c.row.Cell(h.id.index)); !ok {
				continue
			}
			e.date = cmp.Or(c.date(c.row.Cell(date.index), date.index), h.holder.date, in.opts.AsOf)
			if e.announced = c.date(c.row.Cell(announced), announced); e.date > latest {
				c.fail("the holding is dated %s, which is in the future", e.date)
			}
			part.addAmounts(c, h, e)
			found++
		}
		if found == 0 {
			c.skip(lost("no holder"))
			return
		}
		c.rows += found - 1
		part.stocks.use(e.stock, e.date, c.text(name), c.text(fullName))
	})
	if err != nil {
		return err
	}
	in.file.setHoldings(parts, stock.trait, date.trait == lastFiling)
	return in.checkPercentUnit(parts, holders[0].percent)
}

func (part *holdingRows) addHolder(name, id string) (at int32, ok bool) {
	key := name
	if id != "" {
		key += "\x00" + id
	}
	if at, ok = part.byText[key]; ok {
		return at, true
	}
	holder := holderNamed(nameIn(name), nameIn(id))
	if holder.ID == "" || id == "" && isTotal(name) {
		return 0, false
	}
	at = int32(len(part.holders))
	part.byText[key], part.holders = at, append(part.holders, holder)
	return at, true
}

func holderNamed(name, id string) market.Holder {
	if id == "" {
		return market.Holder{ID: market.HolderID(name), Name: name}
	}
	if whole, ok := strings.CutSuffix(id, ".0"); ok && values.Digits(whole) { // it passed through a float column
		id = whole
	}
	return market.Holder{ID: market.IDPrefix + strings.TrimPrefix(id, "'"), Name: name}
}

func (part *holdingRows) addAmounts(c *cursor, h *holderColumns, e entry) {
	e.shares, e.value = c.amount(h.shares).Value, c.amount(h.value).Value
	stake := c.amount(h.percent)
	const roundedWhole = 100.01
	if e.percent = min(stake.Value, 100); stake.Value > roundedWhole {
		c.failCell(c.row.Cell(h.percent.index), h.percent.index, "is a stake of more than 100%; correct it, or check the column and --percent-unit")
	}
	if !stake.Percent && stake.Value > part.largest {
		part.largest, part.largestRow = stake.Value, c.row.Line
	}
	if text := c.row.Cell(h.class.index); text != part.classText {
		class, known := part.classes[text]
		if !known && nameIn(text) != "" {
			class = uint32(xxh3.HashString(market.HolderID(text))) | 1
			part.classes[text] = class
		}
		part.classText, part.class = text, class
	}
	e.class = part.class
	part.entries = append(part.entries, e)
}

// amount reads a number of shares, a stake or a value, none of which can be negative.
func (c *cursor) amount(of *column) values.Number {
	if !of.present() {
		return values.Number{Value: math.NaN()}
	}
	text := c.row.Cell(of.index)
	n := c.number(text, of.index, of.shift)
	if n.Value < 0 {
		c.failCell(text, of.index, "is negative, which no holding is; remove the row, or correct it")
	} else if n.Percent && of.role != rolePercent {
		c.failCell(text, of.index, "is a percentage, where the "+string(of.role)+" should be; check the columns")
	}
	return n
}

func (in *input) checkPercentUnit(parts []*holdingRows, percent *column) error {
	if in.opts.PercentUnit != "" || percent.trait != ordinary || percent.percent {
		return nil
	}
	largest, line := 0.0, 0
	for _, part := range parts {
		if part.largest > largest {
			largest, line = part.largest, part.largestRow
		}
	}
	if largest == 0 || largest > 1 {
		return nil
	}
	return complaint(in.table.Name, line, "no stake in %s is above 1, so %g could mean %g%% or %.12g%%; add --percent-unit percent or --percent-unit fraction",
		in.title(percent.index), largest, largest, 100*largest)
}

// setHoldings numbers the parts' stocks. Rows that carry their holder's last filing date all take the newest.
func (f *file) setHoldings(parts []*holdingRows, codes trait, oneSnapshot bool) {
	dates := map[market.Date]bool{}
	for _, part := range parts {
		part.byText, part.classes = nil, nil
		for i, e := range part.entries {
			if i == 0 || e.date != part.entries[i-1].date {
				dates[e.date] = true
			}
		}
	}
	f.holdings = parts
	f.numberStocks(listsOf(parts, func(part *holdingRows) *stockList { return &part.stocks }), codes)
	if f.setDates(dates); !oneSnapshot {
		return
	}
	f.Dates, f.FirstDate = min(f.Dates, 1), f.LastDate
	for _, part := range parts {
		for i := range part.entries {
			e := &part.entries[i]
			e.announced, e.date = e.date, f.LastDate
		}
	}
}
