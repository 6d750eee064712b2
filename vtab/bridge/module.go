package bridge

import (
	"errors"
	"maps"
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// Module makes the virtual tables of one connection. They are read-only, and
// cannot be reached from a stored view or trigger.
type Module interface {
	// Connect returns a table and the CREATE TABLE that declares its columns.
	// Creating is false for a table that the database already holds.
	Connect(host Host, name TableName, arguments []string, creating bool) (Table, string, error)
	Close()
}

// TableName is a table's database and its name in it.
type TableName struct{ Database, Name string }

// Table is a virtual table.
type Table interface {
	BestIndex(*IndexInfo) error
	Open() Cursor
	Close()
}

// Host is the connection that a table belongs to.
type Host struct{ db uintptr }

// Interrupted reports whether the running statement is to stop. Any goroutine
// can call it while the connection is open.
func (h Host) Interrupted() bool { return sqlite3.Xsqlite3_is_interrupted(nil, h.db) != 0 }

// registry holds the modules that each new connection is given.
var registry struct {
	sync.Mutex
	modules map[string]func() Module
}

// ErrRegistered is the error of Register for a name that is taken.
var ErrRegistered = errors.New("a module of that name is registered")

// Register gives each later connection in the process a module of its own.
func Register(name string, newModule func() Module) error {
	tls := libc.NewTLS()
	defer tls.Close()
	registry.Lock()
	defer registry.Unlock()
	if registry.modules[name] != nil {
		return ErrRegistered
	}
	// SQLite ignores an extension that it already has.
	if code := sqlite3.Xsqlite3_auto_extension(tls, function(installModules)); code != sqlite3.SQLITE_OK {
		return errors.New(libc.GoString(sqlite3.Xsqlite3_errstr(tls, code)))
	}
	modules := map[string]func() Module{name: newModule}
	maps.Copy(modules, registry.modules)
	registry.modules = modules
	return nil
}

func installModules(tls *libc.TLS, db, message, _ uintptr) int32 {
	registry.Lock()
	modules := registry.modules
	registry.Unlock()
	return guard(tls, at[uintptr](message), func() error {
		for name, newModule := range modules {
			if err := createModule(tls, db, name, newModule()); err != nil {
				return err
			}
		}
		return nil
	})
}

// CreateModule gives the connection a module, which is closed with it.
func (c *Conn) CreateModule(name string, m Module) error { return createModule(c.tls, c.db, name, m) }

type (
	moduleHandle = handle[struct{}, Module]
	tableHandle  = handle[sqlite3.Tsqlite3_vtab, Table]
)

// methods is the address of the callbacks. All modules share it, so it is
// never freed.
var methods = sync.OnceValue(func() uintptr {
	tls := libc.NewTLS()
	defer tls.Close()
	address := allocate(tls, int(unsafe.Sizeof(sqlite3.Tsqlite3_module{})))
	*at[sqlite3.Tsqlite3_module](address) = sqlite3.Tsqlite3_module{
		FiVersion: 1,
		FxCreate:  function(xCreate), FxConnect: function(xConnect),
		FxDisconnect: function(xDisconnect), FxDestroy: function(xDisconnect),
		FxBestIndex: function(xBestIndex), FxOpen: function(xOpen), FxClose: function(xClose),
		FxFilter: function(xFilter), FxNext: function(xNext), FxEof: function(xEOF),
		FxColumn: function(xColumn), FxRowid: function(xRowid),
	}
	return address
})

func createModule(tls *libc.TLS, db uintptr, name string, m Module) error {
	address := newHandle[struct{}](tls, m)
	cName := cString(tls, name)
	defer sqlite3.Xsqlite3_free(tls, cName)
	return errorOf(tls, db, sqlite3.Xsqlite3_create_module_v2(tls, db, cName, methods(), address, function(destroyModule)))
}

func destroyModule(tls *libc.TLS, address uintptr) {
	quietly(tls, at[moduleHandle](address).owner.value.Close)
	release[struct{}, Module](tls, address)
}

// quietly runs work for a callback that has no way to fail.
func quietly(tls *libc.TLS, work func()) {
	var message uintptr
	guard(tls, &message, func() error { work(); return nil })
	sqlite3.Xsqlite3_free(tls, message)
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
	table, declaration, err := m.Connect(Host{db}, TableName{arguments[1], arguments[2]}, arguments[3:], creating)
	if err != nil {
		return err
	}
	sql := cString(tls, declaration)
	defer sqlite3.Xsqlite3_free(tls, sql)
	code := sqlite3.Xsqlite3_declare_vtab(tls, db, sql)
	if code == sqlite3.SQLITE_OK {
		code = sqlite3.Xsqlite3_vtab_config(tls, db, sqlite3.SQLITE_VTAB_DIRECTONLY, 0)
	}
	if err := errorOf(tls, db, code); err != nil {
		table.Close()
		return err
	}
	*at[uintptr](out) = newHandle[sqlite3.Tsqlite3_vtab](tls, table)
	return nil
}

func xDisconnect(tls *libc.TLS, vtab uintptr) int32 {
	h := at[tableHandle](vtab)
	quietly(tls, h.owner.value.Close)
	sqlite3.Xsqlite3_free(tls, h.c.FzErrMsg)
	release[sqlite3.Tsqlite3_vtab, Table](tls, vtab)
	return sqlite3.SQLITE_OK
}
