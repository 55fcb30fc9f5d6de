package loader

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/loader/internal/layouts"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// ReadBook reads an analyst's list of stocks. Of the options it takes those on columns, the header, the
// encoding, the sheet and numbers.
func ReadBook(ctx context.Context, path string, opts Options) (*market.Listing, error) {
	columns := opts.Columns
	for _, name := range sortedKeys(columns) {
		if !slices.Contains(layouts.BookRoles(), layouts.RoleNamed(name)) {
			return nil, market.BadInput("--columns has no role %q for a book; the roles are stock, name, full_name, weight, value, shares, close, side, asset_class and date", name)
		}
	}
	opts.Columns = nil
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	sources, release, err := openAll([]string{path})
	defer release()
	if err != nil {
		return nil, err
	}
	var found []*input
	var unknown error
	for _, source := range sources {
		tables, err := source.Tables(ctx, formats.Options{Encoding: opts.Encoding, Sheet: opts.Sheet})
		if err != nil {
			return nil, err
		}
		for _, t := range tables {
			if names := namesInOneRow(t); names != nil && len(tables) == 1 && len(columns) == 0 {
				return ParseBook(names)
			}
			layout, err := (&layouts.Recogniser{Columns: columns, Header: opts.Header}).RecogniseBook(t)
			if errors.As(err, new(layouts.UnknownTable)) {
				unknown = err
			} else if err != nil {
				return nil, err
			} else {
				found = append(found, newInput(t, layout, newFile(t), &opts))
			}
		}
	}
	if headed := slices.DeleteFunc(slices.Clone(found), func(in *input) bool { return len(in.Headers) == 0 }); len(headed) > 0 {
		found = headed // the other sheets are notes
	}
	switch len(found) {
	case 0:
		return nil, cmp.Or[error](unknown, market.Complaint(path, 0, "it is empty"))
	case 1:
		return found[0].readBook()
	}
	return nil, market.Complaint(path, 0, "%s and %s could both be the book; choose with --sheet, or save one by itself", found[0].table.Name, found[1].table.Name)
}

// namesInOneRow returns the cells of a table such as "AAPL, MSFT, XOM", or nil.
func namesInOneRow(t *formats.Table) []string {
	noName := func(text string) bool {
		return values.IsNumber(text) && !market.HasSixDigits(text) || layouts.HeadsStocks(text)
	}
	if len(t.Head) != 1 || len(t.Head[0].Cells) < 2 || slices.ContainsFunc(t.Head[0].Cells, noName) {
		return nil
	}
	return t.Head[0].Cells
}

// ParseBook reads stocks as they are typed: each a code or a name, perhaps with "=" and a weight.
func ParseBook(words []string) (*market.Listing, error) {
	listing := &market.Listing{}
	for _, word := range words {
		line := market.Line{Code: values.Text(word), Size: math.NaN()}
		if at := strings.LastIndex(word, "="); at > 0 && values.IsNumber(word[at+1:]) {
			size, ok := values.ParseNumber(word[at+1:], values.Point, 0)
			if !ok {
				return nil, market.BadInput("write the weight in %q with a decimal point", word)
			}
			measure := market.InWeights
			if size.Percent {
				measure = market.InPercent
			}
			if listing.Measure != market.Unsized && listing.Measure != measure {
				return nil, market.BadInput("write every weight with a percent sign, or none; %q differs", word)
			}
			line.Code, line.Size, listing.Measure = values.Text(word[:at]), size.Value, measure
		}
		if line.Cash = isCash(line.Code); line.Code != "" {
			listing.Lines = append(listing.Lines, line)
		}
	}
	return listing, nil
}

// bookReader reads the rows of a book in turn.
type bookReader struct {
	*cursor
	listing market.Listing
	size    *layouts.Column
	sum     float64 // of the sizes so far, as they are written
	signed  []int   // the lines of the sizes that have a percent sign
	bare    []int   // and of those that do not
	dates   map[string]string
}

func (in *input) readBook() (*market.Listing, error) {
	r := &bookReader{cursor: in.newCursor(nil), size: in.Column(layouts.RoleWeight), dates: map[string]string{}}
	for role, measure := range map[layouts.Role]market.Measure{layouts.RoleWeight: market.InWeights, layouts.RoleValue: market.InValue, layouts.RoleShares: market.InShares} {
		if in.Has(role) {
			r.size, r.listing.Measure, r.listing.Column = in.Column(role), measure, in.Column(role).Text
		}
	}
	in.numberColumns = []int{r.size.Index}
	if r.listing.Measure == market.InShares && in.Has(layouts.RoleClose) {
		in.numberColumns = append(in.numberColumns, in.Column(layouts.RoleClose).Index)
		r.listing.Measure, r.listing.Column = market.InValue, r.size.Text+" × "+in.Column(layouts.RoleClose).Text
	}
	if err := in.table.Scan(r.visit); err != nil {
		return nil, err
	}
	if len(r.listing.Lines) == 0 {
		return nil, market.Complaint(in.table.Name, 0, "it lists no stock")
	}
	inPercent := r.size.Percent || in.opts.PercentUnit == "percent"
	switch {
	case len(r.signed) > 0 && len(r.bare) > 0 && !inPercent:
		return nil, market.Complaint(in.table.Name, r.bare[0], "this weight has no percent sign, and that of line %d has; write them all one way", r.signed[0])
	case r.listing.Measure != market.InWeights:
	case inPercent || len(r.signed) > 0 || r.size.BasisPoints:
		r.listing.Measure = market.InPercent
	case in.opts.PercentUnit == "fraction":
		r.listing.Measure = market.InFraction
	}
	return &r.listing, nil
}

func (r *bookReader) visit(row formats.Row) error {
	if r.row = row; row.Line < r.firstLine {
		return nil
	}
	nameAt := r.Column(layouts.RoleName).Index
	if nameAt < 0 {
		nameAt = r.Column(layouts.RoleFullName).Index
	}
	line := market.Line{Code: r.text(r.Column(layouts.RoleStock).Index), Name: r.text(nameAt), Size: math.NaN()}
	why, skip := r.notData(row)
	switch {
	case why == lost(slipped) && len(row.Cells) > r.width && r.width == 1: // "Apple, Inc."
		line.Code, line.Name = nameIn(strings.Join(row.Cells, ", ")), ""
	case why == lost(slipped) && (len(row.Cells) > r.width || len(row.Cells) > max(1, r.size.Index)):
		r.fail("it has %d cells, and the other rows %d; check the separator, and that text with one in it is in quotes", len(row.Cells), r.width)
		return r.err
	case why == lost(slipped):
	case why == aNote && !strings.ContainsAny(row.Cell(0), ":：#*©。") && strings.Count(row.Cell(0), " ") < 8: // a name with no size
	case skip:
		return nil
	}
	text := cmp.Or(line.Code, line.Name)
	if text == "" && values.Missing(row.Cell(r.size.Index)) || strings.IndexAny(text, "#`") == 0 || parseStock(text).noData != nil {
		return nil
	}
	if r.size.Present() && r.readSize(&line) {
		return r.err
	}
	if text == "" {
		line.Name = "line " + strconv.Itoa(row.Line)
	}
	line.Cash = r.otherAsset(r.Column(layouts.RoleAssetClass).Index, []int{r.Column(layouts.RoleStock).Index, nameAt})
	if date := r.text(r.Column(layouts.RoleDate).Index); r.dates[text] != "" && r.dates[text] != date && r.size.Present() {
		r.fail("%s is listed at two dates; keep the rows of one, or to add them up as lots, give --columns date=", text)
	} else {
		r.dates[text] = date
	}
	r.checkLength(line.Code, line.Name)
	r.listing.Lines = append(r.listing.Lines, line)
	return r.err
}

// readSize reports whether the row is a total: one that has the sum of the rows above, and no name or that of Total.
func (r *bookReader) readSize(line *market.Line) (total bool) {
	size := r.number(r.row.Cell(r.size.Index), r.size.Index, r.size.Shift)
	if math.IsNaN(size.Value) {
		return isTotal(line.Code)
	}
	if text := cmp.Or(line.Code, line.Name); (text == "" || strings.HasPrefix(strings.ToLower(text), "total") || strings.HasSuffix(strings.ToLower(text), "total")) &&
		math.Abs(size.Value-r.sum) <= 0.02*math.Abs(r.sum) && len(r.listing.Lines) > 1 {
		return true
	}
	if size.Percent {
		r.signed = append(r.signed, r.row.Line)
	} else if size.Value != 0 {
		r.bare = append(r.bare, r.row.Line)
	}
	if line.Size = size.Value; layouts.ShortWords.In(r.text(r.Column(layouts.RoleSide).Index)) {
		line.Size = -math.Abs(line.Size)
	}
	r.sum += line.Size
	if r.size.BasisPoints {
		line.Size /= 100
	}
	if price := r.Column(layouts.RoleClose); r.size.Role == layouts.RoleShares && price.Present() {
		line.Size *= r.number(r.row.Cell(price.Index), price.Index, price.Shift).Value
	}
	return false
}
