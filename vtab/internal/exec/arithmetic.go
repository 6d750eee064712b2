package exec

import (
	"math"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Arithmetic is one of + - * / and %, of numbers, as https://sqlite.org/lang_expr.html
// has them: integers stay integers unless they overflow, and division by zero is NULL.
type Arithmetic struct {
	X, Y Expr
	Op   byte
}

func (a *Arithmetic) evaluate(e *evaluator, rows []uint32) *cell.Vector {
	x, y, out := a.X.evaluate(e, rows), a.Y.evaluate(e, rows), e.newVector()
	for _, row := range rows {
		first, second := cell.Value{Kind: x.Kinds[row], Bits: x.Bits[row]}, cell.Value{Kind: y.Kinds[row], Bits: y.Bits[row]}
		var result cell.Value
		switch {
		case first.Kind == cell.Null || second.Kind == cell.Null:
		case first.Kind == cell.Integer && second.Kind == cell.Integer:
			result = integerArithmetic(a.Op, first.Int(), second.Int())
		case a.Op == '%':
			result = asReal(integerArithmetic('%', asInteger(first).Int(), asInteger(second).Int()))
		default:
			result = realArithmetic(a.Op, floatOf(first), floatOf(second))
		}
		out.Put(row, result.Kind, result.Bits)
	}
	return out
}

func integerArithmetic(op byte, a, b int64) cell.Value {
	var result int64
	var fits bool
	switch op {
	case '+':
		result, fits = addIntegers(a, b)
	case '-':
		result = a - b
		fits = (a^b)&(a^result) >= 0
	case '*':
		result = a * b
		small := a == int64(int32(a)) && b == int64(int32(b))
		fits = small || a == 0 || result/a == b && (a != -1 || b != math.MinInt64)
	default:
		if b == 0 {
			return cell.Value{}
		}
		if op == '%' {
			return cell.OfInt(a % b)
		}
		result, fits = a/b, a != math.MinInt64 || b != -1
	}
	if !fits {
		return realArithmetic(op, float64(a), float64(b))
	}
	return cell.OfInt(result)
}

func addIntegers(a, b int64) (sum int64, fits bool) {
	sum = a + b
	return sum, (a^sum)&(b^sum) >= 0
}

func realArithmetic(op byte, a, b float64) cell.Value {
	switch {
	case op == '+':
		return realOrNull(a + b)
	case op == '-':
		return realOrNull(a - b)
	case op == '*':
		return realOrNull(a * b)
	case b == 0:
		return cell.Value{}
	}
	return realOrNull(a / b)
}

// realOrNull makes a value of a double. SQLite has NULL in place of NaN.
func realOrNull(f float64) cell.Value {
	if math.IsNaN(f) {
		return cell.Value{}
	}
	return cell.OfReal(f)
}

// Cast is CAST AS INTEGER or CAST AS REAL, of a number.
type Cast struct {
	X  Expr
	To cell.Kind
}

func (c *Cast) evaluate(e *evaluator, rows []uint32) *cell.Vector {
	x, out := c.X.evaluate(e, rows), e.newVector()
	for _, row := range rows {
		v := cell.Value{Kind: x.Kinds[row], Bits: x.Bits[row]}
		if c.To == cell.Integer {
			v = asInteger(v)
		} else {
			v = asReal(v)
		}
		out.Put(row, v.Kind, v.Bits)
	}
	return out
}

// asInteger cuts off a real's fraction, and holds it to the range of integers.
func asInteger(v cell.Value) cell.Value {
	switch f := v.Real(); {
	case v.Kind != cell.Real:
		return v
	case f <= -(1 << 63):
		return cell.OfInt(math.MinInt64)
	case f >= 1<<63:
		return cell.OfInt(math.MaxInt64)
	default:
		return cell.OfInt(int64(f))
	}
}

func asReal(v cell.Value) cell.Value {
	if v.Kind == cell.Integer {
		return cell.OfReal(float64(v.Int()))
	}
	return v
}
