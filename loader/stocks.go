package loader

import (
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// What [stockList.add] returns for a cell that names no stock.
const (
	noStock      = -1
	slippedStock = -2
)

// stockList numbers the stocks of one part of a table, normalising each spelling once.
type stockList struct {
	byText   map[string]int32
	ids      []string
	names    []string // as written, of those that have no code
	used     []bool
	position []int32 // in the file's list, once it is made
	mentions map[mention]int32

	seldomRepeated bool
	lastText       string
	last           int32
}

// mention is a company's name, met in passing in a number of rows.
type mention struct {
	stock          int32
	date           market.Date
	name, fullName string
	rows           int32
}

// reserve makes room for a part in which most rows have a stock of their own, so that looking one up would not pay.
func (s *stockList) reserve(rows int) {
	s.ids, s.names, s.used = make([]string, 0, rows), make([]string, 0, rows), make([]bool, 0, rows)
	s.seldomRepeated = true
}

func (s *stockList) add(text string) int32 {
	switch {
	case text == "":
		return noStock
	case text == s.lastText:
	case s.seldomRepeated:
		s.lastText, s.last = text, s.insert(nameIn(text))
	default:
		at, known := s.byText[text]
		if !known {
			if at = s.insert(nameIn(text)); s.byText == nil {
				s.byText = map[string]int32{}
			}
			s.byText[text] = at
		}
		s.lastText, s.last = text, at
	}
	return s.last
}

func (s *stockList) insert(text string) int32 {
	id, isCode := market.StockCode(text)
	switch {
	case text == "":
		return noStock
	case !isCode && values.IsNumber(text) && !strings.ContainsAny(text, "KMBTkmbt"), text[0] <= '9' && !values.Digits(text) && strings.ContainsAny(text, "-/") && isDate(text):
		return slippedStock
	case isCode:
		text = ""
	default:
		id = market.HolderID(text)
	}
	s.ids, s.names, s.used = append(s.ids, id), append(s.names, text), append(s.used, false)
	return int32(len(s.ids) - 1)
}

// use records that a row about the stock is kept, with any names that it gives the company.
func (s *stockList) use(stock int32, date market.Date, name, fullName string) {
	s.used[stock] = true
	if own := s.names[stock]; own != "" {
		name, fullName = own, own
	}
	if name != "" || fullName != "" {
		if s.mentions == nil {
			s.mentions = map[mention]int32{}
		}
		s.mentions[mention{stock: stock, date: date, name: name, fullName: fullName}]++
	}
}

// stockOf returns the row's stock, or skips the row.
func (c *cursor) stockOf(list *stockList, index int) (stock int32, ok bool) {
	text := c.row.Cell(index)
	if index < 0 {
		text = c.stock
	}
	switch stock = list.add(text); stock {
	case noStock:
		c.skip(lost("no stock"))
	case slippedStock:
		c.skip(lost(slipped))
	}
	return stock, stock >= 0
}

// numberStocks makes the file's list of stocks from those of its parts, and restores the leading
// zeros of codes in a column that is known, or seen, to hold longer ones.
func (f *file) numberStocks(lists []*stockList, known trait) {
	width, count := 0, 0
	for _, list := range lists {
		count += len(list.ids)
	}
	ids := make([]string, 0, count)
	for _, list := range lists {
		for i, id := range list.ids {
			if list.used[i] {
				ids = append(ids, id)
			}
			if len(id) == 6 && values.Digits(id) {
				width = 6
			}
		}
	}
	switch known {
	case sixDigits:
		width = 6
	case nineLong:
		width = 9
	}
	for i, id := range ids {
		ids[i] = withZeros(id, width)
	}
	var positions []int32
	f.stocks, positions = distinct(ids)
	for _, list := range lists {
		list.position = make([]int32, len(list.ids))
		for i, used := range list.used {
			if used {
				list.position[i], positions = positions[0], positions[1:]
			}
		}
		for m, rows := range list.mentions {
			m.stock, m.rows, m.name, m.fullName = list.position[m.stock], rows, strings.Clone(m.name), strings.Clone(m.fullName)
			f.mentions = append(f.mentions, m)
		}
		*list = stockList{position: list.position}
	}
}

// withZeros pads a number to a width. One that starts with a zero has lost none.
func withZeros(id string, width int) string {
	if len(id) < width && values.Digits(id) && id[0] != '0' {
		return strings.Repeat("0", width-len(id)) + id
	}
	return id
}

// mergeStocks returns the sorted ids of all the files' stocks and, for each file, where its own are among them.
func mergeStocks(files []*file) (ids []string, positions [][]int32) {
	if len(files) == 1 {
		return files[0].stocks, [][]int32{inOrder(len(files[0].stocks))}
	}
	for _, f := range files {
		ids = append(ids, f.stocks...)
	}
	ids, all := distinct(ids)
	for _, f := range files {
		positions, all = append(positions, all[:len(f.stocks)]), all[len(f.stocks):]
	}
	return ids, positions
}

// distinct returns the different keys in order, as copies that keep no file in memory, and each key's position among them.
func distinct(keys []string) (sorted []string, positions []int32) {
	positions, sorted = make([]int32, len(keys)), make([]string, 0, len(keys))
	for _, at := range sortedOrder(keys) {
		if len(sorted) == 0 || keys[at] != sorted[len(sorted)-1] {
			sorted = append(sorted, keys[at])
		}
		positions[at] = int32(len(sorted) - 1)
	}
	if len(sorted) < len(keys)/2 {
		sorted = slices.Clone(sorted)
	}
	pack(len(sorted), func(i int) *string { return &sorted[i] })
	return sorted, positions
}

// pack moves strings into one of their own, so that they keep no file in memory.
func pack(count int, at func(int) *string) {
	size := 0
	for i := range count {
		size += len(*at(i))
	}
	var packed strings.Builder
	packed.Grow(size)
	for i := range count {
		text, start := at(i), packed.Len()
		packed.WriteString(*text)
		*text = packed.String()[start:]
	}
}

func listsOf[T any](parts []*T, list func(*T) *stockList) []*stockList {
	lists := make([]*stockList, len(parts))
	for i, part := range parts {
		lists[i] = list(part)
	}
	return lists
}
