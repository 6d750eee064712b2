package cell

import (
	"slices"
	"unsafe"
)

// Vector is one column of a Block. It holds no pointers: the Bits of a Text or
// a Blob say where in the Block its bytes are.
type Vector struct {
	Kinds []Kind
	Bits  []uint64
}

// Grow lengthens v to n rows. The new rows are NULL.
func (v *Vector) Grow(n int) {
	old := len(v.Kinds)
	if n <= old {
		return
	}
	v.Kinds = slices.Grow(v.Kinds, n-old)[:n]
	v.Bits = slices.Grow(v.Bits, n-old)[:n]
	clear(v.Kinds[old:])
}

// Put stores a value that is already in the form of Bits.
func (v *Vector) Put(row uint32, kind Kind, bits uint64) {
	v.Kinds[row], v.Bits[row] = kind, bits
}

// Block is a run of rows, stored by column.
type Block struct {
	Columns []Vector // a column that was not built is empty
	Rows    []uint32 // the rows that count, in order
	Current int      // the place in Rows that the reader has reached

	FirstID int64    // the rowid of row 0, unless there are IDs
	IDs     []uint64 // the rowid of each row, if they are not consecutive

	Source []byte // the input, which text points into where it can
	Arena  []byte // all other text
}

const (
	lengthBits = 30 // enough for SQLite's longest string
	inArena    = 1 << 63
)

// InSource returns the Bits of the text Source[start:start+length].
func InSource(start, length int) uint64 { return uint64(start)<<lengthBits | uint64(length) }

// Since returns the Bits of the text that was appended to the Arena after it
// had the given length.
func (b *Block) Since(start int) uint64 { return inArena | InSource(start, len(b.Arena)-start) }

// Keep copies text to the Arena, and returns its Bits.
func (b *Block) Keep(text []byte) uint64 {
	start := len(b.Arena)
	b.Arena = AppendText(b.Arena, text)
	return b.Since(start)
}

// Bytes returns the text that bits stand for. It expires with the next Reset.
func (b *Block) Bytes(bits uint64) []byte {
	from := b.Source
	if bits&inArena != 0 {
		from = b.Arena
	}
	start := bits &^ inArena >> lengthBits
	return from[start : start+bits&(1<<lengthBits-1)]
}

// Reset empties b, and gives it that many empty columns.
func (b *Block) Reset(columns int) {
	if len(b.Columns) != columns {
		b.Columns = make([]Vector, columns)
	}
	for i := range b.Columns {
		v := &b.Columns[i]
		v.Kinds = v.Kinds[:0]
		v.Bits = v.Bits[:0]
	}
	b.Rows = b.Rows[:0]
	b.IDs = b.IDs[:0]
	b.Arena = b.Arena[:0]
	b.Current = 0
}

// ID returns the rowid of a row.
func (b *Block) ID(row uint32) int64 {
	if len(b.IDs) > 0 {
		return int64(b.IDs[row])
	}
	return b.FirstID + int64(row)
}

// Get returns a value of a column that was built.
func (b *Block) Get(column int, row uint32) Value {
	v := &b.Columns[column]
	kind, bits := v.Kinds[row], v.Bits[row]
	if kind >= Text {
		return OfBytes(kind, b.Bytes(bits))
	}
	return Value{Kind: kind, Bits: bits}
}

// Set stores a value. Its bytes are copied unless they are part of Source.
func (b *Block) Set(column int, row uint32, v Value) {
	if v.Kind >= Text {
		start := uintptr(unsafe.Pointer(v.data)) - uintptr(unsafe.Pointer(unsafe.SliceData(b.Source)))
		if start < uintptr(len(b.Source)) {
			v.Bits = InSource(int(start), int(v.Bits))
		} else {
			v.Bits = b.Keep(v.Bytes())
		}
	}
	b.Columns[column].Put(row, v.Kind, v.Bits)
}
