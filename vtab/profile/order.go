package profile

import (
	"bytes"
	"cmp"
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/moment"
)

// order compares and hashes the values of one column as SQL tells them apart.
type order struct {
	// key returns the bytes by which a text compares, as part of text or of room. It is nil for BINARY.
	key   func(text, room []byte) []byte
	rooms [2][64]byte
}

func newOrder(collation string) *order {
	switch strings.ToUpper(collation) {
	case strings.ToUpper(moment.Collation):
		return &order{key: moment.Canonical}
	case "NOCASE":
		return &order{key: lowerASCII}
	case "RTRIM":
		return &order{key: func(text, _ []byte) []byte { return bytes.TrimRight(text, " ") }}
	}
	return &order{}
}

func lowerASCII(text, room []byte) []byte {
	for _, c := range text {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		room = append(room, c)
	}
	return room
}

func (o *order) keyOf(v cell.Value, room int) []byte {
	if o.key == nil {
		return v.Bytes()
	}
	return o.key(v.Bytes(), o.rooms[room][:0])
}

func (o *order) compare(a, b cell.Value) int {
	switch {
	case a.Kind == cell.Integer && b.Kind == cell.Integer:
		return cmp.Compare(a.Int(), b.Int())
	case a.IsNumber() && b.IsNumber():
		return cmp.Compare(asReal(a), asReal(b))
	case a.Kind != b.Kind:
		return cmp.Compare(a.Kind, b.Kind)
	}
	return bytes.Compare(o.keyOf(a, 0), o.keyOf(b, 1))
}

// hash is the same in every run, and so an estimate is too.
func (o *order) hash(v cell.Value) uint64 {
	if v.Kind >= cell.Text {
		return xxhash.Sum64(o.keyOf(v, 0))
	}
	h := v.Bits
	if f := v.Real(); v.Kind == cell.Real && f == math.Trunc(f) && math.Abs(f) < math.MaxInt64 {
		h = uint64(int64(f)) // 2.0 equals 2, and -0.0 equals 0.0
	}
	// These are the last steps of SplitMix64, which spread each bit over all the others.
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

func asReal(v cell.Value) float64 {
	if v.Kind == cell.Integer {
		return float64(v.Int())
	}
	return v.Real()
}
