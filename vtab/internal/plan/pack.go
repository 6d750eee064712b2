package plan

import (
	"encoding/binary"
	"slices"

	"github.com/flatsift/flatsift/vtab/bridge"
	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/scan"
)

// packer partitions a batch's rows by key, and packs each part as a segment.
type packer struct {
	keys    []Key
	columns []int

	table   keyTable
	groups  []uint32 // by row
	offsets []uint32 // by group
	sorted  []uint32 // the rows, by group
	key     []byte
	words   []uint64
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

// recent remembers the groups of values that were seen lately, by their first
// sixteen bytes. Most keys have few values, and most of those are short.
type recent [256]struct {
	first, last uint64
	size        uint32 // the value's length and kind; 0 in an unused entry
	group       uint32
}

// groupOf returns the number of a row's key in this batch.
func (p *packer) groupOf(b *cell.Block, row uint32) uint32 {
	id, added := p.table.add(p.keyOf(b, row))
	if added {
		p.offsets = append(p.offsets, 0)
	}
	return id
}

// partition gives each row its group, and counts each group's rows in offsets.
func (p *packer) partition(b *cell.Block) {
	p.table.reset()
	p.groups, p.offsets = slices.Grow(p.groups[:0], len(b.Rows))[:len(b.Rows)], p.offsets[:0]
	if len(p.keys) != 1 || p.keys[0].Column == bridge.RowID {
		for i, row := range b.Rows {
			p.groups[i] = p.groupOf(b, row)
			p.offsets[p.groups[i]]++
		}
		return
	}
	var seen recent
	v := &b.Columns[p.keys[0].Column]
	for i, row := range b.Rows {
		kind, first, last := v.Kinds[row], v.Bits[row], uint64(0)
		size := 1 + uint32(kind)
		if kind == cell.Text {
			text := b.Bytes(first)
			size += uint32(len(text)) << 3
			if len(text) > 16 || cap(text) < 16 {
				p.groups[i] = p.groupOf(b, row)
				p.offsets[p.groups[i]]++
				continue
			}
			first = binary.LittleEndian.Uint64(text[:8]) & prefixMasks[min(len(text), 8)]
			last = binary.LittleEndian.Uint64(text[8:16]) & prefixMasks[max(len(text), 8)-8]
		}
		slot := (first + last*31) * 0x9e3779b97f4a7c15 >> 56
		entry := &seen[slot]
		if entry.first != first || entry.last != last || entry.size != size {
			if entry.size != 0 { // two values that share a slot must not keep turning each other out
				entry = &seen[slot^1]
			}
			if entry.first != first || entry.last != last || entry.size != size {
				entry.first, entry.last, entry.size, entry.group = first, last, size, p.groupOf(b, row)
			}
		}
		p.groups[i] = entry.group
		p.offsets[entry.group]++
	}
}

// prefixMasks keeps so many of the first bytes of a word.
var prefixMasks = [9]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

// pack fills b.Packed with a key and its rows for each group, each after its length.
func (p *packer) pack(b *scan.Batch) {
	p.partition(&b.Block)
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
