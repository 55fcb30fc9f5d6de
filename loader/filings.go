package loader

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// The files of one of the SEC's quarterly 13F data sets.
const (
	submissionFile = "SUBMISSION.tsv"
	coverFile      = "COVERPAGE.tsv"
	positionsFile  = "INFOTABLE.tsv"
)

// quarter is a 13F data set's files, by upper-case name.
type quarter map[string]formats.Source

func (q quarter) file(name string) formats.Source { return q[strings.ToUpper(name)] }

// separate13F takes out of the sources every zip or folder that holds a 13F data set.
func separate13F(sources []formats.Source) (quarters []quarter, rest []formats.Source, err error) {
	needed := []string{submissionFile, coverFile, positionsFile}
	others := strings.Fields("OTHERMANAGER.TSV OTHERMANAGER2.TSV SIGNATURE.TSV SUMMARYPAGE.TSV")
	byFolder := map[string]quarter{}
	for _, source := range sources {
		folder, name := path.Split(filepath.ToSlash(source.Name))
		name = strings.TrimSuffix(strings.ToUpper(name), ".GZ")
		if slices.ContainsFunc(needed, func(n string) bool { return strings.EqualFold(n, name) }) {
			if byFolder[folder] == nil {
				byFolder[folder] = quarter{}
			}
			byFolder[folder][name] = source
		} else {
			rest = append(rest, source)
		}
	}
	rest = slices.DeleteFunc(rest, func(source formats.Source) bool {
		folder, name := path.Split(filepath.ToSlash(source.Name))
		return byFolder[folder] != nil && slices.Contains(others, strings.ToUpper(name))
	})
	for _, folder := range sortedKeys(byFolder) {
		for _, name := range needed {
			if byFolder[folder].file(name).Name == "" {
				return nil, nil, complaint(path.Clean(folder), 0, "the 13F data set lacks %s; load the SEC's zip, or a folder with %s", name, strings.Join(needed, ", "))
			}
		}
		quarters = append(quarters, byFolder[folder])
	}
	return quarters, rest, nil
}

// filing is one manager's report, or an amendment of it.
type filing struct {
	accession     string
	quarter       int
	manager       market.Holder
	period, filed market.Date
	number        int         // of the amendment
	amends        market.Mode // Ask for an original
	covered       bool
	replaced      bool
}

// read13F reads the data sets together, since one quarter's may amend another's filings.
func (r *reader) read13F(ctx context.Context, quarters []quarter) (files []*file, amendments map[market.Report]market.Mode, err error) {
	filings := map[string]*filing{}
	for i, q := range quarters {
		if err := readFilings(ctx, q, i, filings); err != nil {
			return nil, nil, err
		}
	}
	amendments = applyAmendments(filings)
	for i, q := range quarters {
		f, err := readPositions(ctx, q.file(positionsFile), i, filings)
		if err != nil {
			return nil, nil, err
		}
		files = append(files, f)
		r.advance(q.file(submissionFile).Size + q.file(coverFile).Size + q.file(positionsFile).Size)
	}
	return files, amendments, nil
}

func readFilings(ctx context.Context, q quarter, position int, filings map[string]*filing) error {
	source := q.file(submissionFile)
	err := eachRecord(ctx, source, "ACCESSION_NUMBER SUBMISSIONTYPE CIK FILING_DATE PERIODOFREPORT", func(line int, fields []string) error {
		if filings[fields[0]] != nil || !strings.HasPrefix(strings.ToUpper(fields[1]), "13F-HR") { // a notice lists no holdings
			return nil
		}
		filed, period := values.ParseDate(fields[3]), values.ParseDate(fields[4])
		if !filed.Certain() || !period.Certain() || !values.Digits(fields[2]) {
			return complaint(source.Name, line, "the filing needs a CIK and two dates such as 31-DEC-2024, and has %q, %q and %q", fields[2], fields[3], fields[4])
		}
		f := &filing{accession: strings.Clone(fields[0]), quarter: position, filed: filed[0], period: period[0]}
		f.manager.ID = market.IDPrefix + withZeros(strings.TrimLeft(fields[2], "0"), 10)
		filings[f.accession] = f
		return nil
	})
	if err != nil {
		return err
	}
	source = q.file(coverFile)
	return eachRecord(ctx, source, "ACCESSION_NUMBER FILINGMANAGER_NAME AMENDMENTTYPE AMENDMENTNO", func(_ int, fields []string) error {
		if f := filings[fields[0]]; f != nil && f.quarter == position {
			f.covered, f.manager.Name = true, strings.Clone(secText(fields[1]))
			f.number, _ = strconv.Atoi(fields[3])
			switch strings.ToUpper(fields[2]) {
			case "RESTATEMENT":
				f.amends = market.Replace
			case "NEW HOLDINGS":
				f.amends = market.Merge
			}
		}
		return nil
	})
}

func secText(text string) string { return nameIn(strings.ToValidUTF8(text, "")) }

// applyAmendments marks the filings that a later original or restatement replaces, and says of each
// amended report whether what remains is the whole of it or an addition.
func applyAmendments(filings map[string]*filing) (modes map[market.Report]market.Mode) {
	byReport := map[market.Report][]*filing{}
	for _, f := range filings {
		report := market.Report{Owner: f.manager.ID, Portfolio: true, Date: f.period}
		byReport[report] = append(byReport[report], f)
	}
	for report, chain := range byReport {
		slices.SortFunc(chain, func(a, b *filing) int {
			return cmp.Or(cmp.Compare(b.filed, a.filed), cmp.Compare(b.number, a.number), strings.Compare(b.accession, a.accession))
		})
		mode := market.Merge
		for _, f := range chain {
			if f.replaced = mode != market.Merge; !f.replaced {
				mode = f.amends
			}
		}
		if mode != market.Ask {
			if modes == nil {
				modes = map[market.Report]market.Mode{}
			}
			modes[report] = mode
		}
	}
	return modes
}

// secColumns finds the named columns in a header.
func secColumns(source formats.Source, header formats.Row, names string) (indexes []int, err error) {
	for name := range strings.FieldsSeq(names) {
		at := slices.IndexFunc(header.Cells, func(text string) bool { return strings.EqualFold(text, name) })
		if at < 0 {
			return nil, complaint(source.Name, header.Line, "the column %s is missing; 13F files must be as the SEC publishes them, in UTF-8 with tabs", name)
		}
		indexes = append(indexes, at)
	}
	return indexes, nil
}

// eachRecord visits the named fields of each row of one of a data set's small files.
func eachRecord(ctx context.Context, source formats.Source, names string, visit func(line int, fields []string) error) error {
	var indexes []int
	var fields []string
	return source.StreamTabs(ctx, func(part formats.Part) error {
		return part.Scan(func(row formats.Row) (err error) {
			if indexes == nil {
				indexes, err = secColumns(source, row, names)
				return err
			}
			fields = fields[:0]
			for _, index := range indexes {
				fields = append(fields, row.Cell(index))
			}
			return visit(row.Line, fields)
		})
	})
}
