package function

import (
	"errors"
	"math"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// This file computes variances and correlations from sums of squares. With rounded
// sums that would lose all digits for values far from zero, but these are exact.

var errOverflow = errors.New("the values are too large")

// scaledCovariance returns n·Σxy − Σx·Σy, which is n² times the covariance.
func scaledCovariance(n int64, x, y, xy *exactSum) (float64, error) {
	var total exactSum
	var room, otherRoom [8]float64
	for _, part := range xy.appendParts(room[:0]) {
		total.addProduct(float64(n), part)
	}
	partsOfY := y.appendParts(otherRoom[:0])
	for _, partOfX := range x.appendParts(room[:0]) {
		for _, partOfY := range partsOfY {
			total.addProduct(-partOfX, partOfY)
		}
	}
	result := total.rounded()
	if math.IsNaN(result) || math.IsInf(result, 0) {
		return 0, errOverflow
	}
	return result, nil
}

// spread is a variance or a standard deviation.
type spread struct {
	name         string
	correction   int64 // what is taken from the count in the divisor
	isDeviation  bool
	count        int64
	sum, squares exactSum
}

const (
	ofPopulation, ofSample  = 0, 1
	asVariance, asDeviation = false, true
)

func newSpread(correction int64, isDeviation bool) func(string) host.Aggregate {
	return func(name string) host.Aggregate {
		return &spread{name: name, correction: correction, isDeviation: isDeviation}
	}
}

func (s *spread) Step(arguments []cell.Value) error   { return s.add(arguments[0], 1) }
func (s *spread) Remove(arguments []cell.Value) error { return s.add(arguments[0], -1) }

func (s *spread) add(v cell.Value, sign int64) error {
	if isNull(v) {
		return nil
	}
	x, err := toFloat(v)
	if err != nil {
		return named(s.name, err)
	}
	signed := float64(sign) * x
	s.count += sign
	s.sum.add(signed)
	s.squares.addProduct(signed, x)
	return nil
}

func (s *spread) Result() (cell.Value, error) {
	if s.count <= s.correction {
		return cell.Value{}, nil
	}
	scaled, err := scaledCovariance(s.count, &s.sum, &s.sum, &s.squares)
	if err != nil {
		return cell.Value{}, named(s.name, err)
	}
	variance := max(scaled, 0) / (float64(s.count) * float64(s.count-s.correction))
	if s.isDeviation {
		return cell.OfReal(math.Sqrt(variance)), nil
	}
	return cell.OfReal(variance), nil
}

// correlation is Pearson's coefficient, over the rows that have both values.
type correlation struct {
	name             string
	count            int64
	x, y, xx, yy, xy exactSum
}

func newCorrelation(name string) host.Aggregate { return &correlation{name: name} }

func (c *correlation) Step(arguments []cell.Value) error   { return c.add(arguments, 1) }
func (c *correlation) Remove(arguments []cell.Value) error { return c.add(arguments, -1) }

func (c *correlation) add(pair []cell.Value, sign int64) error {
	if isNull(pair[0]) || isNull(pair[1]) {
		return nil
	}
	x, err := toFloat(pair[0])
	if err != nil {
		return named(c.name, err)
	}
	y, err := toFloat(pair[1])
	if err != nil {
		return named(c.name, err)
	}
	signedX, signedY := float64(sign)*x, float64(sign)*y
	c.count += sign
	c.x.add(signedX)
	c.y.add(signedY)
	c.xx.addProduct(signedX, x)
	c.yy.addProduct(signedY, y)
	c.xy.addProduct(signedX, y)
	return nil
}

func (c *correlation) Result() (cell.Value, error) {
	xx, errX := scaledCovariance(c.count, &c.x, &c.x, &c.xx)
	yy, errY := scaledCovariance(c.count, &c.y, &c.y, &c.yy)
	xy, errXY := scaledCovariance(c.count, &c.x, &c.y, &c.xy)
	if errX != nil || errY != nil || errXY != nil {
		return cell.Value{}, named(c.name, errOverflow)
	}
	if xx <= 0 || yy <= 0 {
		return cell.Value{}, nil // a constant has no correlation
	}
	// Dividing first cannot overflow, and gives exactly 1 for a column with itself.
	size := math.Sqrt((xy / xx) * (xy / yy))
	return cell.OfReal(math.Copysign(min(size, 1), xy)), nil
}
