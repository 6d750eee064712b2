package modernc

import (
	"errors"
	"sync/atomic"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/host"
)

// automatic makes the extension that each new connection is given.
var automatic atomic.Pointer[func() host.Extension]

// InstallEverywhere gives each later connection in the process an extension of its
// own, in place of what an earlier call asked for. See https://sqlite.org/c3ref/auto_extension.html.
func InstallEverywhere(newExtension func() host.Extension) error {
	tls := libc.NewTLS()
	defer tls.Close()
	automatic.Store(&newExtension)
	// SQLite ignores an entry point that it already has.
	if code := sqlite3.Xsqlite3_auto_extension(tls, function(installAutomatic)); code != sqlite3.SQLITE_OK {
		return errors.New(libc.GoString(sqlite3.Xsqlite3_errstr(tls, code)))
	}
	return nil
}

func installAutomatic(tls *libc.TLS, db, message, _ uintptr) int32 {
	newExtension := *automatic.Load()
	return guard(tls, at[uintptr](message), func() error { return install(tls, db, newExtension()) })
}

// Install gives the connection an extension, whose modules are closed with it.
func (c *Conn) Install(extension host.Extension) error { return install(c.tls, c.db, extension) }

func install(tls *libc.TLS, db uintptr, extension host.Extension) error {
	for _, collation := range extension.Collations {
		if err := createCollation(tls, db, collation); err != nil {
			return err
		}
	}
	for _, module := range extension.Modules {
		if err := createModule(tls, db, module); err != nil {
			return err
		}
	}
	return nil
}

// createCollation follows https://sqlite.org/c3ref/create_collation.html.
func createCollation(tls *libc.TLS, db uintptr, collation host.Collation) error {
	name := cString(tls, collation.Name)
	defer sqlite3.Xsqlite3_free(tls, name)
	address := newHandle[struct{}](tls, collation)
	code := sqlite3.Xsqlite3_create_collation_v2(tls, db, name, sqlite3.SQLITE_UTF8, address, function(xCompare), function(destroyCollation))
	if code != sqlite3.SQLITE_OK {
		destroyCollation(tls, address) // unlike the other registering functions, this one does not call it on failure
	}
	return errorOf(tls, db, code)
}

func xCompare(_ *libc.TLS, address uintptr, firstLength int32, first uintptr, secondLength int32, second uintptr) int32 {
	collation := &at[handle[struct{}, host.Collation]](address).owner.value
	return int32(collation.Compare(array[byte](first, firstLength), array[byte](second, secondLength)))
}

func destroyCollation(tls *libc.TLS, address uintptr) {
	release[struct{}, host.Collation](tls, address)
}

// database is a host.Database.
type database struct{ db uintptr }

// Interrupted follows https://sqlite.org/c3ref/interrupt.html.
func (d database) Interrupted() bool { return sqlite3.Xsqlite3_is_interrupted(nil, d.db) != 0 }

func (d database) QueryInt(sql string) (int64, error) {
	conn := &Conn{tls: libc.NewTLS(), db: d.db}
	defer conn.tls.Close()
	return conn.QueryInt(sql)
}
