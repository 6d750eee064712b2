package value

import "bytes"

// numeral is a number as it was written: digits times ten to the exponent.
type numeral struct {
	digits   []byte // without leading or trailing zeros; empty for 0
	exponent int
	negative bool

	padded     bool // it began with a needless zero
	fractional bool // it had a decimal mark
	scientific bool // it had an exponent

	signedExponent bool
}

// maxExponent is far outside any double, and keeps the arithmetic in range.
const maxExponent = 1 << 29

// read takes text apart with the given decimal mark. It appends the digits to
// scratch.
func (n *numeral) read(text []byte, mark byte, scratch []byte) bool {
	*n = numeral{digits: scratch}
	text, n.negative = cutSign(text)
	n.padded = len(text) > 1 && text[0] == '0' && isDigit(text[1])
	text, ok := n.readWhole(text, mark)
	if !ok {
		return false
	}
	if len(text) > 0 && text[0] == mark {
		count := countDigits(text[1:])
		n.digits = append(n.digits, text[1:1+count]...)
		n.exponent = -count
		n.fractional = true
		text = text[1+count:]
	}
	if len(n.digits) == 0 || len(text) > 0 && !n.readExponent(text) {
		return false
	}
	for len(n.digits) > 0 && n.digits[len(n.digits)-1] == '0' {
		n.digits = n.digits[:len(n.digits)-1]
		n.exponent++
	}
	for len(n.digits) > 0 && n.digits[0] == '0' {
		n.digits = n.digits[1:]
	}
	if len(n.digits) == 0 {
		n.exponent = 0
		n.negative = false
	}
	return true
}

// readWhole reads the digits before the mark. They may stand in groups of
// three, or of two and then three as in India.
func (n *numeral) readWhole(text []byte, mark byte) (rest []byte, ok bool) {
	first := countDigits(text)
	n.digits = append(n.digits, text[:first]...)
	rest = text[first:]
	separator := groupSeparator(rest, mark)
	if len(separator) == 0 {
		return rest, true
	}
	if first == 0 || first > 3 || text[0] == '0' {
		return nil, false
	}
	previous, pairs := 0, false
	for bytes.HasPrefix(rest, separator) {
		rest = rest[len(separator):]
		count := countDigits(rest)
		switch {
		case count == 2 && previous != 3 && first <= 2 && separator[0] == ',':
			pairs = true
		case count != 3 || pairs && previous == 3:
			return nil, false
		}
		n.digits = append(n.digits, rest[:count]...)
		previous, rest = count, rest[count:]
	}
	return rest, previous == 3
}

func (n *numeral) readExponent(text []byte) bool {
	if toLower(text[0]) != 'e' {
		return false
	}
	n.signedExponent = len(text) > 1 && !isDigit(text[1])
	text, negative := cutSign(text[1:])
	if len(text) == 0 || countDigits(text) != len(text) {
		return false
	}
	power := 0
	for _, c := range text {
		power = min(power, maxExponent/10)*10 + int(c-'0')
	}
	if negative {
		power = -power
	}
	n.exponent += power
	n.scientific = true
	return true
}

// wholeDigits counts the digits before the mark.
func (n *numeral) wholeDigits() int { return max(len(n.digits)+n.exponent, 0) }

// groupSeparator returns the thousands separator that text begins with, if any.
func groupSeparator(text []byte, mark byte) []byte {
	if len(text) == 0 || text[0] == mark {
		return nil
	}
	for _, separator := range [...]string{",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"} {
		if hasPrefix(text, separator) {
			return text[:len(separator)]
		}
	}
	return nil
}

func cutSign(text []byte) (rest []byte, negative bool) {
	const minus = "\u2212"
	switch {
	case len(text) == 0:
	case text[0] == '-' || text[0] == '+':
		return text[1:], text[0] == '-'
	case hasPrefix(text, minus):
		return text[len(minus):], true
	}
	return text, false
}

func countDigits(text []byte) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}
