package network

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

func decimal(value float64, places int) string { return strconv.FormatFloat(value, 'f', places, 64) }

func percent(share float64) string {
	switch {
	case share == 0 || share >= 0.01:
		return decimal(100*share, 1) + "%"
	case share >= 1e-5:
		return decimal(100*share, 3) + "%"
	}
	return "<0.001%"
}

// probability writes the p of some evidence, which may be too small for a float.
func probability(evidence float64) string {
	if evidence < 300 {
		return strconv.FormatFloat(math.Pow(10, -evidence), 'g', 2, 64)
	}
	return fmt.Sprintf("1e-%.0f", evidence)
}

// series joins names as a sentence does.
func series(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }
