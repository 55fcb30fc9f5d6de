package browser

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/stakegraph/stakegraph/cypher"
)

// Files are what a user drops on the Browser of a server that stakegraph does not run.
type Files struct {
	Favourites string `json:"favourites"`
	Style      string `json:"style"`
}

// Export writes the favourites and the style sheet into dir, in the formats that Browser imports.
func Export(dir string) (Files, error) {
	files := Files{filepath.Join(dir, "stakegraph-queries.zip"), filepath.Join(dir, "stakegraph.grass")}
	favourites, err := favouritesZip()
	if err != nil {
		return files, err
	}
	sheet, err := grass()
	if err != nil {
		return files, err
	}
	return files, errors.Join(
		os.MkdirAll(dir, 0o700),
		os.WriteFile(files.Favourites, favourites, 0o644),
		os.WriteFile(files.Style, sheet, 0o644),
	)
}

func favouritesZip() ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, query := range cypher.Library() {
		file, err := archive.Create("stakegraph/" + query.Name + ".cypher")
		if err != nil {
			return nil, err
		}
		if _, err := file.Write([]byte(query.Text)); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

// grass writes the style in Browser's CSS-like format, in which a later rule wins.
func grass() ([]byte, error) {
	var rules map[string]map[string]string
	if err := json.Unmarshal(style, &rules); err != nil {
		return nil, err
	}
	var sheet []byte
	for _, selector := range slices.Sorted(maps.Keys(rules)) {
		sheet = fmt.Appendf(sheet, "%s {\n", selector)
		for _, property := range slices.Sorted(maps.Keys(rules[selector])) {
			value := rules[selector][property]
			if property == "caption" {
				value = "'" + value + "'"
			}
			sheet = fmt.Appendf(sheet, "  %s: %s;\n", property, value)
		}
		sheet = append(sheet, "}\n"...)
	}
	return sheet, nil
}
