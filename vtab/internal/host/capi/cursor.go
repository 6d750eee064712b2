//go:build cgo

package capi

// #include "binding.h"
import "C"

import (
	"runtime/cgo"
	"unsafe"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// cursor is the Go side of a flatfile_cursor.
type cursor struct {
	host.Cursor
	view view

	values    []argument
	arguments []host.Argument
}

// withCursor runs a callback's work on the Go side of a cursor.
func withCursor(c *C.flatfile_cursor, work func(*cursor) error) C.int {
	return guard(c.api, &c.base.pVtab.zErrMsg, func() error { return work(valueOfHandle[*cursor](c.handle)) })
}

//export flatfileOpen
func flatfileOpen(table *C.flatfile_table, out *C.flatfile_cursor) C.int {
	return guard(table.api, &table.base.zErrMsg, func() error {
		opened := valueOfHandle[host.Table](table.handle).Open()
		out.handle = newHandle(&cursor{Cursor: opened, view: view{c: out}})
		return nil
	})
}

//export flatfileClose
func flatfileClose(c *C.flatfile_cursor) {
	state := valueOfHandle[*cursor](c.handle)
	state.view.close()
	quietly(state.Close)
	cgo.Handle(c.handle).Delete()
}

//export flatfileFilter
func flatfileFilter(c *C.flatfile_cursor, plan *C.char, planLength C.size_t, count C.int, values **C.sqlite3_value) C.int {
	return withCursor(c, func(state *cursor) error {
		state.view.hide()
		state.values, state.arguments = state.values[:0], state.arguments[:0]
		for _, value := range unsafe.Slice(values, count) {
			state.values = append(state.values, argument{c.api, value})
		}
		for i := range state.values {
			state.arguments = append(state.arguments, &state.values[i])
		}
		if err := state.Filter(unsafe.Slice((*byte)(unsafe.Pointer(plan)), planLength), state.arguments); err != nil {
			return err
		}
		return state.nextBlock()
	})
}

//export flatfileNextBlock
func flatfileNextBlock(c *C.flatfile_cursor) C.int { return withCursor(c, (*cursor).nextBlock) }

func (c *cursor) nextBlock() error {
	c.view.hide()
	block, err := c.Next()
	if block == nil || err != nil {
		return err
	}
	block.Current = 0
	return c.view.show(block)
}

//export flatfileColumn
func flatfileColumn(c *C.flatfile_cursor, context *C.sqlite3_context, column C.int) C.int {
	return withCursor(c, func(state *cursor) error {
		block := state.view.hide()
		v, err := state.Column(int(column))
		if err != nil {
			return err
		}
		if v.Kind != cell.Null {
			data := (*C.char)(unsafe.Pointer(unsafe.SliceData(v.Bytes())))
			C.flatfile_result(c.api, context, C.int(v.Kind), C.uint64_t(v.Bits), data)
		}
		return state.view.show(block)
	})
}

//export flatfileRowID
func flatfileRowID(c *C.flatfile_cursor, out *C.sqlite3_int64) C.int {
	return withCursor(c, func(state *cursor) error {
		block := state.view.hide()
		*out = C.sqlite3_int64(state.RowID())
		return state.view.show(block)
	})
}
