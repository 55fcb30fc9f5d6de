package ledger

import (
	"fmt"
	"math"
)

// quote is one source's close on one day.
type quote struct {
	origin
	day, line int32
	close     float64
	slack     float64 // how far rounding may have put it out, if it has been rescaled
}

// agrees reports whether two quotes may be of one close.
func (q quote) agrees(other quote) bool {
	return sameClose(q.close, other.close) || math.Abs(q.close-other.close) <= q.slack+other.slack
}

func (q quote) String() string {
	if q.slack > 0 {
		return fmt.Sprintf("%.6g (as rescaled)", q.close)
	}
	return fmt.Sprint(q.close)
}

// sameClose allows for rounding to a cent or less, and for the noise in closes that a vendor has computed.
func sameClose(a, b float64) bool {
	const noise, cent = 1e-6, 0.01
	return math.Abs(a-b) <= noise*math.Abs(a) || rounded(a, b, cent, 1)
}
