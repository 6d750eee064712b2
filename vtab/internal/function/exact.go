package function

import "math"

// exactSum is a sum of floats that is never rounded. So it does not depend on the
// order of the rows, and a row that leaves a window leaves no trace.
//
// Its value is the sum of all its parts. Each part takes the rounding errors of
// the one before, and ordinary data seldom needs more than the first three.
type exactSum struct {
	high, middle, low float64
	rest              expansion
}

// twoSum returns a + b and its rounding error, by Knuth's method.
func twoSum(a, b float64) (sum, lost float64) {
	sum = a + b
	partOfB := sum - a
	return sum, (a - (sum - partOfB)) + (b - partOfB)
}

func (s *exactSum) add(x float64) {
	s.high, x = twoSum(s.high, x)
	s.addSmall(x)
}

// addSmall adds what is likely to be too small for the high part.
func (s *exactSum) addSmall(x float64) {
	s.middle, x = twoSum(s.middle, x)
	s.low, x = twoSum(s.low, x)
	if x != 0 && !math.IsNaN(x) { // after an overflow, the parts above say so
		s.rest = s.rest.plus(x)
	}
}

func (s *exactSum) addProduct(a, b float64) {
	product := float64(a * b) // the conversion keeps the compiler from fusing this with an addition
	s.add(product)
	s.addSmall(math.FMA(a, b, -product))
}

// appendParts appends the floats whose sum s is.
func (s *exactSum) appendParts(out []float64) []float64 {
	return append(append(out, s.high, s.middle, s.low), s.rest...)
}

// rounded returns the sum as one float.
func (s *exactSum) rounded() float64 {
	var room [8]float64
	parts := expansion(append(room[:0], s.rest...))
	total := 0.0
	for _, part := range parts.plus(s.low).plus(s.middle).plus(s.high) {
		total += part
	}
	return total
}

// expansion is a sum of floats whose bits do not overlap, smallest first. See
// Shewchuk, "Adaptive Precision Floating-Point Arithmetic", 1997.
type expansion []float64

// plus returns e + x, in the memory of e.
func (e expansion) plus(x float64) expansion {
	result := e[:0]
	for _, part := range e {
		var lost float64
		x, lost = twoSum(x, part)
		if lost != 0 && !math.IsNaN(lost) {
			result = append(result, lost)
		}
	}
	return append(result, x)
}
