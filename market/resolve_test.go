package market

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestACompanyKnownByNameOrCUSIPStandsForItsCode(t *testing.T) {
	resolver := Companies{
		{ID: "AA", Name: "Ash", FullName: "Ash Mills Ltd", CUSIP: "00000A101"}, {ID: "BB", Name: "Twin"}, {ID: "CC", Name: "Twin"},
		{ID: "ash", Name: "Ash"}, {ID: "ashmillsltd", Name: "Ash Mills Ltd"}, {ID: "twin", Name: "Twin"},
	}.Resolver()
	require.Equal(t, Resolver{"00000A101": "AA", "ash": "AA", "ashmillsltd": "AA"}, resolver)
}
