package exec

import (
	"errors"
	"math"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

var (
	errSumOfText = errors.New("only SQLite adds up text")
	errOverflow  = errors.New("integer overflow")
)

// sum is a running total, kept as SQLite keeps it so that the results agree to the
// bit: an integer while it can be, and then a double with Neumaier's compensation.
// See https://sqlite.org/lang_aggfunc.html#sumunc.
type sum struct {
	count             int64
	integer           int64
	real, correction  float64
	isReal, overflown bool
}

func (s *sum) addInteger(n int64) {
	s.count++
	if !s.isReal {
		total, fits := addIntegers(s.integer, n)
		if fits {
			s.integer = total
			return
		}
		s.becomeReal()
		s.overflown = true
	}
	high, low := splitInteger(n)
	s.addDouble(high)
	if low != 0 {
		s.addDouble(low)
	}
}

func (s *sum) becomeReal() {
	s.real, s.correction = splitInteger(s.integer)
	s.isReal = true
}

// splitInteger returns two doubles whose sum is exactly n.
func splitInteger(n int64) (high, low float64) {
	if -(1<<52) < n && n < 1<<52 {
		return float64(n), 0
	}
	return float64(n - n%16384), float64(n % 16384)
}

func (s *sum) addDouble(f float64) {
	total := s.real + f
	if math.Abs(s.real) > math.Abs(f) {
		s.correction += (s.real - total) + f
	} else {
		s.correction += (f - total) + s.real
	}
	s.real = total
}

func (s *sum) double() float64 {
	switch {
	case !s.isReal:
		return float64(s.integer)
	case math.IsInf(s.correction, 0) || math.IsNaN(s.correction):
		return s.real
	}
	return s.real + s.correction
}

// summer is sum, total or avg.
type summer struct {
	function Function
	sums     []sum
}

func (a *summer) grow(groups int) { a.sums = extend(a.sums, groups) }

func (a *summer) size() int { return 40 * len(a.sums) }

func (a *summer) add(_ *cell.Block, in *arguments, rows, groups []uint32) error {
	v := in.values[0]
	for i, row := range rows {
		s := &a.sums[groups[i]]
		switch v.Kinds[row] {
		case cell.Null:
		case cell.Integer:
			s.addInteger(int64(v.Bits[row]))
		case cell.Real:
			if !s.isReal {
				s.becomeReal()
			}
			s.count++
			s.overflown = false
			s.addDouble(math.Float64frombits(v.Bits[row]))
		default:
			return errSumOfText
		}
	}
	return nil
}

func (a *summer) finish(_ *cell.Block, out *cell.Vector) error {
	for group := range a.sums {
		s := &a.sums[group]
		var v cell.Value
		switch {
		case a.function == Total:
			v = realOrNull(s.double())
		case s.count == 0:
		case a.function == Average:
			v = realOrNull(s.double() / float64(s.count))
		case s.overflown:
			return errOverflow
		case s.isReal:
			v = realOrNull(s.double())
		default:
			v = cell.OfInt(s.integer)
		}
		out.Put(uint32(group), v.Kind, v.Bits)
	}
	return nil
}
