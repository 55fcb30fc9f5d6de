package synth

import (
	"archive/zip"
	"compress/flate"
	"fmt"
	"io"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// FilingOptions sizes a quarter of Form 13F filings.
type FilingOptions struct {
	Seed     uint64
	Managers int
	// Rows is roughly the number of positions in all.
	Rows int
	// Shuffled deals the positions out again, keeping every manager's and every stock's count, so that no pair is left.
	Shuffled bool
}

// DefaultFilings is a quarter of the real size.
func DefaultFilings() FilingOptions { return FilingOptions{Seed: 1, Managers: 8500, Rows: 3_000_000} }

// Filings is a quarter of 13F filings: dense holdings, listed by manager.
type Filings struct {
	Managers   []Manager
	Companies  []Company // Code is the CUSIP
	Portfolios [][]int32 // each manager's stocks
	// Pairs are the planted pairs of managers who share 70% of their portfolios, smaller number first.
	Pairs [][2]int32

	seed uint64
}

// Manager is one filer.
type Manager struct {
	CIK, Name string
}

const (
	sharedPortfolio  = 0.7
	managersPerPair  = 40
	smallestPairSize = 20
)

// GenerateFilings draws portfolio sizes from a log-normal distribution, and stocks by a popularity that
// falls with rank, so that the best-known stocks are in most portfolios.
func GenerateFilings(o FilingOptions) *Filings {
	names, rng := newNamer(), stream(o.Seed, filingStream)
	managers := max(o.Managers, 0)
	meanSize := float64(o.Rows) / float64(max(managers, 1))
	f := &Filings{
		Companies: listCompanies(int(max(35*meanSize, 100)), names, stream(o.Seed, companyStream)),
		seed:      o.Seed,
	}
	popularity := make([]float64, len(f.Companies)) // cumulative
	total := 0.0
	for i := range f.Companies {
		f.Companies[i].Code = cusip(i)
		total += 1 / float64(i+40)
		popularity[i] = total
	}

	heldBy := make([]int, len(f.Companies)) // the last manager to draw each stock, plus one
	for manager := range managers {
		const sigma = 1.2
		size := int(meanSize*math.Exp(sigma*rng.NormFloat64()-sigma*sigma/2)) + 1
		size = min(size, len(f.Companies)/2)
		var portfolio []int32
		if len(f.Pairs) < manager/managersPerPair && len(f.Portfolios[manager-1]) >= smallestPairSize && !f.paired(manager-1) {
			model := slices.Clone(f.Portfolios[manager-1])
			rng.Shuffle(len(model), func(i, j int) { model[i], model[j] = model[j], model[i] })
			size, portfolio = len(model), model[:int(math.Round(sharedPortfolio*float64(len(model))))]
			for _, stock := range f.Portfolios[manager-1] {
				heldBy[stock] = manager + 1
			}
			f.Pairs = append(f.Pairs, [2]int32{int32(manager - 1), int32(manager)})
		}
		for len(portfolio) < size {
			if stock, _ := slices.BinarySearch(popularity, total*rng.Float64()); heldBy[stock] != manager+1 {
				portfolio, heldBy[stock] = append(portfolio, int32(stock)), manager+1
			}
		}
		f.Portfolios = append(f.Portfolios, portfolio)
		f.Managers = append(f.Managers, Manager{CIK: fmt.Sprintf("%010d", 9_000_001+manager), Name: names.fund(rng)})
	}
	if o.Shuffled {
		f.shuffle(rng)
	}
	return f
}

func (f *Filings) paired(manager int) bool {
	return len(f.Pairs) > 0 && f.Pairs[len(f.Pairs)-1][1] == int32(manager)
}

// shuffle swaps the stocks of two random positions wherever neither manager holds the other's already.
// It is another method than the trades that the validation shuffles with, so that it can test them.
func (f *Filings) shuffle(rng *rand.Rand) {
	type position struct{ manager, stock int32 }
	var positions []position
	held := make([]uint64, len(f.Managers)*len(f.Companies)/64+1)
	bit := func(manager, stock int32) (*uint64, uint64) {
		i := int(manager)*len(f.Companies) + int(stock)
		return &held[i/64], 1 << (i % 64)
	}
	flip := func(manager, stock int32) { word, mask := bit(manager, stock); *word ^= mask }
	holds := func(manager, stock int32) bool { word, mask := bit(manager, stock); return *word&mask != 0 }
	for manager, portfolio := range f.Portfolios {
		for _, stock := range portfolio {
			positions = append(positions, position{int32(manager), stock})
			flip(int32(manager), stock)
		}
		f.Portfolios[manager] = portfolio[:0]
	}
	const sweeps = 10
	for i := range sweeps * len(positions) {
		a, b := &positions[i%len(positions)], &positions[rng.IntN(len(positions))]
		if !holds(a.manager, b.stock) && !holds(b.manager, a.stock) {
			flip(a.manager, a.stock)
			flip(b.manager, b.stock)
			a.stock, b.stock = b.stock, a.stock
			flip(a.manager, a.stock)
			flip(b.manager, b.stock)
		}
	}
	for _, p := range positions {
		f.Portfolios[p.manager] = append(f.Portfolios[p.manager], p.stock)
	}
	f.Pairs = nil
}

// cusip numbers an issuer from 990000 up, the range that is reserved for private use, and adds the check digit.
func cusip(i int) string {
	code := fmt.Sprintf("99%04d%02d", i%10_000, 10+i/10_000)
	sum := 0
	for place, digit := range code {
		value := int(digit-'0') << (place % 2)
		sum += value/10 + value%10
	}
	return code + strconv.Itoa((10-sum%10)%10)
}

// File is the quarter as the SEC publishes it: a zip of three tab-separated tables.
func (f *Filings) File() File {
	return File{"2024q4_form13f.zip", func(w io.Writer) error {
		archive := zip.NewWriter(w)
		archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
			return flate.NewWriter(w, flate.BestSpeed)
		})
		for _, part := range []struct {
			name string
			rows iter.Seq[[]string]
		}{{"SUBMISSION.tsv", f.submissions()}, {"COVERPAGE.tsv", f.coverPages()}, {"INFOTABLE.tsv", f.positions}} {
			entry, err := archive.Create(part.name)
			if err != nil {
				return err
			}
			if err := writeRows(entry, '\t', part.rows); err != nil {
				return err
			}
		}
		return archive.Close()
	}}
}

const filingPeriod = "31-DEC-2024"

func (m Manager) accession() string { return m.CIK + "-25-000001" }

func (f *Filings) submissions() iter.Seq[[]string] {
	header := strings.Fields("ACCESSION_NUMBER FILING_DATE SUBMISSIONTYPE CIK PERIODOFREPORT")
	return table(header, len(f.Managers), func(row []string, i int) []string {
		return append(row, f.Managers[i].accession(), "14-FEB-2025", "13F-HR", f.Managers[i].CIK, filingPeriod)
	})
}

func (f *Filings) coverPages() iter.Seq[[]string] {
	header := strings.Fields("ACCESSION_NUMBER REPORTCALENDARORQUARTER ISAMENDMENT AMENDMENTNO AMENDMENTTYPE FILINGMANAGER_NAME REPORTTYPE")
	return table(header, len(f.Managers), func(row []string, i int) []string {
		return append(row, f.Managers[i].accession(), filingPeriod, "N", "", "", f.Managers[i].Name, "13F HOLDINGS REPORT")
	})
}

// positions yields the information table. As in real filings, some positions take two rows and some have a put beside them.
func (f *Filings) positions(yield func([]string) bool) {
	more := yield(strings.Fields("ACCESSION_NUMBER INFOTABLE_SK NAMEOFISSUER TITLEOFCLASS CUSIP FIGI VALUE SSHPRNAMT " +
		"SSHPRNAMTTYPE PUTCALL INVESTMENTDISCRETION OTHERMANAGER VOTING_AUTH_SOLE VOTING_AUTH_SHARED VOTING_AUTH_NONE"))
	rng := stream(f.seed, holdingStream)
	var row []string
	line := 0
	for manager, portfolio := range f.Portfolios {
		accession := f.Managers[manager].accession()
		add := func(stock int32, option, discretion string) {
			line++
			shares := 1 + int(2e4*math.Exp(1.5*rng.NormFloat64()))
			price, amount := 5+int(stock)*37%200, strconv.Itoa(shares)
			row = append(row[:0], accession, strconv.Itoa(line), f.Companies[stock].Name, "COM", f.Companies[stock].Code, "",
				strconv.Itoa(shares*price), amount, "SH", option, discretion, "", amount, "0", "0")
			more = more && yield(row)
		}
		for _, stock := range portfolio {
			add(stock, "", "SOLE")
			switch rng.IntN(100) {
			case 0:
				add(stock, "Put", "SOLE")
			case 1, 2:
				add(stock, "", "DFND")
			}
		}
	}
}
