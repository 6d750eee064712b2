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
	scale := t.Scale
	if t.Class != Integer && t.Size == 0 {
		scale = usualScale
	}
	const relativeError, shareOfLastDigit = 1e-15, 1e-3
	perUnit, size := math.Pow10(scale), math.Abs(f)
	rounded := math.Round(f*perUnit) / perUnit
	tolerance := min(relativeError*max(largest, size), shareOfLastDigit/perUnit)
	stepOfDoubles := math.Nextafter(size, math.Inf(1)) - size
	switch {
	case math.Abs(f-rounded) <= max(tolerance, stepOfDoubles):
		f = rounded
	case size*perUnit < shareOfLastDigit*powersOfTen[safeDigits]: // what is dropped is far below the last digit
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', safeDigits-1, 64), 64)
	}
	return strconv.AppendFloat(out, f, 'f', -1, 64)
}

// usualScale is how many decimals an amount is taken to have if its type sets no limit.
const usualScale = 4
