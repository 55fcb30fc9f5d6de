package loader

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/stakegraph/stakegraph/loader/internal/formats"
	"github.com/stakegraph/stakegraph/loader/internal/layouts"
	"github.com/stakegraph/stakegraph/loader/internal/values"
	"github.com/stakegraph/stakegraph/market"
)

// The files of one of the SEC's quarterly 13F data sets.
const (
	submissionFile = "SUBMISSION.tsv"
	coverFile      = "COVERPAGE.tsv"
	positionsFile  = "INFOTABLE.tsv"
	unusedFiles    = "OTHERMANAGER.TSV OTHERMANAGER2.TSV SIGNATURE.TSV SUMMARYPAGE.TSV"
)

// quarter is a 13F data set's files, by upper-case name.
type quarter map[string]formats.Source

func (q quarter) file(name string) formats.Source { return q[strings.ToUpper(name)] }

// separate13F finds every zip or folder that holds a 13F data set. Of a set's files it leaves only
// INFOTABLE.tsv among the sources, and it returns the sets by the name of that source.
func separate13F(sources []formats.Source) (rest []formats.Source, quarters map[string]quarter, err error) {
	needed, others := []string{submissionFile, coverFile, positionsFile}, strings.Fields(unusedFiles)
	byFolder := map[string]quarter{}
	for _, source := range sources {
		folder, name := path.Split(filepath.ToSlash(source.Name))
		name = secName(name)
		if slices.ContainsFunc(needed, func(n string) bool { return strings.EqualFold(n, name) }) {
			if byFolder[folder] == nil {
				byFolder[folder] = quarter{}
			}
			if byFolder[folder][name] = source; !strings.EqualFold(name, positionsFile) {
				continue
			}
		}
		rest = append(rest, source)
	}
	quarters = map[string]quarter{}
	for _, folder := range sortedKeys(byFolder) {
		q := byFolder[folder]
		for _, name := range needed {
			if q.file(name).Name == "" {
				return nil, nil, market.Complaint(path.Clean(folder), 0, "the 13F data set lacks %s; load the SEC's zip, or a folder with %s", name, strings.Join(needed, ", "))
			}
		}
		quarters[q.file(positionsFile).Name] = q
	}
	return slices.DeleteFunc(rest, func(source formats.Source) bool {
		folder, name := path.Split(filepath.ToSlash(source.Name))
		name = secName(name)
		second := strings.EqualFold(name, positionsFile) && quarters[source.Name] == nil // as where it is there both packed and not
		return byFolder[folder] != nil && (second || slices.Contains(others, name))
	}), quarters, nil
}

// read returns a data set as one table of holdings.
func (q quarter) read(ctx context.Context) ([]*file, error) {
	source, digest := q.file(positionsFile).Hashed()
	submissions, submissionsDigest := q.file(submissionFile).Hashed()
	covers, coversDigest := q.file(coverFile).Hashed()
	f := newFile(&formats.Table{Name: source.Name, Format: formats.Text, Encoding: "UTF-8", Separator: '\t'})
	f.Kind, f.Layout = market.KindHoldings, layouts.Shape13F
	f.Mapping = []Mapped{
		{"holder", "FILINGMANAGER_NAME"}, {"holder_id", "CIK"}, {"date", "PERIODOFREPORT"},
		{"stock", "CUSIP"}, {"name", "NAMEOFISSUER"}, {"shares", "SSHPRNAMT"}, {"value", "VALUE"},
	}
	filings, err := readFilings(ctx, submissions, covers)
	if err != nil {
		return nil, err
	}
	rows, err := readPositions(ctx, source, filings, f)
	if err != nil {
		return nil, err
	}
	if f.Rows == 0 && len(filings.filings) == 0 {
		f.unread = market.Complaint(f.Name, 0, "it has no rows")
	}
	f.reading.With = map[string]string{submissionFile: submissionsDigest(), coverFile: coversDigest()}
	return []*file{f}, f.setRows(rows, source, digest())
}

// filingList is the filings of a data set. The ledger decides which of them count,
// since another data set may amend them.
type filingList struct {
	filings   []market.Filing
	managers  []market.Spelling // beside them
	positions map[string]int32  // by accession number
}

func readFilings(ctx context.Context, submissions, covers formats.Source) (*filingList, error) {
	submitted, err := readSubmissions(ctx, submissions)
	if err != nil {
		return nil, err
	}
	list := &filingList{positions: map[string]int32{}}
	return list, eachRecord(ctx, covers, "ACCESSION_NUMBER FILINGMANAGER_NAME AMENDMENTTYPE AMENDMENTNO", func(line int, fields []string) error {
		filing, known := submitted[fields[0]]
		if !known {
			return nil
		}
		delete(submitted, filing.Accession)
		filing.Number, _ = strconv.Atoi(fields[3])
		switch strings.ToUpper(fields[2]) {
		case "RESTATEMENT":
			filing.Amends = market.Replace
		case "NEW HOLDINGS":
			filing.Amends = market.Merge
		}
		manager := market.Spelling{ID: filing.Manager, Name: secText(fields[1])}
		list.positions[filing.Accession] = int32(len(list.filings))
		list.filings, list.managers = append(list.filings, filing), append(list.managers, manager)
		return checkLength(covers.Name, line, manager.Name)
	})
}

// readSubmissions returns the filings by accession number.
func readSubmissions(ctx context.Context, source formats.Source) (map[string]market.Filing, error) {
	filings := map[string]market.Filing{}
	return filings, eachRecord(ctx, source, "ACCESSION_NUMBER SUBMISSIONTYPE CIK FILING_DATE PERIODOFREPORT", func(line int, fields []string) error {
		form := strings.TrimSuffix(strings.ToUpper(fields[1]), "/A")
		if _, twice := filings[fields[0]]; twice || form != "13F-HR" && form != "13F-NT" {
			return nil
		}
		filed, period := values.ParseDate(fields[3]), values.ParseDate(fields[4])
		if !filed.Certain() || !period.Certain() || !values.Digits(fields[2]) {
			return market.Complaint(source.Name, line, "the filing needs a CIK and two dates such as 31-DEC-2024, and has %q, %q and %q", fields[2], fields[3], fields[4])
		}
		const cikLength = 10
		accession, manager := strings.Clone(fields[0]), market.IDPrefix+market.WithZeros(strings.TrimLeft(fields[2], "0"), cikLength)
		filings[accession] = market.Filing{Accession: accession, Manager: manager, Period: period[0], Filed: filed[0], Notice: form == "13F-NT"}
		return checkLength(source.Name, line, manager)
	})
}

func secText(text string) string { return nameIn(strings.ToValidUTF8(text, "")) }

// secColumns finds the named columns in a header.
func secColumns(source formats.Source, header formats.Row, names string) (indexes []int, err error) {
	for name := range strings.FieldsSeq(names) {
		at := slices.IndexFunc(header.Cells, func(text string) bool { return strings.EqualFold(text, name) })
		if at < 0 {
			return nil, market.Complaint(source.Name, header.Line, "the column %s is missing; 13F files must be as the SEC publishes them, in UTF-8 with tabs", name)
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

// secName is the name of a 13F table however it was saved.
func secName(name string) string { return strings.TrimSuffix(strings.ToUpper(name), ".GZ") }
