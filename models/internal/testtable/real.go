// Package testtable supplies the tables, folds and scores that the learners' tests
// and benchmarks share with bench/peers/models.py.
package testtable

import (
	"compress/gzip"
	"encoding/csv"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"

	"github.com/stakegraph/stakegraph/internal/lists"
	"github.com/stakegraph/stakegraph/internal/realdata"
	"github.com/stakegraph/stakegraph/models"
)

// Problem is a table and what to predict from it.
type Problem struct {
	Table  models.Table
	Labels []float64
	Task   models.Task
}

// RealNames lists the tables that [Real] reads.
func RealNames() []string { return []string{"china", "polish", "housing"} }

// Real reads a real table, or skips the test when there is no real data.
func Real(tb testing.TB, name string) Problem {
	tb.Helper()
	source := map[string]struct {
		file, label string
		task        models.Task
	}{
		"china":   {"china/issuers-2018.csv", "default", models.Classification},
		"polish":  {"tabular/polish-bankruptcy.csv.gz", "default", models.Classification},
		"housing": {"tabular/california-housing.csv.gz", "median_house_value", models.Regression},
	}[name]
	records := readCSV(tb, realdata.Path(tb, source.file))
	problem := Problem{Task: source.task}
	for j, heading := range records[0] {
		cells := make([]string, len(records)-1)
		for i, record := range records[1:] {
			cells[i] = record[j]
		}
		if heading == source.label {
			problem.Labels = parseColumn(heading, cells).Values
		} else if !slices.Contains([]string{"code", "date", "industry", "label_drawdown"}, heading) {
			problem.Table = append(problem.Table, parseColumn(heading, cells))
		}
	}
	return problem
}

func readCSV(tb testing.TB, path string) [][]string {
	file, err := os.Open(path)
	require.NoError(tb, err)
	defer file.Close()
	var text io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		text, err = gzip.NewReader(file)
		require.NoError(tb, err)
	}
	records, err := csv.NewReader(text).ReadAll()
	require.NoError(tb, err)
	return records
}

func parseColumn(name string, cells []string) models.Column {
	values := make([]float64, len(cells))
	for i, cell := range cells {
		var err error
		if cell == "" {
			values[i] = math.NaN()
		} else if values[i], err = strconv.ParseFloat(cell, 64); err != nil {
			return models.Categorical(name, cells)
		}
	}
	return models.Numeric(name, values)
}

// Folds is the number of folds.
const Folds = 5

// Fold returns one fold's training and test rows. Row i is tested in fold splitmix64(i) mod 5.
func (p Problem) Fold(fold int) (train, test Problem) {
	var in, out []int
	for row := range p.Labels {
		if splitmix64(uint64(row))%Folds == uint64(fold) {
			out = append(out, row)
		} else {
			in = append(in, row)
		}
	}
	return Problem{p.Table.Take(in), lists.Pick(p.Labels, in), p.Task}, Problem{p.Table.Take(out), lists.Pick(p.Labels, out), p.Task}
}

func splitmix64(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Fit fits the learner to the whole problem.
func (p Problem) Fit(tb testing.TB, learner models.Learner) models.Model {
	tb.Helper()
	model, err := learner.Fit(tb.Context(), p.Table, p.Labels, p.Task)
	require.NoError(tb, err)
	return model
}

// Score returns the model's ROC-AUC or R² on the problem.
func (p Problem) Score(tb testing.TB, model models.Model) float64 {
	tb.Helper()
	predictions, err := model.Predict(tb.Context(), p.Table)
	require.NoError(tb, err)
	if p.Task == models.Regression {
		return stat.RSquaredFrom(predictions, p.Labels, nil)
	}
	classes := make([]bool, len(p.Labels))
	for i, label := range p.Labels {
		classes[i] = label == 1
	}
	stat.SortWeightedLabeled(predictions, classes, nil)
	truePositives, falsePositives, _ := stat.ROC(nil, predictions, classes, nil)
	return integrate.Trapezoidal(falsePositives, truePositives)
}

// CrossValidate returns the learner's mean score over the folds.
func (p Problem) CrossValidate(tb testing.TB, learner models.Learner) float64 {
	tb.Helper()
	var sum float64
	for fold := range Folds {
		train, test := p.Fold(fold)
		sum += test.Score(tb, train.Fit(tb, learner))
	}
	return sum / Folds
}
