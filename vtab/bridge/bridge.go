// Package bridge binds to SQLite's C interface, as modernc.org/sqlite/lib
// translates it: virtual tables for package vtab, and connections that step
// rows without database/sql for package shell.
//
// The driver's own virtual-table wrapper takes a lock and boxes a value for each
// cell, drops the messages of errors, and hides most of the planner's interface.
//
// The package is exported only so that both can import it. It may change in any
// release.
package bridge

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

type (
	// Value is one SQL value.
	Value = cell.Value
	// Block is a run of rows.
	Block = cell.Block
)

// The storage classes of a Value.
const (
	Null    = cell.Null
	Integer = cell.Integer
	Real    = cell.Real
	Text    = cell.Text
	Blob    = cell.Blob
)

// Version is SQLite's.
const Version = sqlite3.SQLITE_VERSION

// Int returns n as a Value.
func Int(n int64) Value { return cell.OfInt(n) }

// String returns s as a Value.
func String(s string) Value { return cell.OfString(s) }

// AppendJSON appends text as a JSON string.
func AppendJSON(out, text []byte) []byte { return cell.AppendJSON(out, text) }

const (
	pointerSize = unsafe.Sizeof(uintptr(0))
	transient   = ^uintptr(0) // SQLITE_TRANSIENT
)

// at returns the T at an address in C memory.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// array returns n values of T in C memory.
func array[T any](address uintptr, n int32) []T {
	if n <= 0 {
		return nil
	}
	return unsafe.Slice(at[T](address), n)
}

// function returns the address by which translated C calls a top-level function.
func function[F any](f F) uintptr { return *(*uintptr)(unsafe.Pointer(&f)) }

// allocate returns zeroed C memory that sqlite3_free releases.
func allocate(tls *libc.TLS, size int) uintptr {
	address := sqlite3.Xsqlite3_malloc64(tls, uint64(size))
	if address == 0 {
		panic("out of memory")
	}
	clear(unsafe.Slice(at[byte](address), size))
	return address
}

// cString returns a copy of s that sqlite3_free releases.
func cString(tls *libc.TLS, s string) uintptr {
	address := allocate(tls, len(s)+1)
	copy(unsafe.Slice(at[byte](address), len(s)), s)
	return address
}

// handle is a C struct with a Go value behind it, which is pinned until release.
// A callback reaches the value without a lock or a look-up.
type handle[C, G any] struct {
	c     C
	owner *owner[G]
}

type owner[G any] struct {
	value  G
	pinner runtime.Pinner
}

func newHandle[C, G any](tls *libc.TLS, value G) uintptr {
	address := allocate(tls, int(unsafe.Sizeof(handle[C, G]{})))
	o := &owner[G]{value: value}
	o.pinner.Pin(o)
	alive.Store(address, o)
	at[handle[C, G]](address).owner = o
	return address
}

func release[C, G any](tls *libc.TLS, address uintptr) {
	h := at[handle[C, G]](address)
	h.owner.pinner.Unpin()
	h.owner = nil
	alive.Delete(address)
	sqlite3.Xsqlite3_free(tls, address)
}

// alive keeps what only C memory refers to from the garbage collector.
var alive sync.Map

// guard runs a callback's work, and turns its error or its panic into a result
// code and a message at the given address, which SQLite frees.
func guard(tls *libc.TLS, message *uintptr, work func() error) (code int32) {
	fail := func(err error) {
		code = sqlite3.SQLITE_ERROR
		if e, ok := errors.AsType[*Error](err); ok {
			code = e.code
		}
		sqlite3.Xsqlite3_free(tls, *message)
		*message = 0
		if text := err.Error(); text != "" {
			*message = cString(tls, text)
		}
	}
	defer func() {
		if p := recover(); p != nil {
			fail(fmt.Errorf("internal error: %v", p))
		}
	}()
	if err := work(); err != nil {
		fail(err)
	}
	return code
}

// Error is an error of SQLite's, or one for it.
type Error struct {
	Message string
	Offset  int // of the token at fault in the SQL, or -1
	code    int32
}

// ErrInterrupted is the error of a statement that was interrupted.
var ErrInterrupted error = &Error{Message: "interrupted", Offset: -1, code: sqlite3.SQLITE_INTERRUPT}

// ErrConstraint matches the errors of rows that a table refuses.
var ErrConstraint error = &Error{Offset: -1, code: sqlite3.SQLITE_CONSTRAINT}

// ErrMismatch matches the error for a value that cannot be a rowid.
var ErrMismatch error = &Error{Offset: -1, code: sqlite3.SQLITE_MISMATCH}

// ErrUnusable is what BestIndex returns for a plan that must not be chosen.
var ErrUnusable error = &Error{Offset: -1, code: sqlite3.SQLITE_CONSTRAINT}

func (e *Error) Error() string { return e.Message }

// Is reports whether target is an Error with the same result code.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.code == e.code
}
