package function

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// decimalSum adds numbers as they are written, so that 0.1 and 0.2 make 0.3. A
// real counts as the shortest decimal that reads back as it.
//
// The sum is (small + large) / 10^scale. Most rows touch only small.
type decimalSum struct {
	name  string
	count int64
	scale int // the most digits that a value had after its point
	small int64
	large big.Int
}

const (
	// floatDigits is how many digits of any decimal a float keeps.
	floatDigits = 15
	// maxDigits bounds the length and the exponent of a number that comes as text.
	maxDigits = 1000
)

func newDecimalSum(name string) host.Aggregate { return &decimalSum{name: name} }

func (d *decimalSum) Step(arguments []cell.Value) error   { return d.add(arguments[0], 1) }
func (d *decimalSum) Remove(arguments []cell.Value) error { return d.add(arguments[0], -1) }

func (d *decimalSum) add(v cell.Value, sign int64) error {
	if isNull(v) {
		return nil
	}
	d.count += sign
	units, fits := d.unitsOf(v)
	if !fits {
		return named(d.name, d.addSpelled(v, sign))
	}
	d.small += sign * units
	if max(d.small, -d.small) > math.MaxInt64/2 {
		d.carry()
	}
	return nil
}

// unitsOf returns v * 10^scale, if that is whole and has few enough digits to be sure of.
func (d *decimalSum) unitsOf(v cell.Value) (units int64, fits bool) {
	if !v.IsNumber() || d.scale > floatDigits {
		return 0, false
	}
	x, unitsInOne := floatOf(v), math.Pow10(d.scale)
	scaled := math.RoundToEven(x * unitsInOne)
	return int64(scaled), math.Abs(scaled) < math.Pow10(floatDigits) && scaled/unitsInOne == x
}

// carry moves the small part into the large one.
func (d *decimalSum) carry() {
	d.large.Add(&d.large, big.NewInt(d.small))
	d.small = 0
}

// addSpelled adds any number by way of its digits.
func (d *decimalSum) addSpelled(v cell.Value, sign int64) error {
	text, err := spell(v)
	if err != nil {
		return err
	}
	mantissa, exponentText, hasExponent := strings.Cut(strings.ToLower(text), "e")
	exponent := 0
	if hasExponent {
		exponent, err = strconv.Atoi(exponentText)
	}
	if err != nil || exponent < -maxDigits || exponent > maxDigits || len(mantissa) > maxDigits {
		return fmt.Errorf("%.40q has over %d digits", text, maxDigits)
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	units, ok := new(big.Int).SetString(whole+fraction, 10)
	if !ok {
		return errOverflow // only an infinity has no digits
	}
	scale := len(fraction) - exponent
	if scale > d.scale {
		d.carry()
		shiftLeft(&d.large, scale-d.scale)
		d.scale = scale
	}
	shiftLeft(units, d.scale-scale)
	if sign < 0 {
		units.Neg(units)
	}
	d.large.Add(&d.large, units)
	return nil
}

// spell returns a number, or a text that is one, in digits.
func spell(v cell.Value) (string, error) {
	switch v.Kind {
	case cell.Integer:
		return strconv.FormatInt(v.Int(), 10), nil
	case cell.Real:
		return strconv.FormatFloat(v.Real(), 'e', -1, 64), nil
	default:
		_, err := toNumber(v)
		return strings.TrimSpace(v.String()), err
	}
}

// shiftLeft multiplies n by 10^digits.
func shiftLeft(n *big.Int, digits int) {
	if digits > 0 {
		n.Mul(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil))
	}
}

func (d *decimalSum) Result() (cell.Value, error) {
	if d.count == 0 {
		return cell.Value{}, nil
	}
	d.carry()
	divisor := big.NewInt(1)
	shiftLeft(divisor, d.scale)
	return cell.OfString(new(big.Rat).SetFrac(&d.large, divisor).FloatString(d.scale)), nil
}
