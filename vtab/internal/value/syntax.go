package value

import "encoding/json"

// Syntax is a form that text must have.
type Syntax uint8

// The forms of text.
const (
	AnyText Syntax = iota
	UUID
	JSON
)

func (s Syntax) allows(text []byte) bool {
	switch s {
	case UUID:
		return isUUID(text)
	case JSON:
		return json.Valid(text)
	default:
		return true
	}
}

// isUUID accepts 32 hexadecimal digits, in the usual five groups or in one, and
// with or without the braces that Windows writes around them.
func isUUID(text []byte) bool {
	if len(text) > 2 && text[0] == '{' && text[len(text)-1] == '}' {
		text = text[1 : len(text)-1]
	}
	const digits, hyphens = 32, 4
	wanted := 0
	if len(text) == digits+hyphens && text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' {
		wanted = hyphens
	}
	others := 0
	for _, c := range text {
		others += int(notHex[c])
	}
	return others == wanted && len(text) == digits+wanted
}

// notHex is 1 for each byte that is no hexadecimal digit. A table takes no
// branch, and the digits of a UUID follow no pattern.
var notHex = func() (table [256]uint8) {
	for c := range table {
		if !isDigit(byte(c)) && toLower(byte(c))-'a' >= 6 {
			table[c] = 1
		}
	}
	return table
}()
