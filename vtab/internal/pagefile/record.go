package pagefile

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Records is a list of rows in the format of https://sqlite.org/fileformat2.html#record_format.
// Any goroutine can fill one, while another appends an earlier one to a Table.
type Records struct {
	data []byte
	ends []int  // of each record in data
	body []byte // of the record that is being made
}

// Column is where the values of one column of a table are.
type Column struct {
	*cell.Vector
	// Integral is set if the column's affinity is INTEGER or NUMERIC, under which
	// SQLite stores a whole real as an integer. No other affinity is applied, so the
	// values must be numbers or text as the column is.
	Integral bool
}

// The serial types, which say what a value in a record is.
const nullType, realType, zeroType, blobType, textType = 0, 7, 8, 12, 13

// integerForms holds the serial type and the size of an integer, by the bytes that it needs.
var integerForms = [9]struct{ serialType, size byte }{1: {1, 1}, 2: {2, 2}, 3: {3, 3}, 4: {4, 4}, 5: {5, 6}, 6: {5, 6}, 7: {6, 8}, 8: {6, 8}}

// Reset empties the list, and keeps its memory.
func (r *Records) Reset() { r.data, r.ends = r.data[:0], r.ends[:0] }

// Len returns how many records there are.
func (r *Records) Len() int { return len(r.ends) }

// Add appends a record for each of some rows. The columns' text is in the block.
func (r *Records) Add(b *cell.Block, columns []Column, rows []uint32) {
	data, body := r.data, r.body
	for _, row := range rows {
		start := len(data)
		data, body = append(data, 0), body[:0] // for the header's size
		for _, column := range columns {
			kind, word := column.Kinds[row], column.Bits[row]
			if kind == cell.Real && column.Integral {
				kind, word = integerIfWhole(word)
			}
			switch {
			case kind == cell.Null:
				data = append(data, nullType)
			case kind == cell.Integer && word <= 1:
				data = append(data, zeroType+byte(word))
			case kind == cell.Integer:
				magnitude := word ^ uint64(int64(word)>>63)
				form := integerForms[bits.Len64(magnitude)/8+1]
				data = append(data, form.serialType)
				body = binary.BigEndian.AppendUint64(body, word<<(64-8*form.size))[:len(body)+int(form.size)]
			case kind == cell.Real:
				data = append(data, realType)
				body = binary.BigEndian.AppendUint64(body, word)
			default:
				text := b.Bytes(word)
				serialType := uint64(textType)
				if kind == cell.Blob {
					serialType = blobType
				}
				data = appendVarint(data, serialType+2*uint64(len(text)))
				body = cell.AppendText(body, text)
			}
		}
		data = append(endHeader(data, start), body...)
		r.ends = append(r.ends, len(data))
	}
	r.data, r.body = data, body
}

func integerIfWhole(word uint64) (cell.Kind, uint64) {
	if f := math.Float64frombits(word); -(1<<63) < f && f < 1<<63 && f == math.Trunc(f) {
		return cell.Integer, uint64(int64(f))
	}
	return cell.Real, word
}

// endHeader writes the size of the header that begins at start with one byte kept
// for that. The size counts its own bytes.
func endHeader(data []byte, start int) []byte {
	size := len(data) - start
	if size < 0x80 {
		data[start] = byte(size)
		return data
	}
	types := size - 1
	size = types + varintSize(uint64(types+varintSize(uint64(size))))
	return slices.Replace(data, start, start+1, appendVarint(nil, uint64(size))...)
}

// varintSize returns how many bytes appendVarint appends.
func varintSize(n uint64) int { return (bits.Len64(n|1) + 6) / 7 }

// appendVarint appends a number below 2^56, seven bits to a byte with the highest first.
func appendVarint(out []byte, n uint64) []byte {
	for shift := 7 * (varintSize(n) - 1); shift > 0; shift -= 7 {
		out = append(out, byte(n>>shift)|0x80)
	}
	return append(out, byte(n)&0x7f)
}
