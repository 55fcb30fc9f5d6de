package report

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/result"
)

// Format is a kind of exported file, named by its extension.
type Format string

// The formats of an export.
const (
	CSV     Format = "csv"
	Parquet Format = "parquet"
	GEXF    Format = "gexf"
)

// ParseFormats returns the formats with the names.
func ParseFormats(names []string) ([]Format, error) {
	formats := each(names, func(name string) Format { return Format(strings.ToLower(name)) })
	for _, format := range formats {
		if !slices.Contains([]Format{CSV, Parquet, GEXF}, format) {
			return nil, market.BadInput("there is no export format %q; use csv, parquet or gexf", format)
		}
	}
	return formats, nil
}

// Export writes an analysis into a folder, and returns the paths written. CSV and Parquet give the
// tables shareholders, stocks, communities, links-ownership (the holdings) and links-JOB; GEXF gives
// a network-JOB for each network. Nothing is sampled, and no file is replaced until all are written.
func Export(ctx context.Context, dir string, analysis *result.Analysis, formats ...Format) ([]string, error) {
	nodes := newDirectory(analysis)
	var files []file
	for _, format := range slices.Compact(slices.Sorted(slices.Values(formats))) {
		if format == GEXF {
			for _, network := range networksOf(analysis, nodes) {
				files = append(files, file{"network-" + network.result.Job + ".gexf", network.writeGEXF})
			}
			continue
		}
		sheets := append(nodes.sheets(), communitySheet(analysis), holdingsSheet(analysis.Snapshot))
		files = append(files, format.tableFiles(append(sheets, linkSheets(analysis)...))...)
	}
	if err := replaceFiles(ctx, dir, files, analysis.Files); err != nil {
		return nil, err
	}
	return each(files, func(f file) string { return filepath.Join(dir, f.name) }), nil
}

func (f Format) tableFiles(sheets []sheet) []file {
	return each(sheets, func(s sheet) file {
		return file{s.name + "." + string(f), func(w io.Writer) error {
			if f == Parquet {
				return s.writeParquet(w)
			}
			return s.writeCSV(w)
		}}
	})
}
