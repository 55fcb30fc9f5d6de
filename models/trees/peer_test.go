package trees

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/suite"
	"github.com/stakegraph/stakegraph/models"
)

func TestLightGBMGivesTheSamePredictionsAndShapValues(t *testing.T) {
	python := os.Getenv("PEER_PYTHON")
	if python == "" {
		suite.Missing(t, "PEER_PYTHON does not name a Python with lightgbm")
	}
	var fitted []models.Model
	var table models.Table
	for _, task := range tasks {
		train, test := mixedProblem(3000, task).Fold(0)
		fitted, table = append(fitted, train.Fit(t, GBDT(1)), train.Fit(t, XGBoost(1)), train.Fit(t, LightGBM(1))), test.Table
		stump := LightGBM(1)
		stump.MinLeafRows = 5000
		fitted = append(fitted, train.Fit(t, stump))
	}
	// Add what training never saw: gaps in a full column, and values exactly on the edges.
	for i, edge := range fitted[0].(*model).binners[0].Edges {
		table[0].Values[i], table[3].Values[i+200] = edge, math.NaN()
	}

	write := func(name string, data []byte) string {
		path := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.WriteFile(path, data, 0o600))
		return path
	}
	var columns bytes.Buffer
	for _, column := range table {
		fmt.Fprintln(&columns, strings.Trim(fmt.Sprint(column.Values), "[]"))
	}
	args := []string{"testdata/lightgbm_outputs.py", write("columns.txt", columns.Bytes())}
	for _, m := range fitted {
		args = append(args, write("model.txt", []byte(lightGBMText(m.(*model)))))
	}
	command := exec.CommandContext(t.Context(), python, args...)
	command.Stderr = t.Output()
	output, err := command.Output()
	require.NoError(t, err)
	var peers []struct {
		Predictions, Gains []float64
		Shap               [][]float64
	}
	require.NoError(t, json.Unmarshal(output, &peers), "%.500s", output)

	for k, m := range fitted {
		require.InDeltaSlice(t, peers[k].Predictions, predictions(t, m, table), 1e-12)
		require.InDeltaSlice(t, normalised(peers[k].Gains), m.Importances(), 1e-6)
		explanation, err := m.Explain(t.Context(), table)
		require.NoError(t, err)
		for i, values := range explanation.Values {
			require.InDeltaSlice(t, peers[k].Shap[i], append(values, explanation.Base), 1e-10)
		}
	}
}
