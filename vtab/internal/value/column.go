package value

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Slack is how many bytes past the end of its last field a Column's Data must
// reach, so that fields can be read a word at a time.
const Slack = 64

// Ref says where one record's fields are, and which row it becomes.
type Ref struct {
	Separator uint32 // index in Column.Separators of the one before the field
	Row       uint32 // its row in the Block
}

// Column is the same field of many records, whose quotes are known to be well formed.
type Column struct {
	Data        []byte
	Separators  []uint32 // offsets in Data: a field lies between one and the next
	Refs        []Ref    // in the order of the data
	Quote       byte     // 0 if there is no quoting
	Trim        bool     // spaces around a field are not part of it
	EmptyIsNull bool     // an empty field needs no more than the NULL that Out starts with
	// Nulls holds the words for NULL that would pass for values, such as -999.
	// ParseColumn defers them.
	Nulls []string

	Block    *cell.Block
	Out      *cell.Vector // nil to check the fields without keeping their values
	Deferred []Ref        // the records that ParseColumn leaves to Parse

	inner struct { // room for parseTrimmed
		refs, origins, left []Ref
		separators          []uint32
	}
}

// The loops of ParseColumn run once for each value in a file, and bounds checks would
// double their time. So begin checks the bounds of a column's last record, which
// covers the others, and the loops go through the two unchecked types below.

// fields reads a Column's text without bounds checks.
type fields struct {
	data, separators unsafe.Pointer
	quote            int
}

// results writes to a Column's Out without bounds checks. It is zero if Out is nil.
type results struct{ kinds, bits unsafe.Pointer }

// begin returns the fields and results of a column that has Refs, and empties Deferred with room for all.
func (c *Column) begin() (fields, results) {
	last := c.Refs[len(c.Refs)-1]
	_ = c.Data[int(c.Separators[last.Separator+1])+Slack-1]
	c.Deferred = slices.Grow(c.Deferred[:0], len(c.Refs))
	f, out := fields{unsafe.Pointer(&c.Data[0]), unsafe.Pointer(&c.Separators[0]), int(c.Quote)}, results{}
	if c.Quote == 0 {
		f.quote = -1
	}
	if c.Out != nil {
		_, _ = c.Out.Kinds[last.Row], c.Out.Bits[last.Row]
		out = results{unsafe.Pointer(&c.Out.Kinds[0]), unsafe.Pointer(&c.Out.Bits[0])}
	}
	return f, out
}

// deferField adds a record to Deferred, unless its field is NULL for being empty. It avoids
// append, whose call to grow the slice would make the loops spill registers.
func (c *Column) deferField(r Ref) {
	if c.EmptyIsNull && c.Separators[r.Separator]+1 == c.Separators[r.Separator+1] {
		return
	}
	n := len(c.Deferred)
	c.Deferred = c.Deferred[:n+1]
	c.Deferred[n] = r
}

// bounds returns where a record's field starts and ends, inside its quotes.
func (f fields) bounds(r Ref) (start, end int) {
	pair := (*[2]uint32)(unsafe.Add(f.separators, 4*uintptr(r.Separator)))
	start, end = int(pair[0]+1), int(pair[1])
	if int(f.at(start)) == f.quote {
		return start + 1, end - 1
	}
	return start, end
}

func (f fields) at(offset int) byte { return *(*byte)(unsafe.Add(f.data, offset)) }

func (f fields) word(offset int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(f.data, offset))[:])
}

func (out results) wanted() bool { return out.kinds != nil }

func (out results) put(r Ref, kind cell.Kind, bits uint64) {
	*(*cell.Kind)(unsafe.Add(out.kinds, r.Row)), *(*uint64)(unsafe.Add(out.bits, 8*uintptr(r.Row))) = kind, bits
}
