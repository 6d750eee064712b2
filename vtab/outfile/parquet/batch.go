package parquet

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// batch is a copy of some rows, by column.
type batch struct {
	columns []cells
	rows    int
}

// cells is one column of a batch. The bits of a text or a blob are its length, and
// its bytes follow those of the one before in text.
type cells struct {
	kinds []cell.Kind
	bits  []uint64
	text  []byte
}

func newBatch(columns int) *batch { return &batch{columns: make([]cells, columns)} }

func (b *batch) add(block *cell.Block) {
	for i := range b.columns {
		b.columns[i].add(block, &block.Columns[i])
	}
	b.rows += len(block.Rows)
}

func (c *cells) add(block *cell.Block, from *cell.Vector) {
	start, end := len(c.kinds), len(c.kinds)+len(block.Rows)
	c.kinds = slices.Grow(c.kinds, len(block.Rows))[:end]
	c.bits = slices.Grow(c.bits, len(block.Rows))[:end]
	kinds, allBits, text := c.kinds[start:], c.bits[start:], c.text
	for i, row := range block.Rows {
		kind, bits := from.Kinds[row], from.Bits[row]
		if kind >= cell.Text {
			content := block.Bytes(bits)
			text = append(text, content...)
			bits = uint64(len(content))
		}
		kinds[i], allBits[i] = kind, bits
	}
	c.text = text
}

func (b *batch) size() int {
	size := b.rows * len(b.columns) * bytesPerCell
	for i := range b.columns {
		size += len(b.columns[i].text)
	}
	return size
}

// reset empties the batch. It lets go of room that is mostly unused, or else long
// texts in one column after another would add up.
func (b *batch) reset() {
	for i := range b.columns {
		c := &b.columns[i]
		if cap(c.text) > 4*len(c.text) {
			c.text = nil
		}
		c.kinds, c.bits, c.text = c.kinds[:0], c.bits[:0], c.text[:0]
	}
	b.rows = 0
}
