package inflate

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func deflate(t testing.TB, data []byte, level int) []byte {
	var packed bytes.Buffer
	w, err := flate.NewWriter(&packed, level)
	require.NoError(t, err)
	_, err = w.Write(data)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return packed.Bytes()
}

// samples cover stored, fixed and dynamic blocks, long code words, and near and far matches.
func samples(size int) [][]byte {
	random := rand.New(rand.NewPCG(1, 2))
	var prices, noise, skewed []byte
	for len(prices) < size {
		prices = fmt.Appendf(prices, "%.4f,", 100*random.Float64())
	}
	for range size {
		noise, skewed = append(noise, byte(random.Uint32())), append(skewed, byte(3*random.ExpFloat64()))
	}
	return [][]byte{nil, []byte("a"), []byte("abcabcabcabc"), prices, noise, skewed, bytes.Repeat([]byte("xyz"), size), bytes.Repeat(noise[:size/10], 9)}
}

func TestAppendUndoesTheStandardLibrary(t *testing.T) {
	for _, data := range samples(300_000) {
		for _, level := range []int{flate.HuffmanOnly, 0, 1, 6} {
			out, rest, err := Append([]byte("before"), append(deflate(t, data, level), "after"...), 1<<30)
			require.NoError(t, err)
			require.True(t, bytes.Equal(append([]byte("before"), data...), out))
			require.Equal(t, "after", string(rest))
		}
	}
}

func TestAppendStopsAtTheLimitAndAtACut(t *testing.T) {
	packed := deflate(t, make([]byte, 1<<20), 6)
	_, _, err := Append(nil, packed, 1<<20-1)
	require.ErrorIs(t, err, ErrLimit)
	packed = deflate(t, samples(2000)[3], 6)
	for cut := range packed {
		_, _, err = Append(nil, packed[:cut], 1<<20)
		require.ErrorIs(t, err, ErrCorrupt)
	}
}

func FuzzAppend(f *testing.F) {
	for _, data := range samples(400) {
		f.Add(deflate(f, data, 6))
		f.Add(deflate(f, data, flate.HuffmanOnly))
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		const limit = 1 << 18
		got, _, err := Append(nil, packed, limit)
		if want, wantErr := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), limit)); wantErr == nil && len(want) < limit {
			require.NoError(t, err)
			require.True(t, bytes.Equal(want, got))
		}
	})
}
