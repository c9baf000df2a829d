package ingle

import (
	"math"
	"strconv"
)

// FormatFloat spells f as Ingle prints it: like C's %g, to six significant
// digits. Every NaN is "nan", since processors disagree on its sign.
func FormatFloat(f float64) string {
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	}
	return strconv.FormatFloat(f, 'g', 6, 64)
}
