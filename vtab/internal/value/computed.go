package value

import (
	"math"
	"strconv"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// AppendComputed appends a number that arithmetic gave, as a text for Parse with a
// decimal point. Doubles make 3 * 0.1 a little more than 0.3, so for a type of decimal
// digits that error is taken off, and nothing else is. The error grows with the
// operands, of which largest is the greatest magnitude.
func (t *Type) AppendComputed(out []byte, number cell.Value, largest float64) []byte {
	if number.Kind == cell.Integer {
		return strconv.AppendInt(out, number.Int(), 10)
	}
	f := number.Real()
	if t.Class == Real || t.Fractions {
		return strconv.AppendFloat(out, f, 'f', -1, 64)
	}
	if t.Class == Integer || t.Size > 0 {
		const relativeError, shareOfLastDigit = 1e-15, 1e-3
		perUnit := math.Pow10(t.Scale)
		rounded := math.Round(f*perUnit) / perUnit
		tolerance := min(relativeError*max(largest, math.Abs(f)), shareOfLastDigit/perUnit)
		if math.Abs(f-rounded) <= tolerance {
			return strconv.AppendFloat(out, rounded, 'f', -1, 64)
		}
	}
	if math.Abs(f) < powersOfTen[safeDigits-1] { // a larger one would lose whole digits, or its only decimal
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', safeDigits-1, 64), 64)
	}
	return strconv.AppendFloat(out, f, 'f', -1, 64)
}
