package testtable

import (
	"fmt"
	"math"

	"github.com/stakegraph/stakegraph/models"
)

// Generated returns a table of uniform numbers in [0, 1), whose label is Friedman's
// (1991) function of the first five columns plus noise; a class says whether that is
// above 15. Every fourth column after those lacks a tenth of its values.
func Generated(rows, features int, task models.Task) Problem {
	uniform := func(row, column int) float64 {
		return float64(splitmix64(uint64(row*(features+1)+column))>>11) / (1 << 53)
	}
	problem := Problem{Labels: make([]float64, rows), Task: task}
	for j := range features {
		values := make([]float64, rows)
		for i := range values {
			if values[i] = uniform(i, j); j > 4 && j%4 == 0 && values[i] < 0.1 {
				values[i] = math.NaN()
			}
		}
		problem.Table = append(problem.Table, models.Numeric(fmt.Sprint("x", j), values))
	}
	for i := range rows {
		x := func(column int) float64 { return uniform(i, column) }
		label := 10*math.Sin(math.Pi*x(0)*x(1)) + 20*(x(2)-0.5)*(x(2)-0.5) + 10*x(3) + 5*x(4) + 6*(x(features)-0.5)
		if task == models.Regression {
			problem.Labels[i] = label
		} else if label > 15 {
			problem.Labels[i] = 1
		}
	}
	return problem
}
