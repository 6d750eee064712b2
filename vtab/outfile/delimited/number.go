package delimited

import (
	"math"
	"strconv"

	"github.com/flatsift/flatsift/vtab/session"
)

// AppendNumber appends an Integer, or a Real in the fewest digits that read back
// as it. A Real always has a point or an exponent.
func AppendNumber(out []byte, v session.Value) []byte {
	if v.Kind == session.Integer {
		return strconv.AppendInt(out, v.Int(), 10)
	}
	f := v.Real()
	size := math.Abs(f)
	// Most amounts have few places, and then integer arithmetic gives the same digits.
	if scaled := int64(size*1e4 + 0.5); size < 1e11 && float64(scaled)/1e4 == size {
		if f < 0 {
			out = append(out, '-')
		}
		places := scaled % 1e4
		out = append(strconv.AppendInt(out, scaled/1e4, 10), '.',
			byte('0'+places/1000), byte('0'+places/100%10), byte('0'+places/10%10), byte('0'+places%10))
		for out[len(out)-1] == '0' && out[len(out)-2] != '.' {
			out = out[:len(out)-1]
		}
		return out
	}
	switch {
	case math.IsInf(f, 0): // as SQLite's JSON has it
		return append(strconv.AppendFloat(out, math.Copysign(9, f), 'f', 1, 64), "e+999"...)
	case size < 1e-5 || size >= 1e15:
		return strconv.AppendFloat(out, f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.AppendFloat(out, f, 'f', 1, 64)
	}
	return strconv.AppendFloat(out, f, 'f', -1, 64)
}
