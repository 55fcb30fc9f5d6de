package workspace

import (
	"cmp"
	"math"
	"path/filepath"

	"github.com/stakegraph/stakegraph/internal/synth"

	"github.com/stakegraph/stakegraph/market"
)

// mostGenerated bounds the holdings, and the closes, of one generated market, which is built in memory.
const mostGenerated = 50_000_000

// TruthFile says what was planted in generated data. A load of its folder passes over it.
const TruthFile = synth.TruthFile

type (
	// MarketOptions shape a generated market.
	MarketOptions = synth.Options
	// FilingOptions shape a generated quarter of Form 13F filings.
	FilingOptions = synth.FilingOptions
)

// DefaultMarket is the market of the demo.
func DefaultMarket() MarketOptions { return synth.Defaults() }

// DefaultFilings is a good start for [Workspace.GenerateFilings].
func DefaultFilings() FilingOptions { return synth.DefaultFilings() }

// Generated lists what a generator wrote.
type Generated struct {
	Files  []string `json:"files"` // names within Folder
	Folder string   `json:"folder"`
	Truth  string   `json:"truth"` // the path of the [TruthFile]
}

// GenerateMarket writes companies, holdings, prices and statements to dir, for scale times the options' stocks.
func (w *Workspace) GenerateMarket(dir string, options MarketOptions, scale float64) (*Generated, error) {
	stocks := math.Round(scale * float64(options.Stocks))
	priced := min(stocks, cmp.Or(float64(options.PricedStocks), stocks))
	if err := cmp.Or(
		within("--stocks times --scale", stocks, 1, mostGenerated/10),
		within("--quarters", options.Quarters, 1, min(400, int(mostGenerated/10/stocks))),
		within("--priced", options.PricedStocks, 0, mostGenerated),
		within("--days", options.Days, 0, min(25_000, int(mostGenerated/priced))),
		within("--co-movement", options.CoMovement, 0, 1),
		within("--ownership-risk", options.OwnershipRisk, 0, 10),
	); err != nil {
		return nil, err
	}
	options.Stocks = int(stocks)
	w.progress("generating", 0, 0)
	generated := synth.Generate(options)
	return w.saveGenerated(dir, generated.Truth(), generated.Files()...)
}

// GenerateFilings writes a quarter of Form 13F filings to dir, as the SEC's zip.
func (w *Workspace) GenerateFilings(dir string, options FilingOptions) (*Generated, error) {
	if err := cmp.Or(
		within("--managers", options.Managers, 1, 100_000),
		within("--rows", options.Rows, options.Managers, min(mostGenerated, 5000*options.Managers)),
	); err != nil {
		return nil, err
	}
	w.progress("generating", 0, 0)
	filings := synth.GenerateFilings(options)
	return w.saveGenerated(dir, filings.Truth(), filings.File())
}

// GenerateRegister writes a company register with deep groups and cross-holdings to dir.
func (w *Workspace) GenerateRegister(dir string, companies int, seed uint64) (*Generated, error) {
	if err := within("--companies", companies, 1, mostGenerated/5); err != nil {
		return nil, err
	}
	w.progress("generating", 0, 0)
	register := synth.Register(companies, seed)
	return w.saveGenerated(dir, register.Truth(), register.Files()...)
}

func (w *Workspace) saveGenerated(dir string, truth synth.Truth, files ...synth.File) (*Generated, error) {
	w.progress("writing", 0, 0)
	if err := synth.SaveWithTruth(dir, truth, files...); err != nil {
		return nil, err
	}
	generated := &Generated{Folder: dir, Truth: filepath.Join(dir, TruthFile)}
	for _, file := range files {
		generated.Files = append(generated.Files, file.Name)
	}
	return generated, nil
}

func within[Number int | float64](flag string, value, least, most Number) error {
	if value >= least && value <= most {
		return nil
	}
	return market.BadInput("%s must be from %.0f to %.0f here, not %v", flag, float64(least), float64(most), value)
}
