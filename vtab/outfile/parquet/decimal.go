package parquet

import (
	"bytes"
	"encoding/binary"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// numeral is a decimal number, without leading or trailing zeros.
type numeral struct {
	negative        bool
	whole, fraction []byte
}

// readNumeral reads a number, or its digits as text. A real has the fewest digits
// that give it, which are those that the file had. They are appended to room.
func readNumeral(v cell.Value, room []byte) (n numeral, ok bool) {
	digits := v.Bytes()
	switch v.Kind {
	case cell.Integer:
		digits = strconv.AppendInt(room, v.Int(), 10)
	case cell.Real:
		digits = strconv.AppendFloat(room, v.Real(), 'f', -1, 64)
	default:
	}
	digits, n.negative = bytes.CutPrefix(digits, []byte("-"))
	whole, fraction, _ := bytes.Cut(digits, []byte("."))
	n.whole, n.fraction = bytes.TrimLeft(whole, "0"), bytes.TrimRight(fraction, "0")
	isCode := len(whole) > 1 && whole[0] == '0' // such as 007, from another part of a UNION
	return n, len(whole) > 0 && !isCode && allDigits(whole) && allDigits(fraction)
}

func allDigits(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return c-'0' > 9 })
}

// addDecimal stores a number times ten to the power of the scale.
func (v *values) addDecimal(one cell.Value, f *form) bool {
	var room [32]byte
	n, ok := readNumeral(one, room[:0])
	if !ok || len(n.fraction) > f.scale || len(n.whole) > f.precision-f.scale {
		return false
	}
	switch {
	case f.precision <= int64Digits:
		v.words = append(v.words, uint64(n.scaled(f.scale)))
	case len(n.whole)+f.scale <= int64Digits:
		v.arrays = appendSignExtended(v.arrays, n.scaled(f.scale), f.decimalBytes())
	default:
		v.arrays = n.appendLong(v.arrays, f.scale, f.decimalBytes())
	}
	return true
}

// scaled is for a result that fits in 64 bits.
func (n *numeral) scaled(scale int) int64 {
	var result int64
	for _, digit := range n.whole {
		result = result*10 + int64(digit-'0')
	}
	for _, digit := range n.fraction {
		result = result*10 + int64(digit-'0')
	}
	for range scale - len(n.fraction) {
		result *= 10
	}
	if n.negative {
		return -result
	}
	return result
}

// appendSignExtended appends n in size bytes, the most significant first.
func appendSignExtended(out []byte, n int64, size int) []byte {
	for range size - 8 {
		out = append(out, byte(n>>63))
	}
	return binary.BigEndian.AppendUint64(out, uint64(n))
}

// appendLong appends the scaled number in two's complement, in size bytes.
func (n *numeral) appendLong(out []byte, scale, size int) []byte {
	var number big.Int
	number.SetString(string(n.whole)+string(n.fraction)+strings.Repeat("0", scale-len(n.fraction)), 10)
	if n.negative && number.Sign() != 0 {
		number.Sub(new(big.Int).Lsh(big.NewInt(1), uint(8*size)), &number)
	}
	out = append(out, make([]byte, size)...)
	number.FillBytes(out[len(out)-size:])
	return out
}
