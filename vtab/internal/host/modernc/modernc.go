// Package modernc binds the host contract to SQLite's C interface, as
// modernc.org/sqlite/lib translates it. It also has connections that step rows
// without database/sql.
//
// The driver's own virtual-table wrapper takes a lock and boxes a value for each
// cell, drops the messages of errors, and hides most of the planner's interface.
package modernc

import (
	"runtime"
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/host"
)

// Version is SQLite's.
const Version = sqlite3.SQLITE_VERSION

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
func guard(tls *libc.TLS, message *uintptr, work func() error) int32 {
	code, text := host.Guard(work)
	if code == host.OK {
		return sqlite3.SQLITE_OK
	}
	sqlite3.Xsqlite3_free(tls, *message)
	*message = 0
	if text != "" {
		*message = cString(tls, text)
	}
	return int32(code)
}

// quietly runs work for a callback that has no way to fail.
func quietly(work func()) {
	host.Guard(func() error {
		work()
		return nil
	})
}

// withCopy calls use with a copy of data in C memory. Translated C may not be
// given the address of Go memory.
func withCopy(tls *libc.TLS, data []byte, use func(address uintptr)) {
	address := tls.Alloc(len(data) + 1)
	defer tls.Free(len(data) + 1)
	copy(unsafe.Slice(at[byte](address), len(data)), data)
	use(address)
}
