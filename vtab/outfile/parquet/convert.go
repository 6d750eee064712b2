package parquet

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// values is a column of a batch as Parquet stores it. NULLs are only in levels.
type values struct {
	levels []byte   // for each row, 1 if it has a value
	words  []uint64 // the values of a type of up to 64 bits
	arrays []byte   // those of any other type, in the plain encoding
}

const lengthSize = 4 // of the number before a byte array

// convert fills v from a column of a batch. It stops at the first value that the
// form does not hold exactly, and returns it and its row.
func (v *values) convert(from *cells, f *form) (refused cell.Value, row int, ok bool) {
	v.levels = slices.Grow(v.levels[:0], len(from.kinds))[:len(from.kinds)]
	v.words, v.arrays = slices.Grow(v.words[:0], len(from.kinds)), v.arrays[:0]
	storedAsIs := f.storedAsIs()
	rest := from.text
	for row, kind := range from.kinds {
		if kind == cell.Null {
			v.levels[row] = 0
			continue
		}
		v.levels[row] = 1
		bits := from.bits[row]
		if kind == storedAsIs {
			v.words = append(v.words, bits)
			continue
		}
		one := cell.Value{Kind: kind, Bits: bits}
		if kind >= cell.Text {
			one, rest = cell.OfBytes(kind, rest[:bits]), rest[bits:]
		}
		if !v.add(one, f) {
			return one, row, false
		}
	}
	return cell.Value{}, 0, true
}

// storedAsIs returns the storage class whose bits need no conversion, or Null.
func (f *form) storedAsIs() cell.Kind {
	switch f.class {
	case integer:
		return cell.Integer
	case double:
		return cell.Real
	default:
		return cell.Null
	}
}

// add converts one value, and reports whether it fits.
func (v *values) add(one cell.Value, f *form) bool {
	switch f.class {
	case text:
		v.addArray(one.Bytes())
		return one.Kind == cell.Text && utf8.Valid(one.Bytes())
	case blob:
		v.addArray(one.Bytes())
		return one.Kind >= cell.Text
	case boolean:
		v.words = append(v.words, one.Bits)
		return one.Kind == cell.Integer && one.Bits <= 1
	case double:
		converted := float64(one.Int())
		v.words = append(v.words, math.Float64bits(converted))
		return one.Kind == cell.Integer && converted < 1<<63 && int64(converted) == one.Int()
	case decimal:
		return v.addDecimal(one, f)
	case date:
		days, ok := readDate(one.Bytes())
		v.words = append(v.words, uint64(days))
		return ok
	case timeOfDay, timestamp:
		m, ok := readMoment(one.Bytes(), f.class)
		count, exact := m.count(f.nanoseconds)
		v.words = append(v.words, uint64(count))
		return ok && exact && m.zone == f.zone
	default:
		return false
	}
}

func (v *values) addArray(content []byte) {
	v.arrays = binary.LittleEndian.AppendUint32(v.arrays, uint32(len(content)))
	v.arrays = append(v.arrays, content...)
}

// nextArray splits off the first of some byte arrays in the plain encoding.
func nextArray(arrays []byte) (first, rest []byte) {
	end := lengthSize + binary.LittleEndian.Uint32(arrays)
	return arrays[lengthSize:end], arrays[end:]
}
