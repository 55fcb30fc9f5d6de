package synth

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/stakegraph/stakegraph/market"
)

// TruthFile holds a generated folder's [Truth]. It is JSON, so a load of the folder passes over it.
const TruthFile = "truth.json"

const truthFormat = "stakegraph-truth/1"

// Truth is what was planted, by the names and codes that the files use.
type Truth struct {
	Format   string         `json:"format"`
	Files    []string       `json:"files"`
	Quarters []QuarterTruth `json:"quarters,omitempty"`
	// These four are the market's [Owners].
	Houses        []NamedGroup `json:"houses,omitempty"`
	Trackers      []NamedGroup `json:"trackers,omitempty"`
	Conglomerates []NamedGroup `json:"conglomerates,omitempty"`
	Namesakes     []NamedGroup `json:"namesakes,omitempty"`
	// Pairs are the CIKs of managers who share most of a portfolio.
	Pairs [][2]string `json:"pairs,omitempty"`
}

// QuarterTruth is a [Quarter] without its holdings. Controllers leaves dispersed stocks out.
type QuarterTruth struct {
	Date        string            `json:"date"`
	Groups      []NamedGroup      `json:"groups,omitempty"`
	Merges      [][2]NamedGroup   `json:"merges,omitempty"`
	Splits      [][2]NamedGroup   `json:"splits,omitempty"`
	Renames     []NamedSuccession `json:"renames,omitempty"`
	Takeovers   []NamedSuccession `json:"takeovers,omitempty"`
	Pledges     []string          `json:"pledges,omitempty"`
	Releases    []string          `json:"releases,omitempty"`
	Controllers map[string]string `json:"controllers"`
}

// NamedGroup is a [Group] by names and codes.
type NamedGroup struct {
	Name    string   `json:"name,omitempty"`
	Holders []string `json:"holders"`
	Stocks  []string `json:"stocks"`
	Sisters bool     `json:"sisters"`
}

// NamedSuccession is a [Succession] by names and code.
type NamedSuccession struct {
	Stock string `json:"stock"`
	From  string `json:"from"`
	To    string `json:"to"`
}

// Truth is what was planted in the market.
func (m *Market) Truth() Truth {
	holder := func(h int32) string { return m.Holders[h] }
	stock := func(s int32) string { return m.Companies[s].Code }
	group := func(g Group) NamedGroup {
		return NamedGroup{"", each(g.Holders, holder), each(g.Stocks, stock), g.Sisters}
	}
	family := func(f Family) NamedGroup {
		named := group(f.Group)
		named.Name = f.Name
		return named
	}
	parts := func(r Regrouping) [2]NamedGroup { return [2]NamedGroup{group(r.Parts[0]), group(r.Parts[1])} }
	succession := func(s Succession) NamedSuccession {
		return NamedSuccession{stock(s.Stock), holder(s.From), holder(s.To)}
	}
	truth := Truth{Houses: each(m.Houses, family), Trackers: each(m.Trackers, group), Conglomerates: each(m.Conglomerates, family), Namesakes: each(m.Namesakes, family)}
	truth.Quarters = each(m.Quarters, func(q Quarter) QuarterTruth {
		controllers := make(map[string]string, len(q.Controllers))
		for s, controller := range q.Controllers {
			if controller != vacant {
				controllers[m.Companies[s].Code] = holder(controller)
			}
		}
		return QuarterTruth{
			Date: q.Date.Format(time.DateOnly), Groups: each(q.Groups, group), Merges: each(q.Merges, parts), Splits: each(q.Splits, parts),
			Renames: each(q.Renames, succession), Takeovers: each(q.Takeovers, succession), Controllers: controllers,
			Pledges: each(q.Pledges, stock), Releases: each(q.Releases, stock),
		}
	})
	return truth
}

// Truth is what was planted in the filings.
func (f *Filings) Truth() Truth {
	return Truth{Pairs: each(f.Pairs, func(p [2]int32) [2]string { return [2]string{f.Managers[p[0]].CIK, f.Managers[p[1]].CIK} })}
}

func each[From, To any](values []From, convert func(From) To) []To {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = convert(value)
	}
	return converted
}

// SaveWithTruth writes the files and their truth in dir, in place of any generated there before.
// It replaces no other file.
func SaveWithTruth(dir string, truth Truth, files ...File) error {
	truth.Format, truth.Files = truthFormat, each(files, func(f File) string { return f.Name })
	// The truth goes first, so that an interrupted run's files are known as generated.
	files = append([]File{{TruthFile, func(w io.Writer) error { return json.NewEncoder(w).Encode(truth) }}}, files...)
	earlier := generatedIn(dir)
	for _, file := range files {
		path := filepath.Join(dir, file.Name)
		if _, err := os.Lstat(path); err == nil && !slices.Contains(earlier, file.Name) {
			return &market.InputError{File: path, Message: "it would be replaced, and was not generated; name another folder"}
		}
	}
	for _, name := range earlier {
		if err := os.Remove(filepath.Join(dir, filepath.Base(name))); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return Save(dir, files...)
}

// generatedIn names the files that an earlier SaveWithTruth left in dir.
func generatedIn(dir string) []string {
	var earlier struct {
		Format string
		Files  []string
	}
	text, err := os.ReadFile(filepath.Join(dir, TruthFile))
	if err != nil || json.Unmarshal(text, &earlier) != nil || earlier.Format != truthFormat {
		return nil
	}
	return append(earlier.Files, TruthFile)
}
