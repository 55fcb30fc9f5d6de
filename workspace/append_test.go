package workspace_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/config"
	"github.com/stakegraph/stakegraph/internal/neotest"
	"github.com/stakegraph/stakegraph/workspace"
)

const appendedStocks = 2000

// dayOfPrices returns the closes of a day, counted back from the end of 2024.
func dayOfPrices(back int) string {
	var text strings.Builder
	day, rng := time.Date(2024, 12, 31-back*365/250, 0, 0, 0, 0, time.UTC), rand.New(rand.NewPCG(uint64(back), 1))
	text.WriteString("date,stock,close\n")
	for stock := range appendedStocks {
		fmt.Fprintf(&text, "%s,%d,%.2f\n", day.Format(time.DateOnly), 600000+stock, 20+rng.Float64())
	}
	return text.String()
}

// quarterOfHoldings returns ten holders for each stock, one of whom is new in each quarter.
func quarterOfHoldings(back int) string {
	var text strings.Builder
	end := time.Date(2025, time.Month(1-3*back), 0, 0, 0, 0, 0, time.UTC)
	text.WriteString("date,stock,holder,percent\n")
	for stock := range appendedStocks {
		for seat := range 10 {
			fmt.Fprintf(&text, "%s,%d,Holder %d of %d,%d%%\n", end.Format(time.DateOnly), 600000+stock, back+seat, stock, seat+1)
		}
	}
	return text.String()
}

// BenchmarkAppend loads the newest file on top of a history in which every day or quarter is a source of its own.
func BenchmarkAppend(b *testing.B) {
	for _, c := range []struct {
		name    string
		table   func(back int) string
		history int
	}{{"day", dayOfPrices, 250}, {"day", dayOfPrices, 2500}, {"quarter", quarterOfHoldings, 5}, {"quarter", quarterOfHoldings, 50}} {
		b.Run(fmt.Sprintf("%s after %d", c.name, c.history), func(b *testing.B) {
			server, settings, dir := neotest.Shared(b), config.Default(), b.TempDir()
			settings.Neo4j.URI, settings.Neo4j.Password = server.URI, server.Password
			w, err := workspace.Open(dir, workspace.Options{Settings: settings, Log: new(zerolog.Nop())})
			require.NoError(b, err)
			files := make([]string, c.history)
			for back := range files {
				files[back] = filepath.Join(dir, fmt.Sprint(back, ".csv"))
				require.NoError(b, os.WriteFile(files[back], []byte(c.table(back)), 0o600))
			}
			_, err = w.Load(b.Context(), workspace.Load{Files: files[1:]})
			require.NoError(b, err)
			for b.Loop() {
				_, err = w.Load(b.Context(), workspace.Load{Files: files[:1]})
				require.NoError(b, err)
				b.StopTimer()
				_, err = w.Unload(b.Context(), workspace.Unload{Sources: files[:1]})
				require.NoError(b, err)
				b.StartTimer()
			}
		})
	}
}
