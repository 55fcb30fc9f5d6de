// Package ledger keeps the files that were loaded, and works out the data that they imply. It is
// the only place where rows are merged, with a database or without one.
//
// A source is one table as it was loaded. Its rows are kept as they came, in pages: a page has the
// rows of one period, which is a year of prices, or one date of holdings or statements. The merged
// data is a function of the pages alone. So loading or unloading a source only has to merge the
// periods that the source has, once without it and once with it, and the difference is what to write.
//
// Merging itself never fails on a contradiction: the source that was loaded later wins. It is
// [Ledger.Load] that refuses a new source which would win without having been given a mode.
//
// A [Change] is worked out in these steps, which change.go drives:
//
//  1. The sources that are being loaded, the arrivals, get their place in the order (arrivals.go), and are
//     checked on their own (checks.go).
//  2. The new ledger gets their pages, and loses those of the departures, which are being unloaded (pages.go).
//  3. The periods that have changed are merged as they were and as they will be (remerge.go). Holdings,
//     prices, companies, correlations and aliases have a file each; any other kind is in records.go.
//  4. What spans periods is revised by the difference: names (names.go), the counts and digests in
//     the inventory, and the market's date with its snapshot (current.go).
//  5. The result is searched for what looks wrong (warnings.go, notes.go), and packed for the [Shelf] (storage.go).
package ledger

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	"github.com/stakegraph/stakegraph/market"
)

// Shelf is where a ledger is stored: values under keys.
type Shelf interface {
	// Read returns every value whose key starts with one of the prefixes.
	Read(ctx context.Context, prefixes []string) (map[string][]byte, error)
}

// Ledger is the sources at one moment. A change gives a new one. It is for one goroutine at a time.
type Ledger struct {
	shelf Shelf // nil where nothing is stored
	head  head

	// What has been read from the shelf, or not yet put there.
	records   map[string]*record // by id; nil for a source that has just been unloaded
	pages     map[pageGroup][]page
	directory *directory
	holders   register
	// whole has the companies, and the kinds in wholeKinds, which the change that made this ledger
	// merged in full. It saves [Ledger.Pull] from merging them again.
	whole      market.Dataset
	wholeKinds []market.Kind
}

// head sums the sources up. It is small, and is all that has to be read to open a ledger.
type head struct {
	Inventory market.Inventory `json:"-"` // stored beside it, since most commands need nothing else

	NextOrder int64 `json:"nextOrder"`
	// Directory and Holders number the stored copies of those two that are in force; 0 means none.
	Directory int64 `json:"directory"`
	Holders   int64 `json:"holders"`
	// Pages counts the pages of each period.
	Pages map[market.Kind]map[market.Date]int `json:"pages"`
	// These count the sources with a code of six digits, the files with a shorter number as a code,
	// and the migrated sources with one. See [head.padsCodes].
	SixDigits       int `json:"sixDigits"`
	Shorter         int `json:"shorter"`
	ShorterMigrated int `json:"shorterMigrated"`

	Reports     map[market.Date]reportCount `json:"reports"`
	TradingDays map[market.Date]int         `json:"tradingDays"` // by period
	Rebased     map[market.Date]rebasedYear `json:"rebased"`     // by period
	// Differing has the years in which sources have different closes that no one ratio explains.
	Differing map[market.Date]bool `json:"differing"`
}

// New returns an empty ledger that is not stored anywhere.
func New() *Ledger {
	return &Ledger{records: map[string]*record{}, pages: map[pageGroup][]page{}}
}

// Open returns the ledger on a shelf, given the inventory and the head of its last [Update].
func Open(shelf Shelf, inventory market.Inventory, head string) (*Ledger, error) {
	l := New()
	l.shelf, l.head.Inventory = shelf, inventory
	if head == "" {
		return l, nil
	}
	if err := json.Unmarshal([]byte(head), &l.head); err != nil {
		return nil, damaged("head", err)
	}
	return l, nil
}

// Inventory says what is loaded.
func (l *Ledger) Inventory() *market.Inventory { return &l.head.Inventory }

// Shelved frees the rows and the names that can be read again, once the ledger's [Update] is on its shelf.
func (l *Ledger) Shelved() {
	if l.shelf != nil {
		l.pages, l.holders = map[pageGroup][]page{}, nil
	}
}

func (l *Ledger) read(ctx context.Context, prefixes ...string) (map[string][]byte, error) {
	if l.shelf == nil || len(prefixes) == 0 {
		return nil, nil
	}
	return l.shelf.Read(ctx, prefixes)
}

// periods lists those of a kind that have pages, in ascending order.
func (h *head) periods(kind market.Kind) []market.Date { return sortedKeys(h.Pages[kind]) }

// padsCodes reports whether "1" means "000001", as it does in a market that has codes of six digits.
// A migration must not alter the data, so the codes that it took over wait for a file that has short ones.
func (h *head) padsCodes() bool { return h.SixDigits > 0 && h.Shorter > 0 }

// clone returns a copy that shares no map with the original.
func (h *head) clone() head {
	c := *h
	c.Pages, c.Inventory.Parts = cloneNested(h.Pages), cloneNested(h.Inventory.Parts)
	c.Reports, c.TradingDays, c.Rebased = cloneMap(h.Reports), cloneMap(h.TradingDays), cloneMap(h.Rebased)
	c.Differing, c.Inventory.Counts = cloneMap(h.Differing), cloneMap(h.Inventory.Counts)
	return c
}

// cloneMap never returns nil.
func cloneMap[K comparable, V any](m map[K]V) map[K]V {
	c := make(map[K]V, len(m))
	maps.Copy(c, m)
	return c
}

func cloneNested[V any](m map[market.Kind]map[market.Date]V) map[market.Kind]map[market.Date]V {
	c := cloneMap(m)
	for kind := range c {
		c[kind] = cloneMap(c[kind])
	}
	return c
}

func damaged(what string, err error) error {
	return fmt.Errorf("the ledger's %s is damaged (%w); restore a backup, or load the files into a new workspace", what, err)
}
