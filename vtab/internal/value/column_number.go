package value

import (
	"math"
	"slices"
	"strconv"
	"unsafe"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// minus is 1 if the byte is a minus sign. It takes no branch, since signs follow no pattern.
func minus(c byte) int { return int((uint32(c^'-') - 1) >> 31) }

// withSign returns n, or its negative if sign is 1.
func withSign(n uint64, sign int) uint64 { return (n ^ -uint64(sign)) + uint64(sign) }

// isPadded reports whether a run of so many digits begins with a needless 0.
func isPadded(first byte, count int) bool { return uint(first^'0')<<8 < uint(count-1) }

func parseIntegerFields(c *Column, rejectZeros bool) {
	f, out := c.begin()
	for _, r := range c.Refs {
		start, end := f.bounds(r)
		sign := minus(f.at(start))
		start += sign
		count := end - start
		low, high := digitsOf(f.word(start), count), uint64(0)
		if uint(count-1) >= 8 {
			if uint(count-1) >= 16 {
				c.deferField(r)
				continue
			}
			low, high = f.word(end-8)^zeros, digitsOf(f.word(start), count-8)
		}
		if strays(low)|strays(high) != 0 || rejectZeros && isPadded(f.at(start), count) {
			c.deferField(r)
		} else if out.wanted() {
			n := decimalOf(low)
			if high != 0 {
				n += decimalOf(high) * 1e8
			}
			out.put(r, cell.Integer, withSign(n, sign))
		}
	}
}

// parseLongIntegerFields takes from c.Deferred the integers of 17 to 19 digits.
func parseLongIntegerFields(c *Column) {
	left := c.Deferred
	f, out := c.begin()
	c.Deferred = slices.DeleteFunc(left, func(r Ref) bool {
		start, end := f.bounds(r)
		sign := minus(f.at(start))
		start += sign
		if uint(end-start-17) >= 3 || f.at(start) == '0' {
			return false
		}
		top, high, low := digitsOf(f.word(start), end-start-16), f.word(end-16)^zeros, f.word(end-8)^zeros
		n := decimalOf(top)*1e16 + decimalOf(high)*1e8 + decimalOf(low)
		if strays(top)|strays(high)|strays(low) != 0 || n > math.MaxInt64 {
			return false
		}
		if out.wanted() {
			out.put(r, cell.Integer, withSign(n, sign))
		}
		return true
	})
}

// decimals says which numbers ParseColumn can take for a column.
type decimals struct {
	mark        byte
	rejectZeros bool
	real        bool // a whole number is a real too
	rounds      bool // a number may have more digits than a double keeps
	mostWhole   int
	places      uint32 // has bit n set if a number may have n digits after the mark
}

func (p *Parser) decimals() decimals {
	d := decimals{mark: '.', rejectZeros: p.RejectZeros, real: p.givesReals(), rounds: p.Class == Real, mostWhole: safeDigits, places: math.MaxUint32}
	if p.Mark == Comma {
		d.mark = ','
	}
	if p.Size > 0 {
		d.mostWhole = min(p.Size-p.Scale, safeDigits)
		d.places >>= max(31-p.Scale, 0)
	}
	if p.Mark == EitherMark {
		d.places &^= 1 << 3 // it could be a group of thousands
	}
	return d
}

func (p *Parser) parseDecimalFields(c *Column) {
	d := p.decimals()
	d.parseShortFields(c)
	if len(c.Deferred) > 0 {
		d.parseLongFields(c)
	}
}

// parseFractionFields takes from c.Deferred the numbers such as 3.5, in a column of integers.
func (p *Parser) parseFractionFields(c *Column) {
	d := p.decimals()
	d.parseLongFields(c)
}

var wholePowers = [16]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parseShortFields takes the numbers that have at most seven digits on either side of the mark.
func (d *decimals) parseShortFields(c *Column) {
	f, out := c.begin()
	mostWhole := uint(min(d.mostWhole, 7))
	for _, r := range c.Refs {
		start, end := f.bounds(r)
		sign := minus(f.at(start))
		start += sign
		w := f.word(start)
		count := leadingDigits(w)
		places, fraction := end-start-count-1, uint64(0)
		switch {
		case places == -1:
			places = 0
		case uint(places-1) < 7 && f.at(start+count) == d.mark:
			fraction = digitsOf(f.word(start+count+1), places)
		default:
			count = 0
		}
		if uint(count-1) >= mostWhole || d.places>>(places&31)&1 == 0 || strays(fraction) != 0 || d.rejectZeros && isPadded(byte(w), count) {
			c.deferField(r)
		} else if out.wanted() {
			kind, bits := d.value(decimalOf(digitsOf(w, count)), decimalOf(fraction), places, sign)
			out.put(r, kind, bits)
		}
	}
}

// value makes a number of at most safeDigits digits.
func (d *decimals) value(whole, fraction uint64, places, sign int) (cell.Kind, uint64) {
	if fraction == 0 && !d.real {
		return cell.Integer, withSign(whole, sign)
	}
	return cell.Real, math.Float64bits(float64(int64(withSign(whole*wholePowers[places&15]+fraction, sign))) / powersOfTen[places&15])
}

// parseLongFields takes from c.Deferred the numbers that have more digits, or an exponent.
func (d *decimals) parseLongFields(c *Column) {
	left := c.Deferred
	f, out := c.begin()
	rounds := d.rounds && d.mark == '.' // so strconv can read the text as it is
	c.Deferred = slices.DeleteFunc(left, func(r Ref) bool {
		start, end := f.bounds(r)
		text := c.Data[start:max(start, end)]
		sign, exponent := minus(f.at(start)), exponentWidth(text)
		count := countDigits(text[min(sign, len(text)):])
		places := len(text) - exponent - sign - count - 1
		exact := count+places <= safeDigits && exponent == 0
		switch {
		case count == 0 || count > d.mostWhole || d.rejectZeros && isPadded(text[sign], count) || !exact && !rounds:
			return false
		case places == -1 && exponent > 0:
		case places < 1 || places > 31 || d.places>>places&1 == 0 || text[sign+count] != d.mark || !f.areDigits(end-exponent-places, end-exponent):
			return false
		}
		if out.wanted() && exact {
			whole, fraction := numeral{digits: text[sign : sign+count]}, numeral{digits: text[len(text)-places:]}
			kind, bits := d.value(whole.mantissa(), fraction.mantissa(), places, sign)
			out.put(r, kind, bits)
		} else if out.wanted() {
			number, _ := strconv.ParseFloat(unsafe.String(&text[0], len(text)), 64) // its form is checked
			if number == 0 {
				number = 0 // not -0
			}
			out.put(r, cell.Real, math.Float64bits(number))
		}
		return true
	})
}

// exponentWidth returns the length of an exponent such as e-05 at the end of text, or 0.
// With two digits it takes no number out of a double's range.
func exponentWidth(text []byte) int {
	if n := len(text); n > 4 && text[n-4]|0x20 == 'e' && (text[n-3] == '+' || text[n-3] == '-') && isDigit(text[n-2]) && isDigit(text[n-1]) {
		return 4
	}
	return 0
}

// areDigits reports whether there are only digits from start to end, and at least one.
func (f fields) areDigits(start, end int) bool {
	var bad uint64
	for ; end-start > 8; start += 8 {
		bad |= strays(f.word(start) ^ zeros)
	}
	return bad|strays(digitsOf(f.word(start), end-start)) == 0 && end > start
}
