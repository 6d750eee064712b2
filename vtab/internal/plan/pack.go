package plan

import (
	"encoding/binary"
	"slices"

	"github.com/flatsift/flatsift/vtab/bridge"
	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// segment is the rows of one batch that share a key.
//
// They are packed as their count, their places in the batch, and then for each
// column either the one value that all of them have, or the value of each.
type segment struct {
	key                []byte
	firstID, firstLine int64 // of the batch
	rows               []byte
}

// packer partitions a batch's rows by key, and packs each part as a segment.
type packer struct {
	keys    []Key
	columns []int

	table   keyTable
	groups  []uint32 // by row
	offsets []uint32 // by group
	sorted  []uint32 // the rows, by group
	key     []byte
}

func (p *packer) keyOf(b *cell.Block, row uint32) []byte {
	key := p.key[:0]
	for _, k := range p.keys {
		if k.Column == bridge.RowID {
			key = k.appendKey(key, cell.OfInt(b.ID(row)))
		} else {
			key = k.appendKey(key, b.Get(k.Column, row))
		}
	}
	p.key = key
	return key
}

// pack fills b.Packed with a key and its rows for each group, each after its length.
func (p *packer) pack(b *scan.Batch) {
	p.table.reset()
	p.groups, p.offsets = p.groups[:0], p.offsets[:0]
	for _, row := range b.Rows {
		id, added := p.table.add(p.keyOf(&b.Block, row))
		if added {
			p.offsets = append(p.offsets, 0)
		}
		p.groups = append(p.groups, id)
		p.offsets[id]++
	}
	var total uint32
	for id, count := range p.offsets {
		p.offsets[id], total = total, total+count
	}
	p.sorted = slices.Grow(p.sorted[:0], len(b.Rows))[:len(b.Rows)]
	for i, id := range p.groups {
		p.sorted[p.offsets[id]] = b.Rows[i]
		p.offsets[id]++
	}
	out, start := b.Packed[:0], uint32(0)
	for id, end := range p.offsets {
		out = appendSized(out, p.table.key(uint32(id)))
		at := len(out)
		out = p.appendRows(append(out, 0, 0, 0, 0), &b.Block, p.sorted[start:end])
		binary.LittleEndian.PutUint32(out[at:], uint32(len(out)-at-4))
		start = end
	}
	b.Packed = out
}

func appendSized(out, data []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(out, uint32(len(data))), data...)
}

func cutSized(in []byte) (data, rest []byte) {
	end := 4 + int(binary.LittleEndian.Uint32(in))
	return in[4:end], in[end:]
}

// varied stands in place of the kind of a column whose rows differ.
const varied = 0xff

func (p *packer) appendRows(out []byte, b *cell.Block, rows []uint32) []byte {
	out = binary.AppendUvarint(out, uint64(len(rows)))
	previous := uint32(0)
	for _, row := range rows {
		out, previous = binary.AppendUvarint(out, uint64(row-previous)), row
	}
	for _, column := range p.columns {
		v, stored := &b.Columns[column], rows[:1]
		if !uniform(b, v, rows) {
			out, stored = append(out, varied), rows
		}
		for _, row := range stored {
			out = appendValue(out, b, v.Kinds[row], v.Bits[row])
		}
	}
	return out
}

func uniform(b *cell.Block, v *cell.Vector, rows []uint32) bool {
	kind, bits := v.Kinds[rows[0]], v.Bits[rows[0]]
	for _, row := range rows[1:] {
		if v.Kinds[row] != kind || kind != cell.Null && v.Bits[row] != bits &&
			(kind != cell.Text || string(b.Bytes(bits)) != string(b.Bytes(v.Bits[row]))) {
			return false
		}
	}
	return true
}

func appendValue(out []byte, b *cell.Block, kind cell.Kind, bits uint64) []byte {
	switch out = append(out, byte(kind)); kind {
	case cell.Null:
		return out
	case cell.Text:
		return appendSized(out, b.Bytes(bits))
	default:
		return binary.LittleEndian.AppendUint64(out, bits)
	}
}

// unpack appends a segment's rows to a block.
func (s segment) unpack(b *cell.Block, columns []int) {
	count, size := binary.Uvarint(s.rows)
	in := s.rows[size:]
	first, id := len(b.Rows), s.firstID
	for i := range int(count) {
		step, size := binary.Uvarint(in)
		in, id = in[size:], id+int64(step)
		b.Rows, b.IDs = append(b.Rows, uint32(first+i)), append(b.IDs, id)
	}
	for _, column := range columns {
		v := &b.Columns[column]
		v.Grow(len(b.Rows))
		kinds, bits := v.Kinds[first:], v.Bits[first:]
		stored := 1
		if in[0] == varied {
			in, stored = in[1:], len(kinds)
		}
		for i := range stored {
			switch kinds[i], in = cell.Kind(in[0]), in[1:]; kinds[i] {
			case cell.Null:
			case cell.Text:
				var text []byte
				text, in = cutSized(in)
				bits[i] = b.Keep(text)
			default:
				bits[i], in = binary.LittleEndian.Uint64(in), in[8:]
			}
		}
		for i := stored; i < len(kinds); i++ {
			kinds[i], bits[i] = kinds[0], bits[0]
		}
		for i := 0; column == schema.Line && i < len(bits); i++ {
			bits[i] += uint64(s.firstLine)
		}
	}
}
