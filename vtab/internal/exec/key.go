package exec

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"unsafe"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/moment"
	"github.com/flatsift/flatsift/vtab/internal/plan"
)

// The first byte of a key, in the order in which SQLite sorts the kinds of value.
const (
	nullKey = iota
	numberKey
	textKey
	blobKey
)

// numberKeyLength is the length of the key of any number.
const numberKeyLength = 1 + 8 + 2

// appendKey appends bytes that sort as the value does, and that are equal if
// SQLite could find the values equal. No key is a prefix of another.
func appendKey(out []byte, key plan.Key, v cell.Value) []byte {
	start := len(out)
	switch {
	case v.Kind == cell.Null:
		out = append(out, nullKey)
	case key.Domain == plan.Numerals:
		out = appendNumeralKey(out, v)
	case v.IsNumber():
		out = appendNumberKey(out, v)
	case v.Kind == cell.Text:
		out = appendTextKey(append(out, textKey), v.Bytes(), key.Domain)
	default:
		out = appendTextKey(append(out, blobKey), v.Bytes(), plan.Binary)
	}
	if key.Descending {
		for i := start; i < len(out); i++ {
			out[i] = ^out[i]
		}
	}
	return out
}

// appendTextKey ends the text with two zeros, and marks each zero within it.
func appendTextKey(out, text []byte, domain plan.Domain) []byte {
	text = fold(text, domain, out[len(out):])
	if bytes.IndexByte(text, 0) >= 0 {
		text = bytes.ReplaceAll(text, []byte{0}, []byte{0, 0xff})
	}
	out = append(out, text...)
	return append(out, 0, 0)
}

// fold returns text in a form whose bytes compare as the collation does. The
// result is part of text, or is appended to room, which is empty.
func fold(text []byte, domain plan.Domain, room []byte) []byte {
	switch domain {
	case plan.RTrim:
		return bytes.TrimRight(text, " ")
	case plan.Moments:
		return moment.Canonical(text, room)
	case plan.NoCase:
		for i, c := range text {
			if c == 0 { // NOCASE compares only the lengths from here on
				return append(room, make([]byte, len(text)-i)...)
			}
			room = append(room, lower(c))
		}
		return room
	default:
		return text
	}
}

// lower folds the case of an ASCII letter, which is all that SQLite folds.
func lower(c byte) byte {
	if c-'A' < 26 {
		return c | 0x20
	}
	return c
}

// appendNumberKey appends the nearest double, and then how far an integer is from it.
func appendNumberKey(out []byte, v cell.Value) []byte {
	f := floatOf(v)
	var distance int64
	switch {
	case v.Kind == cell.Real:
	case f >= 1<<63:
		distance = v.Int() - math.MaxInt64 - 1
	default:
		distance = v.Int() - int64(f)
	}
	out = binary.BigEndian.AppendUint64(append(out, numberKey), orderedBits(f))
	return binary.BigEndian.AppendUint16(out, uint16(distance+1<<15))
}

// orderedBits returns an integer that sorts as the double does.
func orderedBits(f float64) uint64 {
	if f == 0 {
		f = 0 // not -0
	}
	bits := math.Float64bits(f)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63)
}

// appendNumeralKey gives a number the key of any text that could be read as it.
func appendNumeralKey(out []byte, v cell.Value) []byte {
	f, isNumber := floatOf(v), v.IsNumber()
	if v.Kind == cell.Text {
		f, isNumber = parseNumeral(v.Bytes())
	}
	if !isNumber {
		return append(out, textKey)
	}
	if f != math.Trunc(f) || math.Abs(f) >= 1<<63 { // SQLite may round the last digits otherwise
		f = math.Float64frombits((math.Float64bits(f) + 1<<11) &^ (1<<12 - 1))
	}
	return appendNumberKey(out, cell.OfReal(f))
}

func floatOf(v cell.Value) float64 {
	if v.Kind == cell.Integer {
		return float64(v.Int())
	}
	return v.Real()
}

// parseNumeral reads all text that SQLite could take for a number, and a little more.
func parseNumeral(text []byte) (f float64, ok bool) {
	text, _, _ = bytes.Cut(text, []byte{0})
	text = bytes.TrimSpace(text)
	if len(text) == 0 || len(bytes.TrimLeft(text, "0123456789+-.eEInf")) > 0 {
		return 0, false
	}
	if bytes.Count(text, []byte("-")) > 1 && !bytes.ContainsAny(text, "eE") {
		return 0, false // a date, for which strconv would allocate an error
	}
	f, err := strconv.ParseFloat(unsafe.String(&text[0], len(text)), 64)
	return f, err == nil || math.IsInf(f, 0)
}
