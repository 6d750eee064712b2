//go:build cgo

package capi

// #include "binding.h"
import "C"

import (
	"iter"
	"unsafe"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// argument is a host.Argument. See https://sqlite.org/c3ref/value_blob.html.
type argument struct {
	api   *C.routines
	value *C.sqlite3_value
}

func (a *argument) Value() cell.Value { return valueOf(a.api, a.value) }

func (a *argument) Numeric() cell.Value {
	v := a.Value()
	if v.Kind != cell.Text {
		return v
	}
	duplicate := a.duplicate()
	defer C.api_value_free(a.api, duplicate)
	if C.api_value_numeric_type(a.api, duplicate) == C.SQLITE_TEXT {
		return v
	}
	return valueOf(a.api, duplicate)
}

func (a *argument) AppendText(out []byte) []byte {
	if v := a.Value(); !v.IsNumber() {
		return append(out, v.Bytes()...)
	}
	duplicate := a.duplicate()
	defer C.api_value_free(a.api, duplicate)
	text := C.api_value_text(a.api, duplicate)
	return append(out, C.GoString((*C.char)(unsafe.Pointer(text)))...)
}

// duplicate returns a copy that must be freed. Converting a value changes it.
func (a *argument) duplicate() *C.sqlite3_value {
	duplicate := C.api_value_dup(a.api, a.value)
	if duplicate == nil {
		panic(errOutOfMemory)
	}
	return duplicate
}

func (a *argument) List() iter.Seq[host.Argument] {
	return func(yield func(host.Argument) bool) {
		item := &argument{api: a.api}
		code := C.api_vtab_in_first(a.api, a.value, &item.value)
		for code == C.SQLITE_OK {
			if !yield(item) {
				return
			}
			code = C.api_vtab_in_next(a.api, a.value, &item.value)
		}
		if code != C.SQLITE_DONE {
			panic(C.GoString(C.api_errstr(a.api, code)))
		}
	}
}

// valueOf reads an sqlite3_value. Text and blobs are borrowed from it.
func valueOf(api *C.routines, value *C.sqlite3_value) cell.Value {
	read := C.flatfile_read(api, value)
	kind := cell.Kind(read.kind)
	if kind >= cell.Text {
		return cell.OfBytes(kind, unsafe.Slice((*byte)(read.data), read.bits))
	}
	return cell.Value{Kind: kind, Bits: uint64(read.bits)}
}
