package value

import "github.com/flatsift/flatsift/vtab/internal/cell"

// mostExactDigits bounds the text that an exponent such as 1e999999 could ask for.
const mostExactDigits = 1000

// exactText gives a number as its plain digits, such as -1234.5 or 0.001: with no
// exponent, no groups, and no needless zeros.
func (n *numeral) exactText(arena *[]byte) (cell.Value, Fault) {
	if n.wholeDigits() > mostExactDigits || -n.exponent > mostExactDigits {
		return cell.Value{}, OutOfRange
	}
	// The digits lie in the arena's spare room, which is about to be written.
	var room [64]byte
	digits := append(room[:0], n.digits...)
	out, start := *arena, len(*arena)
	if n.negative {
		out = append(out, '-')
	}
	whole := min(n.wholeDigits(), len(digits))
	out = append(out, digits[:whole]...)
	for range n.exponent {
		out = append(out, '0')
	}
	if whole == 0 {
		out = append(out, '0')
	}
	if n.exponent < 0 {
		out = append(out, '.')
		for range -n.exponent - len(digits) {
			out = append(out, '0')
		}
		out = append(out, digits[whole:]...)
	}
	*arena = out
	return cell.OfText(out[start:]), OK
}
