package loader

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFaultInOneSetLeavesTheOthersAsTheyWere(t *testing.T) {
	all := files{
		"holdings.csv": "holder,stock,date,shares\nOak,TMB,2024-09-30,5\n", "readme.txt": "Exported for you.\n",
		"word.csv": "holder,stock,date,shares\nOak,TMB,2024-12-31,many\n", "unknown.csv": "x,y\nup,down\n", "broken.zip": "PK",
		"half/" + submissionFile: "", "half/" + coverFile: "",
	}
	for name, content := range dataSet(1, report{"14-FEB-2023", "", []string{"00000A101 5 1 SH "}}) {
		all["whole/"+name] = content
	}
	dir := all.save(t)
	paths, err := Expand([]string{dir})
	require.NoError(t, err)
	sets, err := ReadSets(t.Context(), Sets(paths), Options{})
	require.NoError(t, err)
	var good, bad []string
	for _, set := range sets {
		if set.Fault == nil {
			good = append(good, set.Paths...)
		} else {
			bad = append(bad, filepath.Base(set.Paths[0]))
		}
	}
	require.Equal(t, []string{"broken.zip", coverFile, "unknown.csv", "word.csv"}, bad)
	want, err := Read(t.Context(), good, Options{})
	require.NoError(t, err)
	require.Len(t, want.Inputs, 2)
	require.Equal(t, want.Summary(nil, nil), Join(sets).Summary(nil, nil))
	require.ErrorContains(t, Join(sets).CheckOptions(columns("percent", "Stake")), "applies to none")

	sets, err = ReadSets(t.Context(), [][]string{{filepath.Join(dir, "readme.txt")}}, Options{})
	require.NoError(t, err)
	require.NoError(t, sets[0].Fault, "notes that come alone")
	require.Equal(t, WarnUnread, Join(sets).Summary(nil, nil).Warnings[0].Code)
}

func TestPresentGoesOnPastWhatItCannotList(t *testing.T) {
	dir := files{"in/a.csv": "", "empty/notes.md": ""}.save(t)
	found, unlisted := Present([]string{filepath.Join(dir, "missing"), filepath.Join(dir, "empty"), filepath.Join(dir, "in")})
	require.Equal(t, []string{filepath.Join(dir, "in", "a.csv")}, found)
	require.Len(t, unlisted, 1)
	require.Equal(t, filepath.Join(dir, "missing"), unlisted[0].File)
}
