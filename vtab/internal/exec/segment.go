package exec

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// segment is the rows of one batch that share a key.
//
// They are packed as their count, their places in the batch, and then each
// column in one of the forms below.
type segment struct {
	key                []byte
	firstID, firstLine int64 // of the batch
	rows               []byte
}

// beginSegment appends a segment as it stands in a run: its size, its key, its
// two numbers and its rows. More rows can be appended before endSegment.
func beginSegment(out []byte, s segment) []byte {
	out = append(out, 0, 0, 0, 0)
	out = binary.AppendUvarint(out, uint64(len(s.key)))
	out = cell.AppendText(out, s.key)
	out = binary.AppendUvarint(out, uint64(s.firstID))
	out = binary.AppendUvarint(out, uint64(s.firstLine))
	return append(out, s.rows...)
}

// endSegment writes the size of a segment that is complete.
func endSegment(entry []byte) { binary.LittleEndian.PutUint32(entry, uint32(len(entry))) }

func appendSegment(out []byte, s segment) []byte {
	start := len(out)
	out = beginSegment(out, s)
	endSegment(out[start:])
	return out
}

// sizeOfSegment needs only the first four bytes of a segment.
func sizeOfSegment(in []byte) int { return int(binary.LittleEndian.Uint32(in)) }

// read makes s the segment at the start of in, and returns what follows it.
func (s *segment) read(in []byte) (rest []byte) {
	size := sizeOfSegment(in)
	length, entry := cutUvarint(in[4:size])
	s.key, entry = entry[:length], entry[length:]
	firstID, entry := cutUvarint(entry)
	firstLine, entry := cutUvarint(entry)
	s.firstID, s.firstLine, s.rows = int64(firstID), int64(firstLine), entry
	return in[size:]
}

func cutUvarint(in []byte) (n uint64, rest []byte) {
	if in[0] < 0x80 {
		return uint64(in[0]), in[1:]
	}
	n, size := binary.Uvarint(in)
	return n, in[size:]
}

// count returns how many rows the segment has.
func (s *segment) count() int {
	count, _ := cutUvarint(s.rows)
	return int(count)
}

// The forms of a packed column. Any other first byte begins the one value that all rows have.
const (
	eachValue  = 0xfd + iota // a value for each row
	eachNumber               // one kind, and then the bits of each row in as many bytes as the longest needs
)

func (p *packer) appendRows(out []byte, b *cell.Block, rows []uint32) []byte {
	out = binary.AppendUvarint(out, uint64(len(rows)))
	p.words = resize(p.words, len(rows))
	previous := uint32(0)
	for i, row := range rows {
		p.words[i] = uint64(row - previous)
		previous = row
	}
	out = appendWords(out, p.words)
	for _, column := range p.columns {
		v, first := &b.Columns[column], rows[0]
		if len(rows) == 1 || p.isIdenticalIn(column) {
			out = appendValue(out, b, v.Kinds[first], v.Bits[first])
		} else {
			out = p.appendColumn(out, b, v, rows)
		}
	}
	return out
}

// isIdenticalIn reports whether all rows of a segment have the very same value in a column.
func (p *packer) isIdenticalIn(column int) bool {
	return len(p.keyOf) == p.list.len() && slices.ContainsFunc(p.keys, func(key plan.Key) bool { return key.Column == column })
}

func (p *packer) appendColumn(out []byte, b *cell.Block, v *cell.Vector, rows []uint32) []byte {
	kind := v.Kinds[rows[0]]
	var otherKinds cell.Kind
	for i, row := range rows {
		p.words[i] = v.Bits[row]
		otherKinds |= v.Kinds[row] ^ kind
	}
	if otherKinds == 0 && (kind == cell.Integer || kind == cell.Real) {
		return appendWords(append(out, eachNumber, byte(kind)), p.words)
	}
	out = append(out, eachValue)
	for _, row := range rows {
		out = appendValue(out, b, v.Kinds[row], v.Bits[row])
	}
	return out
}

// appendWords appends how many bytes the largest word needs, and that many of each.
func appendWords(out []byte, words []uint64) []byte {
	var all uint64
	for _, w := range words {
		all |= w
	}
	width := bytesNeeded(all)
	out = slices.Grow(append(out, byte(width)), width*len(words)+8)
	room := out[len(out):cap(out)]
	for i, w := range words {
		binary.LittleEndian.PutUint64(room[i*width:], w)
	}
	return out[:len(out)+width*len(words)]
}

func bytesNeeded(word uint64) int { return (bits.Len64(word) + 7) / 8 }

// cutWords fills words from what appendWords wrote, which has the slack of a word after it.
func cutWords(in []byte, words []uint64) (rest []byte) {
	width, room := int(in[0]), in[1:cap(in)]
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(room[i*width:]) & prefixMasks[width]
	}
	return in[1+width*len(words):]
}

func appendValue(out []byte, b *cell.Block, kind cell.Kind, bits uint64) []byte {
	out = append(out, byte(kind))
	if kind == cell.Null {
		return out
	}
	if kind == cell.Text {
		text := b.Bytes(bits)
		return cell.AppendText(binary.AppendUvarint(out, uint64(len(text))), text)
	}
	// The bytes that the number needs are counted in the upper half of its kind.
	width := bytesNeeded(bits)
	out[len(out)-1] |= byte(width << 4)
	return binary.LittleEndian.AppendUint64(out, bits)[:len(out)+width]
}

func cutValue(in []byte, b *cell.Block) (kind cell.Kind, bits uint64, rest []byte) {
	kind, width, in := cell.Kind(in[0]&15), in[0]>>4, in[1:]
	switch kind {
	case cell.Null:
		return kind, 0, in
	case cell.Text:
		length, text := cutUvarint(in)
		return kind, b.Keep(text[:length]), text[length:]
	default:
		return kind, binary.LittleEndian.Uint64(in[:8]) & prefixMasks[width], in[width:]
	}
}

// unpack appends a segment's rows to a block.
func (s *segment) unpack(b *cell.Block, columns []int) {
	count, in := cutUvarint(s.rows)
	if count == 1 {
		s.unpackRow(b, columns, in)
		return
	}
	first, total := len(b.Rows), len(b.Rows)+int(count)
	b.Rows, b.IDs = slices.Grow(b.Rows, int(count))[:total], slices.Grow(b.IDs, int(count))[:total]
	ids, id := b.IDs[first:], uint64(s.firstID)
	in = cutWords(in, ids)
	for i := range ids {
		id += ids[i]
		ids[i], b.Rows[first+i] = id, uint32(first+i)
	}
	for _, column := range columns {
		v := &b.Columns[column]
		if len(v.Kinds) < total {
			v.Grow(2 * total)
		}
		kinds, bits := v.Kinds[first:total], v.Bits[first:total]
		switch in[0] {
		case eachValue:
			in = in[1:]
			for i := range kinds {
				kinds[i], bits[i], in = cutValue(in, b)
			}
		case eachNumber:
			kind := cell.Kind(in[1])
			in = cutWords(in[2:], bits)
			for i := range kinds {
				kinds[i] = kind
			}
		default:
			kind, value, rest := cutValue(in, b)
			for i := range kinds {
				kinds[i], bits[i] = kind, value
			}
			in = rest
		}
		if column == schema.Line {
			for i := range bits {
				bits[i] += uint64(s.firstLine)
			}
		}
	}
}

// unpackRow is unpack for a segment of one row, as most are if the keys are many.
func (s *segment) unpackRow(b *cell.Block, columns []int, in []byte) {
	row := uint32(len(b.Rows))
	var place [1]uint64
	in = cutWords(in, place[:])
	b.Rows, b.IDs = append(b.Rows, row), append(b.IDs, uint64(s.firstID)+place[0])
	for _, column := range columns {
		v := &b.Columns[column]
		if len(v.Kinds) <= int(row) {
			v.Grow(2*int(row) + 1)
		}
		kind, bits, rest := cutValue(in, b)
		if column == schema.Line {
			bits += uint64(s.firstLine)
		}
		v.Put(row, kind, bits)
		in = rest
	}
}
