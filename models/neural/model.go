// Package neural holds two networks for tables, [MLP] and [TabNet], each for
// classification and regression. They are written from their papers, with
// hand-derived gradients in float32.
//
// Both see a number as the normal score of its rank among the training rows,
// with a second input that marks it missing, and a category as a one-hot code.
// A fit runs on one thread after that encoding; run several fits side by side.
package neural

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stakegraph/stakegraph/internal/kernel"
	"github.com/stakegraph/stakegraph/internal/parallel"
	"github.com/stakegraph/stakegraph/models"
)

const (
	maxUnits       = 4096
	importanceRows = 2048 // training rows whose explanations give the importances
)

// A design is the settings of either network.
type design interface {
	Name() string
	validate() error
	training() (settings Training, passSize int)
	build(s *store, inputs int) network
}

// state is what is saved of a model. It has one of the two designs.
type state struct {
	MLP          *MLP
	TabNet       *TabNet
	Encoder      encoder
	Centre, Unit float64 // a regression's label is Centre + Unit · output
	Tensors      [][]float32
	Shares       []float64
}

func (s *state) design() design {
	if s.MLP != nil {
		return s.MLP
	}
	return s.TabNet
}

type model struct {
	header models.Header
	state
}

func fit(ctx context.Context, s state, table models.Table, labels []float64, task models.Task) (models.Model, error) {
	d := s.design()
	settings, _ := d.training()
	for _, err := range []error{d.validate(), settings.validate(), models.CheckTraining(table, labels, task)} {
		if err != nil {
			return nil, err
		}
	}
	m := &model{models.Header{Learner: d.Name(), Task: task, Schema: table.Schema()}, s}
	var err error
	if m.Encoder, err = fitEncoder(ctx, table); err != nil {
		return nil, err
	}
	x, err := m.Encoder.encodeAll(ctx, table)
	if err != nil {
		return nil, err
	}
	if m.Tensors, err = train(ctx, d, x, m.scaleLabels(labels), task == models.Classification); err != nil {
		return nil, err
	}
	return m, m.weighFeatures(ctx, table)
}

// scaleLabels standardises a regression's labels, and records how.
func (m *model) scaleLabels(labels []float64) []float32 {
	m.Centre, m.Unit = 0, 1
	if m.header.Task == models.Regression {
		m.Centre, m.Unit = stat.MeanStdDev(labels, nil)
	}
	y := make([]float32, len(labels))
	if m.Unit > 0 {
		for i, label := range labels {
			y[i] = float32((label - m.Centre) / m.Unit)
		}
	}
	return y
}

// weighFeatures sets each feature's share of the size of the explanations.
func (m *model) weighFeatures(ctx context.Context, table models.Table) error {
	rows := make([]int, min(table.Rows(), importanceRows))
	for i := range rows {
		rows[i] = i * table.Rows() / len(rows)
	}
	explanation, err := m.Explain(ctx, table.Take(rows))
	if err != nil {
		return err
	}
	m.Shares = make([]float64, len(table))
	for _, values := range explanation.Values {
		for j, value := range values {
			m.Shares[j] += math.Abs(value)
		}
	}
	if total := floats.Sum(m.Shares); total > 0 {
		floats.Scale(1/total, m.Shares)
	}
	return nil
}

func (m *model) Header() models.Header { return m.header }

func (m *model) Importances() []float64 { return slices.Clone(m.Shares) }

// passes calls work on the encoded rows of a table, a pass at a time, with a
// network and a spare matrix of the worker's own.
func (m *model) passes(ctx context.Context, table models.Table, work func(net network, from int, x, spare matrix)) error {
	aligned, err := m.header.Schema.Align(table)
	if err != nil {
		return err
	}
	type scratch struct {
		net      network
		x, spare buffer
	}
	inputs, workers := m.Encoder.width(), make([]scratch, parallel.Workers())
	return parallel.Chunks(ctx, aligned.Rows(), passRows, func(worker, from, to int) {
		w := &workers[worker]
		if w.net == nil {
			*w = scratch{m.design().build(&store{saved: m.Tensors}, inputs), newBuffer(inputs), newBuffer(inputs)}
		}
		x := kernel.Dense(to-from, inputs, w.x)
		m.Encoder.encode(aligned, from, to, x)
		work(w.net, from, x, kernel.Dense(to-from, inputs, w.spare))
	})
}

func (m *model) Predict(ctx context.Context, table models.Table) ([]float64, error) {
	predictions := make([]float64, table.Rows())
	return predictions, m.passes(ctx, table, func(net network, from int, x, _ matrix) {
		for i, output := range net.forward(x, false) {
			if m.header.Task == models.Classification {
				predictions[from+i] = 1 / (1 + math.Exp(-float64(output)))
			} else {
				predictions[from+i] = m.Centre + m.Unit*float64(output)
			}
		}
	})
}

func (m *model) Explain(ctx context.Context, table models.Table) (models.Explanation, error) {
	scale, centre, unit := models.OutputScale, m.Centre, m.Unit
	if m.TabNet != nil {
		scale, centre, unit = models.ShareScale, 0, 1
	} else if m.header.Task == models.Classification {
		scale = models.LogOddsScale
	}
	explanation, owners := models.NewExplanation(scale, table.Rows(), len(m.Encoder)), m.Encoder.owners()
	err := m.passes(ctx, table, func(net network, from int, x, parts matrix) {
		if base := net.attribute(x, parts); from == 0 {
			explanation.Base = centre + unit*float64(base)
		}
		for i := range x.Rows {
			for input, feature := range owners {
				explanation.Values[from+i][feature] += unit * float64(parts.At(i, input))
			}
		}
	})
	return explanation, err
}

func (m *model) MarshalBinary() ([]byte, error) {
	var payload bytes.Buffer
	if err := gob.NewEncoder(&payload).Encode(m.state); err != nil {
		return nil, fmt.Errorf("saving the network: %w", err)
	}
	return models.Seal(m.header, payload.Bytes())
}

// Load reads a network that MarshalBinary saved.
func Load(data []byte) (models.Model, error) {
	header, payload, err := models.Unseal(data)
	if err != nil {
		return nil, err
	}
	m := &model{header: header}
	if gob.NewDecoder(bytes.NewReader(payload)).Decode(&m.state) != nil || !m.consistent() {
		return nil, fmt.Errorf("%w: it is not a whole %s or %s", models.ErrDamaged, MLPName, TabNetName)
	}
	return m, nil
}

func (m *model) consistent() bool {
	features := len(m.header.Schema)
	if (m.MLP == nil) == (m.TabNet == nil) || m.design().validate() != nil || len(m.Encoder) != features || len(m.Shares) != features ||
		slices.ContainsFunc(m.Encoder, func(c coding) bool { return len(c.Knots) != len(c.Scores) }) {
		return false
	}
	s := &store{saved: m.Tensors}
	m.design().build(s, m.Encoder.width())
	return !s.mismatch
}
