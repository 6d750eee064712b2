package pagefile

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Encoder makes rows into records, as https://sqlite.org/fileformat2.html#record_format
// describes them. One goroutine can use it while another appends earlier records to a Table.
type Encoder struct {
	body []byte // of the record that is being made
}

// sizePrefix is the bytes before each record in a list of them, which give its size.
const sizePrefix = 4

// ErrNeedsSQLite is a row that SQLite would convert or refuse, in a way that this package does not.
var ErrNeedsSQLite = errors.New("pagefile: a value is not of its column's kind")

// longestRecord is SQLite's limit on the bytes of a row.
const longestRecord = 1_000_000_000

// Column is one column of a table, and where its values are.
type Column struct {
	Values  *cell.Vector
	kinds   uint8 // a bit for each cell.Kind that it stores
	numeric bool  // a whole real is stored as an integer, which SQLite does too
}

// NewColumn returns a column that has one of SQLite's affinities, by its name.
func NewColumn(affinity string, notNull bool) Column {
	c := Column{kinds: 1 << cell.Blob}
	if !notNull {
		c.kinds |= 1 << cell.Null
	}
	switch affinity {
	case "TEXT":
		c.kinds |= 1 << cell.Text
	case "REAL":
		c.kinds |= 1 << cell.Real
		c.numeric = true
	case "INTEGER":
		c.kinds |= 1<<cell.Integer | 1<<cell.Real
		c.numeric = true
	}
	return c
}

// The serial types, which say what a value in a record is.
const nullType, realType, zeroType, blobType, textType = 0, 7, 8, 12, 13

// integerForms holds the serial type and the size of an integer, by the bytes that it needs.
var integerForms = [9]struct{ serialType, size byte }{1: {1, 1}, 2: {2, 2}, 3: {3, 3}, 4: {4, 4}, 5: {5, 6}, 6: {5, 6}, 7: {6, 8}, 8: {6, 8}}

// Append appends a record for each of some rows to a list of records. The columns'
// text is in the block.
func (e *Encoder) Append(data []byte, b *cell.Block, columns []Column, rows []uint32) ([]byte, error) {
	body := e.body
	for _, row := range rows {
		start := len(data) + sizePrefix
		data = append(data, make([]byte, sizePrefix+1)...) // the last byte is for the header's size
		body = body[:0]
		for _, column := range columns {
			kind, word := column.Values.Kinds[row], column.Values.Bits[row]
			if column.kinds>>(kind&7)&1 == 0 {
				return nil, ErrNeedsSQLite
			}
			if kind == cell.Real && column.numeric {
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
		if len(data)-start > longestRecord {
			return nil, ErrNeedsSQLite
		}
		binary.LittleEndian.PutUint32(data[start-sizePrefix:], uint32(len(data)-start))
	}
	e.body = body
	return data, nil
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
