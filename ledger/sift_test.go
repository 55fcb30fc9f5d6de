package ledger_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/stakegraph/stakegraph/market"
)

// sift returns the positions of the inputs that are left out, and checks that the others then load together.
func (s *store) sift(inputs []*market.Input) (left []int) {
	s.t.Helper()
	refused, err := s.shelf.open(s.t).Sift(s.t.Context(), inputs, s.rules)
	require.NoError(s.t, err)
	var rest []*market.Input
	for i, input := range inputs {
		if why := refused[input.Source.Path]; why != nil {
			require.ErrorAs(s.t, why, new(*market.InputError))
			left = append(left, i)
		} else {
			rest = append(rest, input)
		}
	}
	_, err = s.try(market.Ask, rest)
	require.NoError(s.t, err)
	return left
}

func TestSift(t *testing.T) {
	const held, priced = "holder,stock,date,shares; ", "date,stock,close; "
	// quote is a close of TMB on one day, in a file that no other equals.
	files := 0
	quote := func(price int) string {
		files++
		return fmt.Sprintf("%s2024-05-06,TMB,%d; 2024-05-06,X%d,1", priced, price, files)
	}
	everyOtherDay := func(stock string, first int) (text string) {
		for day := first; day <= 28; day += 2 {
			text += fmt.Sprintf("; 2024-05-%02d,%s,5", day, stock)
		}
		return "date,stock,close" + text
	}
	oak, elm := held+"Oak,TMB,2024-09-30,5", held+"Elm,TMB,2024-09-30,7"
	for name, c := range map[string]struct {
		stored, arriving []string
		left             []int
	}{
		"nothing wrong":                {nil, []string{oak, elm}, nil},
		"the future, and a copy":       {nil, []string{held + "Oak,TMB,2099-09-30,5", oak, held + "Oak,TMB,2099-09-30,5"}, []int{0, 2}},
		"undated rows that come first": {nil, []string{"holder,stock,shares; Ash,TMB,1", "holder,stock,shares; Fir,TMB,1", oak}, []int{0, 1}},
		"two closes in one file":       {nil, []string{priced + "2024-05-06,TMB,1; 2024-05-06,TMB,2", oak}, []int{0}},
		"the later of two":             {nil, []string{quote(10), quote(11), quote(10)}, []int{1}},
		"a good file behind bad ones":  {[]string{quote(10)}, []string{quote(11), quote(12), quote(12), quote(13), quote(10), quote(11)}, []int{0, 1, 2, 3, 5}},
		"an omission":                  {[]string{oak, elm}, []string{oak + "; Ash,TMB,2024-09-30,1", quote(10)}, []int{0}},
		"a report in two files": {
			[]string{oak + "; Elm,TMB,2024-09-30,7", quote(10)}, []string{oak, quote(11), quote(12), quote(13), quote(14), elm}, []int{1, 2, 3, 4},
		},
		"another market": {
			nil, []string{priced + "2024-05-06,0700.HK,1; 2024-05-06,0005.HK,1", held + "Oak,600000.SH,2024-09-30,5", priced + "2024-05-06,600000.SH,1"}, []int{0},
		},
		"another calendar": {[]string{everyOtherDay("TMB", 1)}, []string{oak, everyOtherDay("QXB", 2), priced + "2024-05-29,TMB,5"}, []int{1}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			if c.stored != nil {
				_, err := s.try(market.Ask, tables(t, c.stored...))
				require.NoError(t, err)
			}
			require.Equal(t, c.left, s.sift(tables(t, c.arriving...)))
		})
	}
}

// The work is measured in allocated bytes, which do not depend on the machine's load.
func TestSiftIsNotQuadratic(t *testing.T) {
	const header = "date,stock,close; "
	for name, file := range map[string]func(i int) string{
		"every other contradicts the stored": func(i int) string { return fmt.Sprintf("%s2024-05-06,S%d,%d", header, i, 10+i%2) },
		"every other contradicts the last":   func(i int) string { return fmt.Sprintf("%s2024-05-07,S%d,%d", header, i/2, 10+i%2) },
		"every other is in the future":       func(i int) string { return fmt.Sprintf("%s%d-05-07,S%d,10", header, 2024+70*(i%2), i) },
	} {
		work := func(count int) float64 {
			stored, arriving := "date,stock,close", make([]string, count)
			for i := range count {
				stored, arriving[i] = fmt.Sprintf("%s; 2024-05-06,S%d,10", stored, i), file(i)
			}
			s, inputs := newStore(t), tables(t, arriving...)
			_, err := s.try(market.Ask, tables(t, stored))
			require.NoError(t, err)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			refused, err := s.shelf.open(t).Sift(t.Context(), inputs, s.rules)
			runtime.ReadMemStats(&after)
			require.NoError(t, err)
			require.Len(t, refused, count/2, name)
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		ratio := work(800) / work(100)
		t.Logf("%s: eight times the files take %.1f times the work", name, ratio)
		require.Less(t, ratio, 16.0, name)
	}
}
