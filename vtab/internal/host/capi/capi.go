//go:build cgo

// Package capi binds package host to SQLite's C interface, as a loadable extension.
//
// SQLite calls only C. The C walks each block of rows itself, and for all else
// calls the exported Go function of the same name, unless the process has forked.
// C holds Go's objects by cgo.Handle, and points only into memory that is pinned.
package capi

// #cgo CFLAGS: -O2
// #include "binding.h"
import "C"

import (
	"errors"
	"runtime/cgo"
	"sync"
	"unsafe"

	"github.com/flatsift/flatsift/vtab/internal/host"
)

// NewExtension makes what each connection that loads the library is given. It
// must be set while the program is initialized.
var NewExtension func() host.Extension

// installed counts the live modules of each connection, so that loading the
// extension again leaves its tables as they are.
var installed = struct {
	sync.Mutex
	modules map[database]int
}{modules: map[database]int{}}

// countModules changes a connection's count of modules, and returns the new one.
func countModules(db database, change int) int {
	installed.Lock()
	defer installed.Unlock()
	count := installed.modules[db] + change
	if count == 0 {
		delete(installed.modules, db)
	} else {
		installed.modules[db] = count
	}
	return count
}

//export flatfileInstall
func flatfileInstall(api *C.routines, handle *C.sqlite3, message **C.char) C.int {
	db := database{api, handle}
	return guard(api, message, func() error {
		if countModules(db, 0) > 0 {
			return nil
		}
		return db.install(NewExtension())
	})
}

// database is a host.Database.
type database struct {
	api    *C.routines
	handle *C.sqlite3
}

func (d database) install(extension host.Extension) error {
	for _, collation := range extension.Collations {
		if err := d.createCollation(collation); err != nil {
			return err
		}
	}
	for _, module := range extension.Modules {
		if err := d.createModule(module); err != nil {
			return err
		}
	}
	return nil
}

// Interrupted follows https://sqlite.org/c3ref/interrupt.html.
func (d database) Interrupted() bool { return C.flatfile_interrupted(d.api, d.handle) != 0 }

func (d database) QueryInt(sql string) (int64, error) {
	text := C.CString(sql)
	defer C.free(unsafe.Pointer(text))
	var statement *C.sqlite3_stmt
	if err := d.errorOf(C.api_prepare_v2(d.api, d.handle, text, -1, &statement, nil)); err != nil { //nolint:gocritic // it misreads the code that cgo generates
		return 0, err
	}
	defer C.api_finalize(d.api, statement)
	switch code := C.api_step(d.api, statement); code {
	case C.SQLITE_ROW:
		return int64(C.api_column_int64(d.api, statement, 0)), nil
	case C.SQLITE_DONE:
		return 0, nil
	default:
		return 0, d.errorOf(code)
	}
}

func (d database) errorOf(code C.int) error {
	if code == C.SQLITE_OK {
		return nil
	}
	return &host.Error{Message: C.GoString(C.api_errmsg(d.api, d.handle)), Offset: -1, Code: host.Code(code & 0xff)}
}

// createCollation follows https://sqlite.org/c3ref/create_collation.html.
func (d database) createCollation(collation host.Collation) error {
	name := C.CString(collation.Name)
	defer C.free(unsafe.Pointer(name))
	return d.errorOf(C.flatfile_create_collation(d.api, d.handle, name, newHandle(&collation)))
}

//export flatfileCompare
func flatfileCompare(handle C.uintptr_t, first unsafe.Pointer, firstLength C.int, second unsafe.Pointer, secondLength C.int) (order C.int) {
	quietly(func() {
		collation := valueOfHandle[*host.Collation](handle)
		order = C.int(collation.Compare(unsafe.Slice((*byte)(first), firstLength), unsafe.Slice((*byte)(second), secondLength)))
	})
	return order
}

//export flatfileDestroyCollation
func flatfileDestroyCollation(handle C.uintptr_t) { cgo.Handle(handle).Delete() }

var errOutOfMemory = errors.New("out of memory")

func newHandle[T any](value T) C.uintptr_t { return C.uintptr_t(cgo.NewHandle(value)) }

func valueOfHandle[T any](handle C.uintptr_t) T { return cgo.Handle(handle).Value().(T) }

// guard runs a callback's work, and turns its error or its panic into a result
// code and a message at the given address, which SQLite frees.
func guard(api *C.routines, message **C.char, work func() error) C.int {
	code, problem := host.Guard(work)
	if code == host.OK {
		return C.SQLITE_OK
	}
	text := C.CString(problem)
	defer C.free(unsafe.Pointer(text))
	return C.flatfile_fail(api, message, C.int(code), text)
}

// quietly runs work for a callback that has no way to fail.
func quietly(work func()) {
	host.Guard(func() error {
		work()
		return nil
	})
}

func cBool(b bool) C.int {
	if b {
		return 1
	}
	return 0
}
