//go:build cgo

package capi

// #include "binding.h"
import "C"

import (
	"runtime"
	"slices"
	"unsafe"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// view lets C read a block where it lies. cgo allows C memory to hold a Go pointer
// only while its target is pinned, so hide removes every pointer before show
// changes the pins.
type view struct {
	c       *C.flatfile_cursor
	block   *cell.Block         // nil while it is hidden
	columns []C.flatfile_vector // the memory of c.columns

	// The look-ups of a join give other rows of the same values, so they are pinned apart.
	rows, values pins
}

// show points the C cursor at a block. The last block must have been hidden.
func (v *view) show(b *cell.Block) error {
	if err := v.makeRoom(len(b.Columns)); err != nil {
		return err
	}
	v.pin(b)
	v.block = b
	for i := range b.Columns {
		if column := &b.Columns[i]; len(column.Kinds) > 0 {
			v.columns[i].kinds = (*C.uint8_t)(addressOf(column.Kinds))
			v.columns[i].bits = (*C.uint64_t)(addressOf(column.Bits))
		}
	}
	v.c.block = C.flatfile_block{
		rows:         (*C.uint32_t)(addressOf(b.Rows)),
		row_count:    C.size_t(len(b.Rows)),
		current:      C.size_t(b.Current),
		column_count: C.size_t(len(b.Columns)),
		first_id:     C.sqlite3_int64(b.FirstID),
		ids:          (*C.uint64_t)(addressOf(b.IDs)),
		source:       (*C.char)(addressOf(b.Source)),
		arena:        (*C.char)(addressOf(b.Arena)),
	}
	return nil
}

// hide leaves the C cursor with no rows. It returns the block that was shown, if
// any, with its Current at the row that C had reached.
func (v *view) hide() *cell.Block {
	b := v.block
	if b == nil {
		return nil
	}
	b.Current = int(v.c.block.current)
	clear(v.columns)
	v.c.block = C.flatfile_block{}
	v.block = nil
	return b
}

func (v *view) close() {
	v.hide()
	v.rows.pinner.Unpin()
	v.values.pinner.Unpin()
}

func (v *view) makeRoom(columns int) error {
	if columns <= len(v.columns) {
		return nil
	}
	room := (*C.flatfile_vector)(C.calloc(C.size_t(columns), C.sizeof_flatfile_vector))
	if room == nil {
		return errOutOfMemory
	}
	C.free(unsafe.Pointer(v.c.columns))
	v.c.columns = room
	v.columns = unsafe.Slice(room, columns)
	return nil
}

func (v *view) pin(b *cell.Block) {
	v.rows.add(addressOf(b.Rows))
	v.rows.update()
	v.values.add(addressOf(b.IDs))
	v.values.add(addressOf(b.Source))
	v.values.add(addressOf(b.Arena))
	for i := range b.Columns {
		if column := &b.Columns[i]; len(column.Kinds) > 0 {
			v.values.add(addressOf(column.Kinds))
			v.values.add(addressOf(column.Bits))
		}
	}
	v.values.update()
}

// addressOf returns where a slice starts, or nil if it is empty.
func addressOf[T any](slice []T) unsafe.Pointer {
	if len(slice) == 0 {
		return nil
	}
	return unsafe.Pointer(&slice[0])
}

// pins is a set of pinned objects that costs little to replace with the same set.
type pins struct {
	pinner       runtime.Pinner
	held, wanted []unsafe.Pointer
}

// add makes an object part of the next set.
func (p *pins) add(object unsafe.Pointer) {
	if object != nil {
		p.wanted = append(p.wanted, object)
	}
}

// update pins the objects that were added since the last call, and no others.
func (p *pins) update() {
	if !slices.Equal(p.held, p.wanted) {
		p.pinner.Unpin()
		for _, object := range p.wanted {
			p.pinner.Pin(object)
		}
		p.held, p.wanted = p.wanted, p.held
	}
	clear(p.wanted)
	p.wanted = p.wanted[:0]
}
