package exec

import (
	"bytes"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/scan"
)

// packedChunkSize is the chunk size of a scan whose rows are packed. The more rows
// of a key a batch has, the less each costs to keep.
const packedChunkSize = 1 << 20

// packer partitions a batch's rows by key, and packs each part as a segment. It
// belongs to one goroutine.
type packer struct {
	keys    []plan.Key
	columns []int
	sorted  bool // the segments are to be in the order of their keys

	vectors []*cell.Vector
	rowIDs  cell.Vector
	tuples  tuples
	list    keyList // the key of each tuple; two can be equal, as a and A under NOCASE
	table   keyTable
	sorter  keySorter

	segmentOf []uint32 // by tuple
	keyOf     []uint32 // by segment: a tuple that has its key
	ends      []uint32 // by segment: where its rows end in rows
	rows      []uint32
	words     []uint64
}

// pack fills b.Packed with a run of segments.
func (p *packer) pack(b *scan.Batch) {
	p.makeKeys(&b.Block)
	p.segmentOf, p.keyOf = resize(p.segmentOf, p.list.len()), p.keyOf[:0]
	if p.sorted {
		p.numberInKeyOrder()
	} else {
		p.numberAsTheyCome()
	}
	p.gatherRows(b.Rows)
	out, start := b.Packed[:0], uint32(0)
	for i, end := range p.ends {
		at := len(out)
		out = beginSegment(out, segment{key: p.list.key(p.keyOf[i])})
		out = p.appendRows(out, &b.Block, p.rows[start:end])
		endSegment(out[at:])
		start = end
	}
	b.Packed = out
}

// makeKeys numbers the distinct tuples of the key columns, and makes the key of each.
func (p *packer) makeKeys(b *cell.Block) {
	p.vectors = p.vectors[:0]
	for _, key := range p.keys {
		p.vectors = append(p.vectors, p.vectorOf(b, key.Column))
	}
	p.tuples.reset()
	p.tuples.number(b, p.vectors, b.Rows)
	p.list.reset()
	for _, row := range p.tuples.firsts {
		for i, v := range p.vectors {
			p.list.text = appendKey(p.list.text, p.keys[i], valueIn(b, v.Kinds[row], v.Bits[row]))
		}
		p.list.endKey()
	}
}

func (p *packer) vectorOf(b *cell.Block, column int) *cell.Vector {
	if column != host.RowID {
		return &b.Columns[column]
	}
	for _, row := range b.Rows {
		p.rowIDs.Grow(int(row) + 1)
		p.rowIDs.Put(row, cell.Integer, uint64(b.ID(row)))
	}
	return &p.rowIDs
}

func (p *packer) numberInKeyOrder() {
	var previous []byte
	for i, tuple := range p.sorter.sort(&p.list) {
		if key := p.list.key(tuple); i == 0 || !bytes.Equal(key, previous) {
			p.keyOf, previous = append(p.keyOf, tuple), key
		}
		p.segmentOf[tuple] = uint32(len(p.keyOf) - 1)
	}
}

func (p *packer) numberAsTheyCome() {
	p.table.reset()
	for tuple := range uint32(p.list.len()) {
		id, added := p.table.add(p.list.key(tuple))
		if added {
			p.keyOf = append(p.keyOf, tuple)
		}
		p.segmentOf[tuple] = id
	}
}

// gatherRows is a counting sort of the rows by their segment.
func (p *packer) gatherRows(rows []uint32) {
	p.ends = resize(p.ends, len(p.keyOf))
	clear(p.ends)
	for _, tuple := range p.tuples.ids {
		p.ends[p.segmentOf[tuple]]++
	}
	total := uint32(0)
	for i, count := range p.ends {
		p.ends[i] = total // its start, until its rows are placed
		total += count
	}
	p.rows = resize(p.rows, len(rows))
	for i, tuple := range p.tuples.ids {
		next := &p.ends[p.segmentOf[tuple]]
		p.rows[*next] = rows[i]
		*next++
	}
}
