package trees

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/models"
)

// The checksum stops accidents. This reseals each altered payload, to reach the checks behind it.
func TestAlteredPayloadsAreRefusedOrStillUsable(t *testing.T) {
	problem := mixedProblem(45, models.Regression)
	problem.Table = problem.Table[8:]
	for _, learner := range smallLearners(1) {
		header, payload, err := models.Unseal(saved(t, problem.Fit(t, learner)))
		require.NoError(t, err)
		load := func(payload []byte) (models.Model, error) {
			data, err := models.Seal(header, payload)
			require.NoError(t, err)
			return Load(data)
		}
		for i := range payload {
			_, err := load(payload[:i])
			require.ErrorIs(t, err, models.ErrDamaged)

			altered := slices.Clone(payload)
			altered[i] ^= 1 << (i % 8)
			loaded, err := load(altered)
			if err != nil {
				require.ErrorIs(t, err, models.ErrDamaged)
				continue
			}
			require.Len(t, predictions(t, loaded, problem.Table), 45)
			require.Len(t, loaded.Importances(), 3)
			_, err = loaded.Explain(t.Context(), problem.Table)
			require.NoError(t, err)
		}
	}
}

func TestLoadNamesAnotherLearnersModel(t *testing.T) {
	data, err := models.Seal(models.Header{Learner: "tabnet", Task: models.Regression, Schema: models.Schema{{Name: "x"}}}, nil)
	require.NoError(t, err)
	_, err = Load(data)
	require.ErrorContains(t, err, `"tabnet", which is not a tree model`)
}
