package modernc

import (
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/host"
)

// This file registers modules and connects their tables, as https://sqlite.org/vtab.html describes.

type (
	moduleHandle = handle[struct{}, host.NamedModule]
	tableHandle  = handle[sqlite3.Tsqlite3_vtab, host.Table]
)

// All modules share one of these two tables of callbacks, so neither is ever freed.
var (
	ordinaryMethods  = sync.OnceValue(func() uintptr { return newMethods(function(xCreate)) })
	eponymousMethods = sync.OnceValue(func() uintptr { return newMethods(0) })
)

func newMethods(create uintptr) uintptr {
	tls := libc.NewTLS()
	defer tls.Close()
	address := allocate(tls, int(unsafe.Sizeof(sqlite3.Tsqlite3_module{})))
	*at[sqlite3.Tsqlite3_module](address) = sqlite3.Tsqlite3_module{
		FiVersion: 1,
		FxCreate:  create, FxConnect: function(xConnect),
		FxDisconnect: function(xDisconnect), FxDestroy: function(xDisconnect),
		FxBestIndex: function(xBestIndex), FxOpen: function(xOpen), FxClose: function(xClose),
		FxFilter: function(xFilter), FxNext: function(xNext), FxEof: function(xEOF),
		FxColumn: function(xColumn), FxRowid: function(xRowid),
	}
	return address
}

// createModule follows https://sqlite.org/c3ref/create_module.html.
func createModule(tls *libc.TLS, db uintptr, m host.NamedModule) error {
	methods := ordinaryMethods()
	if m.Eponymous {
		methods = eponymousMethods()
	}
	name := cString(tls, m.Name)
	defer sqlite3.Xsqlite3_free(tls, name)
	address := newHandle[struct{}](tls, m)
	return errorOf(tls, db, sqlite3.Xsqlite3_create_module_v2(tls, db, name, methods, address, function(destroyModule)))
}

// DropModule closes a module that no statement uses.
func (c *Conn) DropModule(module string) {
	name := cString(c.tls, module)
	defer sqlite3.Xsqlite3_free(c.tls, name)
	sqlite3.Xsqlite3_create_module_v2(c.tls, c.db, name, 0, 0, 0)
}

func destroyModule(tls *libc.TLS, address uintptr) {
	quietly(at[moduleHandle](address).owner.value.Module.Close)
	release[struct{}, host.NamedModule](tls, address)
}

func xCreate(tls *libc.TLS, db, module uintptr, argc int32, argv, out, message uintptr) int32 {
	return guard(tls, at[uintptr](message), func() error { return connect(tls, db, module, array[uintptr](argv, argc), out, true) })
}

func xConnect(tls *libc.TLS, db, module uintptr, argc int32, argv, out, message uintptr) int32 {
	return guard(tls, at[uintptr](message), func() error { return connect(tls, db, module, array[uintptr](argv, argc), out, false) })
}

func connect(tls *libc.TLS, db, module uintptr, argv []uintptr, out uintptr, creating bool) error {
	arguments := make([]string, len(argv))
	for i, argument := range argv {
		arguments[i] = libc.GoString(argument)
	}
	m := at[moduleHandle](module).owner.value
	name := host.TableName{Database: arguments[1], Name: arguments[2]}
	table, declaration, err := m.Module.Connect(database{db}, name, arguments[3:], creating)
	if err != nil {
		return err
	}
	if err := declare(tls, db, declaration, m.Innocuous); err != nil {
		table.Close()
		return err
	}
	*at[uintptr](out) = newHandle[sqlite3.Tsqlite3_vtab](tls, table)
	return nil
}

// declare follows https://sqlite.org/c3ref/declare_vtab.html and https://sqlite.org/c3ref/vtab_config.html.
func declare(tls *libc.TLS, db uintptr, declaration string, innocuous bool) error {
	sql := cString(tls, declaration)
	defer sqlite3.Xsqlite3_free(tls, sql)
	if err := errorOf(tls, db, sqlite3.Xsqlite3_declare_vtab(tls, db, sql)); err != nil {
		return err
	}
	risk := int32(sqlite3.SQLITE_VTAB_DIRECTONLY)
	if innocuous {
		risk = sqlite3.SQLITE_VTAB_INNOCUOUS
	}
	return errorOf(tls, db, sqlite3.Xsqlite3_vtab_config(tls, db, risk, 0))
}

func xDisconnect(tls *libc.TLS, vtab uintptr) int32 {
	h := at[tableHandle](vtab)
	quietly(h.owner.value.Close)
	sqlite3.Xsqlite3_free(tls, h.c.FzErrMsg)
	release[sqlite3.Tsqlite3_vtab, host.Table](tls, vtab)
	return sqlite3.SQLITE_OK
}
