//go:build unix

package prose_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/internal/prose"
)

func TestAShellReadsAWordBackAsItWas(t *testing.T) {
	for _, word := range []string{"plain.csv", "two words", "US$ prices", "$HOME", "Moody's", `12" disc`, "it's $5", "a`b", "#1", "*", "(a)&b", "股东 名单.xlsx"} {
		out, err := exec.CommandContext(t.Context(), "sh", "-c", "printf %s "+prose.ShellWord(word)).Output()
		require.NoError(t, err, word)
		require.Equal(t, word, string(out))
	}
}
