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
	typeBytes []int // for each row, the bytes that the serial types of its values take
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
	numeric bool  // its values are numbers, and not text or blobs
}

// NewColumn returns a column that has one of SQLite's affinities, by its name.
func NewColumn(affinity string, notNull bool) Column {
	var c Column
	if !notNull {
		c.kinds = 1 << cell.Null
	}
	switch affinity {
	case "TEXT":
		c.kinds |= 1 << cell.Text
	case "REAL":
		c.kinds |= 1 << cell.Real
		c.numeric = true
	case "BLOB":
		c.kinds |= 1 << cell.Blob
	case "INTEGER":
		c.kinds |= 1<<cell.Integer | 1<<cell.Real
		c.numeric = true
	}
	return c
}

// The serial types, which say what a value in a record is.
const nullType, realType, zeroType, blobType, textType = 0, 7, 8, 12, 13

// integerSizes holds the bytes that an integer takes, by its serial type.
var integerSizes = [16]uint8{1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}

// integerType returns the serial type that holds an integer in the fewest bytes.
func integerType(word uint64) uint8 {
	magnitude := word ^ uint64(int64(word)>>63)
	// Each term is 1 if the magnitude is above a limit. Branches would be hard to predict.
	above := (1<<7-1-magnitude)>>63 + (1<<15-1-magnitude)>>63 + (1<<23-1-magnitude)>>63 + (1<<31-1-magnitude)>>63 + (1<<47-1-magnitude)>>63
	if word <= 1 {
		return zeroType + uint8(word)
	}
	return 1 + uint8(above)
}

// Append appends a record for each of some rows to a list of records. The columns'
// text is in the block.
func (e *Encoder) Append(list []byte, b *cell.Block, columns []Column, rows []uint32) ([]byte, error) {
	most, err := e.measure(columns, rows)
	if err != nil {
		return nil, err
	}
	end := len(list)
	list = slices.Grow(list, most)[:end+most]
	for i, row := range rows {
		size := encode(list[end+sizePrefix:], b, columns, row, e.typeBytes[i])
		if size > longestRecord {
			return nil, ErrNeedsSQLite
		}
		binary.LittleEndian.PutUint32(list[end:], uint32(size))
		end += sizePrefix + size
	}
	return list[:end], nil
}

// measure checks the kinds of the values, and fills typeBytes. It returns a size
// that is enough for the rows' records.
func (e *Encoder) measure(columns []Column, rows []uint32) (most int, err error) {
	const numberSize, longestHeaderSize, overrun = 8, 3, 16
	e.typeBytes = e.typeBytes[:0]
	for range rows {
		e.typeBytes = append(e.typeBytes, len(columns))
	}
	most = len(rows)*(sizePrefix+longestHeaderSize+len(columns)) + overrun
	for _, column := range columns {
		kinds, words := column.Values.Kinds, column.Values.Bits
		var found uint8
		for _, row := range rows {
			found |= 1 << (kinds[row] & 7)
		}
		if found&^column.kinds != 0 {
			return 0, ErrNeedsSQLite
		}
		if column.numeric {
			most += numberSize * len(rows)
			continue
		}
		for i, row := range rows {
			if kinds[row] == cell.Null {
				continue
			}
			length := cell.Length(words[row])
			more := varintSize(blobType+2*uint64(length)) - 1
			e.typeBytes[i] += more
			most += length + more
		}
	}
	return most, nil
}

// encode writes a row's record at the start of out, and returns its size. It may
// write over a few bytes after that.
func encode(out []byte, b *cell.Block, columns []Column, row uint32, typeBytes int) int {
	// The size of the header counts its own bytes.
	headerSize := typeBytes + varintSize(uint64(typeBytes+varintSize(uint64(typeBytes+1))))
	header := len(appendVarint(out[:0], uint64(headerSize)))
	body := headerSize
	for i := range columns {
		values := columns[i].Values
		kind, word := values.Kinds[row], values.Bits[row]
		if kind == cell.Real {
			kind, word = integerIfWhole(word)
		}
		switch kind {
		case cell.Null:
			out[header] = nullType
		case cell.Integer:
			serialType := integerType(word)
			size := integerSizes[serialType&15]
			out[header] = serialType
			binary.BigEndian.PutUint64(out[body:], word<<((64-8*size)&63))
			body += int(size)
		case cell.Real:
			out[header] = realType
			binary.BigEndian.PutUint64(out[body:], word)
			body += 8
		case cell.Text, cell.Blob:
			text := b.Bytes(word)
			serialType := textType + 2*uint64(len(text))
			if kind == cell.Blob {
				serialType = blobType + 2*uint64(len(text))
			}
			header = len(appendVarint(out[:header], serialType)) - 1
			body = len(cell.AppendText(out[:body], text))
		}
		header++
	}
	return body
}

// integerIfWhole stores a whole real as SQLite does. A REAL column gives it back as a real.
func integerIfWhole(word uint64) (cell.Kind, uint64) {
	if f := math.Float64frombits(word); -(1<<63) < f && f < 1<<63 && f == float64(int64(f)) {
		return cell.Integer, uint64(int64(f))
	}
	return cell.Real, word
}

// varintSize returns how many bytes appendVarint appends.
func varintSize(n uint64) int {
	if n < 0x80 {
		return 1
	}
	return (bits.Len64(n) + 6) / 7
}

// appendVarint appends a number below 2^56, seven bits to a byte with the highest first.
func appendVarint(out []byte, n uint64) []byte {
	if n < 0x80 {
		return append(out, byte(n))
	}
	for shift := 7 * (varintSize(n) - 1); shift > 0; shift -= 7 {
		out = append(out, byte(n>>shift)|0x80)
	}
	return append(out, byte(n)&0x7f)
}
