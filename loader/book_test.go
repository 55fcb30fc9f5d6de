package loader_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/loader"
	"github.com/stakegraph/stakegraph/market"
)

func readBook(t *testing.T, text string, opts loader.Options) (*market.Listing, error) {
	path := filepath.Join(t.TempDir(), "book.csv")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return loader.ReadBook(t.Context(), path, opts)
}

// spelt writes a listing as "code/name=weight", with a star for cash.
func spelt(listing *market.Listing) string {
	var sizes []float64
	for _, line := range listing.Lines {
		sizes = append(sizes, line.Size)
	}
	if listing.Measure != market.InShares {
		sizes, _ = market.Weigh(sizes, listing.Measure)
	}
	var words []string
	for i, line := range listing.Lines {
		word := strings.Trim(line.Code+"/"+line.Name, "/")
		if !math.IsNaN(sizes[i]) {
			word += fmt.Sprintf("=%.4g", sizes[i])
		}
		if line.Cash {
			word += "*"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestBooksAsPeopleSaveThem(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"codes alone":             {"600519\n2\n000858.SZ\n", "600519 2 000858.SZ"},
		"one code":                {"600519\n", "600519"},
		"tickers like words":      {"LOW\nKEY\nALL\nT\n", "LOW KEY ALL T"},
		"names, and a comment":    {"# core\nAsh Security Corp\nElm, Inc.\nOak\nYew\n", "Ash Security Corp Elm, Inc. Oak Yew"},
		"in one row":              {"AA, BB, CC\n", "AA BB CC"},
		"a header alone":          {"Tickers\nAA\nBB\n", "AA BB"},
		"fractions, no header":    {"600519,0.6\n000002,0.4\n", "600519=0.6 000002=0.4"},
		"numbered, with names":    {"1,600519,云雀,60\n2,000002,白鹭,40\n", "600519/云雀=0.6 000002/白鹭=0.4"},
		"a part of a book":        {"ticker,weight\nAA,5%\nBB,3%\n", "AA=0.05 BB=0.03"},
		"percent in the header":   {"ticker,Weight (%)\nAA,0.5\nBB,0.3\n", "AA=0.005 BB=0.003"},
		"parts":                   {"ticker,weight\nAA,3\nBB,1\n", "AA=0.75 BB=0.25"},
		"basis points":            {"ticker,weight (bps)\nAA,250\nBB,100\n", "AA=0.025 BB=0.01"},
		"decimal commas":          {"Ticker;Gewichtung\nAA;60,5\nBB;39,5\n", "AA=0.605 BB=0.395"},
		"titles, cash, a total":   {"Core fund\nAs of 2024-12-31\nSymbol,Name,Market Value\nAA,Ash,\"$6,000\"\nBB,Elm,\"$3,000\"\nUSD,Cash,\"$1,000\"\nTotal,,\"$10,000\"\n", "AA/Ash=0.6 BB/Elm=0.3 USD/Cash=0.1*"},
		"a total with no name":    {"stock,value\nAA,30\nBB,10\n,40\n", "AA=0.75 BB=0.25"},
		"Total, the company":      {"name,weight\nAsh,50%\nElm,30%\nTotal,20%\nTotal,100%\n", "Ash=0.5 Elm=0.3 Total=0.2"},
		"a broker's export":       {"证券代码,证券名称,股票余额,成本价,市价,盈亏比例(%),市值\n600519,云雀,100,500,600,20,60000\n000002,白鹭,1000,25,20,-20,20000\n合计,,,,,,80000\n", "600519/云雀=0.75 000002/白鹭=0.25"},
		"shorts by sign":          {"ticker,value\nAA,300\nBB,(100)\n", "AA=0.75 BB=-0.25"},
		"shorts by side":          {"ticker,side,weight\nAA,Long,1.3\nBB,Short,0.3\n", "AA=1.3 BB=-0.3"},
		"shares and their prices": {"ticker,quantity,price\nAA,10,30\nBB,100,1\n", "AA=0.75 BB=0.25"},
		"values in short words":   {"Instrument,Qty.,Avg. cost,LTP,Cur. val,P&L\nAA,10,20,30,300,100\nBB,100,2,1,100,-100\n", "AA=0.75 BB=0.25"},
		"the last traded price":   {"Instrument,Qty.,Avg. cost,LTP\nAA,10,20,30\nBB,100,2,1\n", "AA=0.75 BB=0.25"},
		"shares alone":            {"ticker,shares\nAA,10\nBB,100\n", "AA=10 BB=100"},
		"a line with no weight":   {"ticker,weight\nAA,60%\nBB\nAsh Group,\nCC,40%\n", "AA=0.6 BB Ash Group CC=0.4"},
		"an asset class":          {"ticker,asset class,weight\nAA,Equity,90\nESZ4,Futures,10\n", "AA=0.9 ESZ4=0.1*"},
	} {
		listing, err := readBook(t, c.text, loader.Options{})
		require.NoError(t, err, name)
		require.Equal(t, c.want, spelt(listing), name)
	}
}

func TestABookThatCouldBeMisreadIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"ticker,P/E\nAA,12\nBB,30\n":                                 "--columns weight=2",
		"AA,10,20\nBB,30,40\n":                                       "--columns weight=2",
		"ticker,fund weight,index weight\nAA,60,50\nBB,40,50\n":      "could both be the weight",
		"ticker,weight\nAA,60%\nBB,0.4\n":                            "no percent sign",
		"ticker,weight\nAA,60\nBB,30\nCC,much\n":                     "is not a number",
		"ticker,name,weight\nAA,Ash,60\nBB,Elm, Inc.,40\nCC,Oak,1\n": "it has 4 cells",
		"date,ticker,weight\n2024-06-30,AA,1\n2024-12-31,AA,1\n":     "two dates",
		"ticker,weight\n":                                            "lists no stock",
		"":                                                           "empty",
	} {
		_, err := readBook(t, text, loader.Options{})
		require.ErrorContains(t, err, want, text)
	}
	for weight, want := range map[string]string{"": "AA BB", "P/E": "AA=0.12 BB=0.3"} {
		listing, err := readBook(t, "ticker,P/E\nAA,12\nBB,30\n", loader.Options{Columns: map[string]string{"weight": weight}})
		require.NoError(t, err)
		require.Equal(t, want, spelt(listing))
	}
}

func TestTypedBooks(t *testing.T) {
	listing, err := loader.ParseBook([]string{"AA=60%", "Ash Group=-10%", "cash=50%"})
	require.NoError(t, err)
	require.Equal(t, "AA=0.6 Ash Group=-0.1 cash=0.5*", spelt(listing))
	_, err = loader.ParseBook([]string{"AA=60%", "BB=0.4"})
	require.ErrorContains(t, err, "percent sign")
}
