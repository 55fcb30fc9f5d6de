package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestANamedFileReplacesOnlyItsOwnKind(t *testing.T) {
	u := withStored(t, "1")
	u.write("holdings.csv", "holder,stock,date,shares\nOak,AA,2024-09-30,60\nOak Two,AA,2024-12-31,60\n")
	u.write("stored/renames.csv", "alias,holder\nElm,Elm Two\n") // as the first release wrote it
	const theirs = "id,name\n1,mine\n"
	for line, earlier := range map[string]string{
		"risk score stored/issuers.csv --model stored/gbdt.model --out": "stored/mlp.csv",
		"risk train stored/issuers.csv --models random-forest --out":    "stored/mlp.model",
		"diff 2024-09-30 2024-12-31 holdings.csv --aliases":             "stored/renames.csv",
	} {
		u.write("theirs.csv", theirs)
		require.Contains(t, u.fails(exitBadInput, line, "theirs.csv"), "will not be replaced")
		require.Equal(t, theirs, u.read("theirs.csv"))

		before := u.read(earlier)
		u.run(line, earlier)
		require.NotEqual(t, before, u.read(earlier), line)
		u.run(line, earlier) // and now its own
	}
}
