//go:build cgo

package capi

// #include "binding.h"
import "C"

import (
	"bytes"
	"errors"
	"iter"
	"strconv"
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

// Numeric cannot use sqlite3_value_numeric_type. That changes the value, which the
// statement still needs, and SQLite 3.53 crashes if it is given a duplicate.
func (a *argument) Numeric() cell.Value {
	v := a.Value()
	if v.Kind != cell.Text {
		return v
	}
	text := bytes.Trim(v.Bytes(), " \t\n\v\f\r")
	if len(bytes.TrimLeft(text, "0123456789+-.eE")) > 0 {
		return v
	}
	if n, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		return cell.OfInt(n)
	}
	if _, err := strconv.ParseFloat(string(text), 64); errors.Is(err, strconv.ErrSyntax) {
		return v
	}
	// The last digit must be rounded as this SQLite rounds it.
	return cell.OfReal(float64(C.api_value_double(a.api, a.value)))
}

func (a *argument) AppendText(out []byte) []byte {
	if v := a.Value(); !v.IsNumber() {
		return append(out, v.Bytes()...)
	}
	duplicate := C.api_value_dup(a.api, a.value) // converting a value changes it
	if duplicate == nil {
		panic(errOutOfMemory)
	}
	defer C.api_value_free(a.api, duplicate)
	text := C.api_value_text(a.api, duplicate)
	return append(out, C.GoString((*C.char)(unsafe.Pointer(text)))...)
}

func (a *argument) List() iter.Seq[host.Argument] {
	return func(yield func(host.Argument) bool) {
		item := &argument{api: a.api}
		code := C.api_vtab_in_first(a.api, a.value, &item.value) //nolint:gocritic // it misreads the code that cgo generates
		for code == C.SQLITE_OK {
			if !yield(item) {
				return
			}
			code = C.api_vtab_in_next(a.api, a.value, &item.value) //nolint:gocritic // it misreads the code that cgo generates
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
