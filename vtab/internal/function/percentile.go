package function

import (
	"errors"
	"fmt"
	"math"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// percentile is the value at some fraction of the way through the sorted values.
type percentile struct {
	name       string
	whole      float64 // the second argument that stands for the greatest value
	isDiscrete bool    // the result is one of the values, and never between two

	position    cell.Value // the second argument
	hasPosition bool

	// keys holds the integers themselves, so that none is rounded, until the first
	// real comes. From then on it holds the keyOfFloat of each value.
	keys     ranking
	hasReals bool
}

func newMedian(name string) host.Aggregate {
	return &percentile{name: name, whole: 1, position: cell.OfReal(0.5), hasPosition: true}
}

func newPercentile(name string) host.Aggregate { return &percentile{name: name, whole: 100} }

func newContinuousPercentile(name string) host.Aggregate { return &percentile{name: name, whole: 1} }

func newDiscretePercentile(name string) host.Aggregate {
	return &percentile{name: name, whole: 1, isDiscrete: true}
}

// flipNegative turns the bits of a float into an integer that sorts as the float does, and back.
func flipNegative(bits int64) int64 { return bits ^ (bits >> 63 & math.MaxInt64) }

func keyOfFloat(f float64) int64 { return flipNegative(int64(math.Float64bits(f))) }

func (p *percentile) keyOf(number cell.Value) int64 {
	if p.hasReals {
		return keyOfFloat(floatOf(number))
	}
	return number.Int()
}

func (p *percentile) valueAt(rank int) cell.Value { return p.valueOf(p.keys.at(rank)) }

func (p *percentile) valueOf(key int64) cell.Value {
	if p.hasReals {
		return cell.OfReal(math.Float64frombits(uint64(flipNegative(key))))
	}
	return cell.OfInt(key)
}

func (p *percentile) Step(arguments []cell.Value) error {
	if len(arguments) > 1 && (!p.hasPosition || arguments[1] != p.position) {
		if err := p.setPosition(arguments[1]); err != nil {
			return named(p.name, err)
		}
	}
	v := arguments[0]
	if isNull(v) {
		return nil
	}
	if !v.IsNumber() {
		var err error
		v, err = toNumber(v)
		if err != nil {
			return named(p.name, err)
		}
	}
	if v.Kind == cell.Real && !p.hasReals {
		p.keys.convert(func(n int64) int64 { return keyOfFloat(float64(n)) })
		p.hasReals = true
	}
	p.keys.add(p.keyOf(v))
	return nil
}

func (p *percentile) setPosition(position cell.Value) error {
	if !isNull(position) {
		var err error
		position, err = toNumber(position)
		if err != nil {
			return err
		}
		if floatOf(position) < 0 || floatOf(position) > p.whole {
			return fmt.Errorf("the second argument must be from 0 to %v, not %v", p.whole, floatOf(position))
		}
	}
	if p.hasPosition && integerIfWhole(position) != integerIfWhole(p.position) {
		return errors.New("the second argument must be the same for all rows")
	}
	p.position, p.hasPosition = position, true
	return nil
}

func (p *percentile) Remove(arguments []cell.Value) error {
	if isNull(arguments[0]) {
		return nil
	}
	v, err := toNumber(arguments[0])
	if err != nil {
		return named(p.name, err)
	}
	p.keys.remove(p.keyOf(v))
	return nil
}

func (p *percentile) Result() (cell.Value, error) {
	count := p.keys.count
	if count == 0 || isNull(p.position) {
		return cell.Value{}, nil
	}
	if p.isDiscrete {
		return p.valueAt(discreteRank(floatOf(p.position), count)), nil
	}
	rank, share := math.Modf(floatOf(p.position) * float64(count-1) / p.whole)
	if share == 0 {
		return cell.OfReal(floatOf(p.valueAt(int(rank)))), nil
	}
	below, above := p.keys.pairAt(int(rank))
	return interpolate(floatOf(p.valueOf(below)), floatOf(p.valueOf(above)), share), nil
}

// discreteRank returns the first rank, from 0, that has the given fraction of the values at or below it.
func discreteRank(fraction float64, count int) int {
	needed := math.Ceil(fraction * float64(count))
	if (needed-1)/float64(count) >= fraction { // 0.07 * 100 is a little over 7
		needed--
	}
	return max(int(needed)-1, 0)
}

// interpolate returns the number that lies a share of the way from low to high.
func interpolate(low, high, share float64) cell.Value {
	if low == high {
		return cell.OfReal(low)
	}
	// The conversions keep the result the same on processors that could fuse these steps.
	result := low + float64(share*(high-low))
	if math.IsInf(high-low, 0) {
		result = float64(low*(1-share)) + float64(high*share)
	}
	if math.IsNaN(result) {
		return cell.Value{} // between the two infinities
	}
	return cell.OfReal(result)
}
