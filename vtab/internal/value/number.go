package value

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"unsafe"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Mark is what is known of a file's decimal mark.
type Mark uint8

// The states of knowledge about the decimal mark.
const (
	LikelyPoint Mark = iota // nothing settles it, but 1.250 is read with a decimal point
	Point
	Comma
	EitherMark // nothing settles it: a value is read only if it has one reading
)

// safeDigits is how many decimal digits always survive the trip through a double.
const safeDigits = 15

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

func (p *Parser) parseNumber(text []byte, arena *[]byte) (cell.Value, Fault) {
	if p.RejectZeros && isPhoneNumber(text) {
		return cell.Value{}, PhoneNumber
	}
	negative := false
	if p.Class == Money || p.AnyUnit || p.Unit != "" {
		var fault Fault
		text, negative, fault = p.cutUnit(text)
		if fault != OK {
			return cell.Value{}, fault
		}
	}
	// Room for the digits, and for the spelling that strconv is given.
	*arena = slices.Grow(*arena, len(text)+48)
	var n numeral
	if fault := p.Mark.read(&n, text, (*arena)[len(*arena):]); fault != OK {
		return cell.Value{}, fault
	}
	n.negative = n.negative || negative && len(n.digits) > 0
	switch {
	case n.padded && p.RejectZeros:
		return cell.Value{}, LeadingZero
	case n.negative && p.Unsigned:
		return cell.Value{}, OutOfRange
	case p.Class == Integer:
		return p.integerOf(&n)
	case p.Class == Real:
		return n.real(!n.fractional && !n.scientific)
	case p.Size > 0 && (n.wholeDigits() > p.Size-p.Scale || -n.exponent > p.Scale):
		return cell.Value{}, OutOfRange
	case p.ExactText:
		return n.exactText(arena)
	case !p.givesReals():
		// Past 64 bits, only a real can hold a whole number.
		if whole, fault := n.integer(); fault == OK {
			return whole, OK
		}
	}
	return n.real(true)
}

// integerOf gives the value of a number in an Integer column.
func (p *Parser) integerOf(n *numeral) (cell.Value, Fault) {
	if n.scientific && (!p.Fractions || n.isDoubtfulPower()) {
		return cell.Value{}, Malformed
	}
	if p.Fractions && n.exponent < 0 {
		v, fault := n.real(n.wholeDigits() >= safeDigits)
		if fault == OK && p.Range != nil && (v.Real() < float64(p.Range.Min) || v.Real() > float64(p.Range.Max)) {
			return cell.Value{}, OutOfRange
		}
		return v, fault
	}
	v, fault := n.integer()
	if fault == OK && p.Range != nil && !p.Range.holds(v.Int()) {
		return cell.Value{}, OutOfRange
	}
	return v, fault
}

func (r *Range) holds(n int64) bool { return r.Min <= n && n <= r.Max }

// isDoubtfulPower reports whether a number in exponent form, among whole ones,
// is likely to be something else: a code such as 12E3, or the 1.23457E+11 that a
// spreadsheet writes for twelve digits or more, of which it has dropped the rest.
func (n *numeral) isDoubtfulPower() bool {
	return !n.fractional && !n.signedExponent || n.wholeDigits() >= 12
}

// isPhoneNumber reports whether text is a plus and the 8 to 15 digits of an
// international number, with or without spaces.
func isPhoneNumber(text []byte) bool {
	if len(text) == 0 || text[0] != '+' {
		return false
	}
	digits := 0
	for _, c := range text[1:] {
		if isDigit(c) {
			digits++
		} else if c != ' ' {
			return false
		}
	}
	return 8 <= digits && digits <= 15
}

// read takes text apart into n, unless the mark leaves two readings or none.
func (m Mark) read(n *numeral, text, scratch []byte) Fault {
	mark, other := byte('.'), byte(',')
	if m == Comma {
		mark, other = other, mark
	}
	if !n.read(text, mark, scratch) {
		switch {
		case !n.read(text, other, scratch):
			return Malformed
		case m != EitherMark:
			return ContraryMark
		}
		return OK
	}
	doubtful := m == LikelyPoint && bytes.IndexByte(text, ',') >= 0 || m == EitherMark && bytes.ContainsAny(text, ".,")
	if doubtful {
		var rival numeral
		if rival.read(text, other, scratch) {
			return UnsettledMark
		}
		n.read(text, mark, scratch) // the rival wrote over the digits
	}
	return OK
}

func (n *numeral) integer() (cell.Value, Fault) {
	if n.exponent < 0 {
		return cell.Value{}, Malformed
	}
	if n.wholeDigits() > 19 {
		return cell.Value{}, OutOfRange
	}
	size := n.mantissa()
	for range n.exponent {
		size *= 10
	}
	switch {
	case n.negative && size <= 1<<63:
		return cell.OfInt(-int64(size)), OK
	case size < 1<<63:
		return cell.OfInt(int64(size)), OK
	}
	return cell.Value{}, OutOfRange
}

func (n *numeral) mantissa() uint64 {
	var m uint64
	for _, c := range n.digits {
		m = m*10 + uint64(c-'0')
	}
	return m
}

// real returns the nearest double. If exact, that must print as the same digits.
func (n *numeral) real(exact bool) (cell.Value, Fault) {
	var f float64
	if len(n.digits) <= safeDigits && -safeDigits <= n.exponent && n.exponent <= 0 {
		// Both numbers are exact, so the quotient is correctly rounded.
		f = float64(n.mantissa()) / powersOfTen[-n.exponent]
	} else {
		formatted := strconv.AppendInt(append(n.digits, 'e'), int64(n.exponent), 10)
		var err error
		f, err = strconv.ParseFloat(unsafe.String(&formatted[0], len(formatted)), 64)
		if err != nil || f == 0 {
			return cell.Value{}, OutOfRange
		}
		if exact && !n.survives(f) {
			return cell.Value{}, Inexact
		}
	}
	if n.negative {
		f = math.Copysign(f, -1)
	}
	return cell.OfReal(f), OK
}

// survives reports whether the shortest spelling of f has the numeral's digits.
func (n *numeral) survives(f float64) bool {
	var buffer [32]byte
	formatted := strconv.AppendFloat(buffer[:0], f, 'e', -1, 64)
	first, rest := formatted[0], bytes.TrimPrefix(formatted[1:bytes.IndexByte(formatted, 'e')], []byte("."))
	return first == n.digits[0] && bytes.Equal(rest, n.digits[1:])
}
