package risk

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/stakegraph/stakegraph/market"
	"github.com/stakegraph/stakegraph/models"
	"github.com/stakegraph/stakegraph/models/catalog"
	"github.com/stakegraph/stakegraph/models/evaluate"
)

// modelFormat is the version of a saved [Model].
const modelFormat = 1

// A Model is the fitted models of all the folds of one cross-validation. An issuer
// that was trained on is scored by the one that did not see it, and any other by
// the mean of them all.
type Model struct {
	Card
	// Trained lists the issuers that were learned from, ascending, and HeldOutBy
	// the fold that did not see each.
	Trained      []string               `json:"trained"`
	HeldOutBy    []int                  `json:"heldOutBy"`
	Calibrations []evaluate.Calibration `json:"calibrations,omitempty"` // by fold, for a classifier
	// Digest identifies the labelled rows and settings behind a model of the job.
	Digest string `json:"digest,omitempty"`

	fitted []models.Model
}

// A saved model is a zip archive of a manifest, and of each fold's own saved model.
const manifestName = "model.json"

type manifest struct {
	Format int    `json:"format"`
	Folds  int    `json:"folds"`
	Model  *Model `json:"model"`
}

func foldName(fold int) string { return fmt.Sprintf("fold-%d.model", fold+1) }

// MarshalBinary saves the model, with its columns, scaling and calibration.
func (m *Model) MarshalBinary() ([]byte, error) {
	var saved bytes.Buffer
	archive := zip.NewWriter(&saved)
	add := func(name string, marshal func() ([]byte, error)) error {
		data, err := marshal()
		if err != nil {
			return err
		}
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err == nil {
			_, err = file.Write(data)
		}
		return err
	}
	err := add(manifestName, func() ([]byte, error) { return json.Marshal(manifest{modelFormat, len(m.fitted), m}) })
	for fold, fitted := range m.fitted {
		err = errors.Join(err, add(foldName(fold), fitted.MarshalBinary))
	}
	err = errors.Join(err, archive.Close())
	return saved.Bytes(), err
}

// LoadModel reads what [Model.MarshalBinary] saved.
func LoadModel(data []byte) (*Model, error) {
	damaged := market.BadInput("this is not a model that `stakegraph risk train` saved, or it is damaged")
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil || slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.UncompressedSize64 > uint64(len(data)) }) {
		return nil, damaged
	}
	text, err := fs.ReadFile(archive, manifestName)
	var saved manifest
	err = errors.Join(err, json.Unmarshal(text, &saved))
	if saved.Format > modelFormat {
		return nil, market.BadInput("the model has format version %d, and this stakegraph reads up to %d: upgrade stakegraph", saved.Format, modelFormat)
	}
	m := saved.Model
	if err != nil || m == nil || !m.consistent(saved.Folds) {
		return nil, damaged
	}
	for fold := range saved.Folds {
		data, err := fs.ReadFile(archive, foldName(fold))
		if err != nil {
			return nil, damaged
		}
		fitted, err := catalog.Load(data)
		if err != nil {
			return nil, market.BadInput("%v", err)
		}
		if !slices.EqualFunc(fitted.Header().Schema, m.Columns, func(f models.Feature, name string) bool { return f.Name == name }) {
			return nil, damaged
		}
		m.fitted = append(m.fitted, fitted)
	}
	return m, nil
}

func (m *Model) consistent(folds int) bool {
	return folds > 0 && len(m.Trained) == len(m.HeldOutBy) && (m.Task == models.Regression || len(m.Calibrations) == folds) &&
		(m.Task == models.Classification || len(m.Calibrations) == 0) &&
		!slices.ContainsFunc(m.HeldOutBy, func(fold int) bool { return fold < 0 || fold >= folds })
}

// foldOf returns the fold that did not see an issuer, and whether the others did.
func (m *Model) foldOf(issuer string) (fold int, trained bool) {
	if at, found := slices.BinarySearch(m.Trained, issuer); found {
		return m.HeldOutBy[at], true
	}
	return 0, false
}
