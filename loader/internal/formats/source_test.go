package formats

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDigestIsOfTheBytesAsStored(t *testing.T) {
	packed := gzipped([]byte("a,b\n1,2\n"))
	path := filepath.Join(t.TempDir(), "a.csv.gz")
	require.NoError(t, os.WriteFile(path, packed, 0o600))
	sources, release, err := Open(path, nil)
	require.NoError(t, err)
	defer release()
	digest, err := sources[0].Digest()
	require.NoError(t, err)
	require.Equal(t, fmt.Sprintf("%x", sha256.Sum256(packed)), digest)

	require.NoError(t, os.Remove(path))
	_, err = sources[0].Digest()
	require.ErrorContains(t, err, path)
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
