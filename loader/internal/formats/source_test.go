package formats

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheDigestIsOfTheStoredBytesThatWereRead(t *testing.T) {
	plain := []byte("a,b\n1,2\n")
	for _, stored := range [][]byte{plain, gzipped(plain), append(gzipped(plain), make([]byte, 1<<20)...)} {
		path := filepath.Join(t.TempDir(), "a.csv")
		require.NoError(t, os.WriteFile(path, stored, 0o600))
		sources, release, err := Open(path, nil)
		require.NoError(t, err)
		source, digest := sources[0].Hashed()
		for range 2 {
			_, err = source.Tables(t.Context(), Options{})
			require.NoError(t, err)
		}
		release()
		require.NoError(t, os.Remove(path))
		require.Equal(t, fmt.Sprintf("%x", sha256.Sum256(stored)), digest())

		_, err = source.Tables(t.Context(), Options{})
		require.ErrorContains(t, err, path)
	}
}

func TestAFileThatChangesSizeAfterOpeningIsRefused(t *testing.T) {
	for _, changed := range []string{"a,b\n", "a,b\n1,2\n3,"} {
		path := filepath.Join(t.TempDir(), "a.csv")
		require.NoError(t, os.WriteFile(path, []byte("a,b\n1,2\n"), 0o600))
		sources, release, err := Open(path, nil)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path, []byte(changed), 0o600))
		requireRefused(t, sources[0], "still being written")
		release()
	}
}
