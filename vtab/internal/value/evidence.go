package value

import "bytes"

// ImpliedMark returns the one decimal mark under which text is a number or an
// amount, or EitherMark if it settles nothing.
func ImpliedMark(text []byte) Mark {
	if bytes.IndexByte(text, '.') < 0 && bytes.IndexByte(text, ',') < 0 {
		return EitherMark
	}
	text, _ = trimUnit(text, "%")
	if len(text) > 0 && (!isDigit(text[0]) || !isDigit(text[len(text)-1])) {
		text, _, _, _ = cutCurrency(text, "")
	}
	var scratch [32]byte
	var n numeral
	switch point, comma := n.read(text, '.', scratch[:0]), n.read(text, ',', scratch[:0]); {
	case point && !comma:
		return Point
	case comma && !point:
		return Comma
	}
	return EitherMark
}

// ImpliedOrder returns the one order under which text begins with a date, or
// EitherOrder if it settles nothing.
func ImpliedOrder(text []byte) Order {
	if countDigits(text) > 2 {
		return EitherOrder
	}
	for _, order := range [...]Order{DayFirst, MonthFirst} {
		var m moment
		r := reader{text: text}
		if r.date(&m, order) == ContraryOrder && !r.failed {
			r = reader{text: text}
			r.date(&m, EitherOrder)
			if m.valid() {
				return DayFirst + MonthFirst - order
			}
		}
	}
	return EitherOrder
}

// CurrencySign returns the symbol of an amount such as -$5. It reports false if
// text is no amount, or names its currency in letters, as codes like EUR10 do.
func CurrencySign(text []byte) (sign []byte, ok bool) {
	_, sign, _, ok = cutCurrency(text, "")
	return sign, ok && (len(sign) == 0 || isCurrencySign(sign))
}

// NumberShape is what a number shows of itself beyond its value.
type NumberShape struct {
	Whole  bool // it has no mark and no exponent
	Padded bool // it has a leading zero, or the plus of a telephone number
	Digits int  // significant ones, or 0 in exponent form
}

// NumberShapeOf reads text as a number.
func NumberShapeOf(text []byte, mark Mark) (NumberShape, Fault) {
	var scratch [32]byte
	var n numeral
	fault := mark.read(&n, text, scratch[:0])
	s := NumberShape{Whole: !n.fractional && !n.scientific, Padded: n.padded || isPhoneNumber(text)}
	if !n.scientific {
		s.Digits = len(n.digits)
	}
	return s, fault
}
