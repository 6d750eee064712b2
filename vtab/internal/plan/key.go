package plan

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"unsafe"

	"github.com/flatsift/flatsift/vtab/bridge"
	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Domain says how values compare.
type Domain uint8

// The domains. The last three are SQLite's collations of text.
const (
	Integers Domain = iota
	Numbers
	// Spelled is text that is compared with a number. Depending on where the
	// number is from, SQLite converts one side or the other, so "7", "07" and
	// "7.0" are all candidates for 7.
	Spelled
	Binary
	NoCase
	RTrim
)

func (d Domain) isText() bool { return d >= Binary }

// The first byte of a key.
const (
	nullKey = iota
	valueKey
	strangerKey // a value that can equal none of its domain
)

// appendKey appends bytes that sort as the value does, and that are equal if
// SQLite could find the values equal. No key is a prefix of another.
func (k Key) appendKey(out []byte, v cell.Value) []byte {
	start := len(out)
	switch {
	case v.Kind == cell.Null:
		out = append(out, nullKey)
	case k.Domain.isText() && v.Kind == cell.Text:
		out = appendTextKey(append(out, valueKey), v.Bytes(), k.Domain)
	case k.Domain == Integers && v.Kind == cell.Integer:
		out = binary.BigEndian.AppendUint64(append(out, valueKey), v.Bits^1<<63)
	default:
		out = appendNumberKey(out, v, k.Domain)
	}
	for i := start; k.Descending && i < len(out); i++ {
		out[i] = ^out[i]
	}
	return out
}

// spells reports whether a key holds its value whole, as no collation has folded it.
func (k Key) spells() bool {
	return k.Column != bridge.RowID && (k.Domain == Binary || k.Domain == Integers)
}

// cutKey returns the value at the start of a key that spells it, in the form of a
// block's vectors.
func (k Key) cutKey(key []byte, b *cell.Block) (kind cell.Kind, bits uint64, rest []byte) {
	flip := func() {
		for i := 0; k.Descending && i < len(key); i++ {
			key[i] = ^key[i]
		}
	}
	flip()
	defer flip() // what follows may be in another direction
	switch {
	case key[0] == nullKey:
		return cell.Null, 0, key[1:]
	case k.Domain == Integers:
		return cell.Integer, binary.BigEndian.Uint64(key[1:]) ^ 1<<63, key[9:]
	}
	text, rest, _ := bytes.Cut(key[1:], []byte{0, 0})
	if bytes.IndexByte(text, 0) >= 0 {
		text = bytes.ReplaceAll(text, []byte{0, 0xff}, []byte{0})
	}
	return cell.Text, b.Keep(text), rest
}

func appendTextKey(out, text []byte, domain Domain) []byte {
	start := len(out)
	out = appendFolded(out, text, domain)
	if bytes.IndexByte(out[start:], 0) >= 0 {
		out = append(out[:start], bytes.ReplaceAll(out[start:], []byte{0}, []byte{0, 0xff})...)
	}
	return append(out, 0, 0)
}

// appendFolded appends text in a form whose bytes compare as the collation does.
func appendFolded(out, text []byte, domain Domain) []byte {
	if domain == RTrim {
		text = bytes.TrimRight(text, " ")
	}
	if domain != NoCase {
		return append(out, text...)
	}
	for i, c := range text {
		if c == 0 { // NOCASE compares only the lengths from here on
			return append(out, make([]byte, len(text)-i)...)
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		out = append(out, c)
	}
	return out
}

func appendNumberKey(out []byte, v cell.Value, domain Domain) []byte {
	f, ok := floatOf(v), v.IsNumber()
	if domain == Spelled && v.Kind == cell.Text {
		f, ok = spelledNumber(v.Bytes())
	}
	whole := f == math.Trunc(f) && -(1<<63) <= f && f < 1<<63
	if !ok || domain == Integers && !whole {
		return append(out, strangerKey)
	}
	if f == 0 {
		f = 0 // not -0
	}
	bits := math.Float64bits(f)
	switch {
	case domain == Integers:
		return binary.BigEndian.AppendUint64(append(out, valueKey), uint64(int64(f))^1<<63)
	case domain == Spelled && !whole:
		bits = (bits + 1<<11) &^ (1<<12 - 1) // SQLite may round the last digits otherwise
	}
	return binary.BigEndian.AppendUint64(append(out, valueKey), bits^(uint64(int64(bits)>>63)|1<<63))
}

func floatOf(v cell.Value) float64 {
	if v.Kind == cell.Integer {
		return float64(v.Int())
	}
	return v.Real()
}

// spelledNumber reads all text that SQLite could take for a number, and a little more.
func spelledNumber(text []byte) (f float64, ok bool) {
	text, _, _ = bytes.Cut(text, []byte{0})
	text = bytes.TrimSpace(text)
	if len(text) == 0 || len(bytes.TrimLeft(text, "0123456789+-.eEInf")) > 0 || bytes.Count(text, []byte("-")) > 1 && !bytes.ContainsAny(text, "eE") {
		return 0, false
	}
	f, err := strconv.ParseFloat(unsafe.String(&text[0], len(text)), 64)
	return f, err == nil || math.IsInf(f, 0)
}
