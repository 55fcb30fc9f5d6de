package report

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/internal/prose"
	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

//go:embed assets/*.html assets/*.css assets/*.js assets/vendor/libraries.js assets/vendor/LICENSES.txt
var assets embed.FS

// page is what the template shows.
type page struct {
	AsOf               market.Date
	Version, CreatedAt string
	Highlights         []entry
	Sections           []section
	Timelines          []*timeline

	Inputs, Settings, Seconds []entry
	Files                     []string

	Style      template.CSS
	Script     template.JS
	ScriptHash string
	Data       template.JS
	Licenses   string
}

// pageData is what the script reads. Its keys are the ids of the elements to draw in.
type pageData struct {
	Charts    map[string]*chart   `json:"charts"`
	Drawings  map[string]*drawing `json:"drawings"`
	Timelines []*timeline         `json:"timelines"`
	Profiles  profiles            `json:"profiles"`
}

func pageFile(name string, analysis *result.Analysis, nodes *directory) file {
	return file{name, func(w io.Writer) error { return writePage(w, analysis, nodes, defaultLimits()) }}
}

func writePage(w io.Writer, analysis *result.Analysis, nodes *directory, limits drawingLimits) error {
	p := newPage(analysis)
	data := pageData{Charts: map[string]*chart{}, Drawings: map[string]*drawing{}, Timelines: p.Timelines}
	cast := newCast(nodes)
	for _, jobResult := range analysis.Results {
		var drawn *drawing
		if n := networkOf(jobResult, analysis.Snapshot, nodes); n != nil {
			drawn = cast.draw(n, limits)
		}
		s := sectionOf(jobResult, drawn)
		data.Drawings[s.ID] = drawn
		for _, f := range slices.Concat(s.Figures, s.Folded) {
			data.Charts[f.ID] = f.chart
		}
		p.Sections = append(p.Sections, s)
	}
	data.Profiles = cast.profiles()

	// Marshal escapes <, > and &, so no name can end the element that holds the data.
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	p.Data = template.JS(encoded)
	layout, err := template.ParseFS(assets, "assets/page.html")
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, bufferSize)
	if err := layout.Execute(out, p); err != nil {
		return err
	}
	return out.Flush()
}

func newPage(analysis *result.Analysis) *page {
	script := asset("vendor/libraries.js", "elements.js", "charts.js", "matrix.js", "timeline.js", "layout.js", "canvas.js", "panel.js", "explorer.js", "start.js")
	hash := sha256.Sum256([]byte(script))
	p := &page{
		AsOf: analysis.AsOf, Version: analysis.Version, CreatedAt: analysis.CreatedAt.Format("2006-01-02 15:04 MST"),
		Timelines: timelinesOf(analysis),
		Inputs:    entriesOf(analysis.Inputs, words, prose.Comma[int]),
		Settings:  settingsBehind(analysis.Results),
		Seconds:   secondsOf(analysis),
		Files:     each(analysis.Files, filepath.Base), // reports get passed on, and folders are nobody else's business
		Style:     template.CSS(asset("page.css")), Script: template.JS(script),
		ScriptHash: base64.StdEncoding.EncodeToString(hash[:]), Licenses: asset("vendor/LICENSES.txt"),
	}
	for _, key := range []string{"stocks", "shareholders", "holdings", "pricedStocks", "tradingDays", "issuers"} {
		if n := analysis.Inputs[key]; n > 0 {
			p.Highlights = append(p.Highlights, entry{words(key), prose.Comma(n)})
		}
	}
	return p
}

func secondsOf(analysis *result.Analysis) []entry {
	show := func(seconds float64) string { return fmt.Sprintf("%.2f s", seconds) }
	jobs := each(analysis.Results, func(r *result.Result) entry { return entry{"Job " + r.Job, show(r.Seconds)} })
	return append(jobs, entriesOf(analysis.Seconds, words, show)...)
}

// settingsBehind lists the settings that the results were computed with, which need not be today's.
// Where a later job had another value, that is listed too.
func settingsBehind(results []*result.Result) []entry {
	values := map[string]string{}
	for _, jobResult := range results {
		for key, value := range jobResult.Settings {
			text := setting(value)
			if first, listed := values[key]; listed && first != text {
				key += " (" + jobResult.Job + ")"
			}
			values[key] = text
		}
	}
	same := func(text string) string { return text }
	return entriesOf(values, same, same)
}

// setting shows a value alike before and after it has been stored as JSON.
func setting(value any) string {
	text, _ := json.Marshal(value) // it has been or will be
	var plain any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&plain)
	if list, isList := plain.([]any); isList || plain == nil {
		return strings.Join(each(list, func(item any) string { return fmt.Sprint(item) }), ", ")
	}
	return fmt.Sprint(plain)
}

// asset joins embedded files. A browser drops the carriage returns of a Windows checkout before it
// checks the script's hash, so they are dropped here too.
func asset(names ...string) string {
	return strings.ReplaceAll(strings.Join(each(names, func(name string) string {
		text, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err) // the names are constants
		}
		return string(text)
	}), "\n"), "\r", "")
}
