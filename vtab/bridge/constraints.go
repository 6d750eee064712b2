package bridge

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrGeneric matches the errors that have no code of their own, such as that of
// an SQL function which cannot use its argument.
var ErrGeneric error = &Error{Offset: -1, code: sqlite3.SQLITE_ERROR}

// ErrTooBig matches the error for a text or blob past SQLite's limit.
var ErrTooBig error = &Error{Offset: -1, code: sqlite3.SQLITE_TOOBIG}

// EnforceForeignKeys turns foreign keys on or off. Unlike PRAGMA foreign_keys,
// it also works inside a transaction.
//
// See https://sqlite.org/c3ref/c_dbconfig_defensive.html#sqlitedbconfigenablefkey.
func (c *Conn) EnforceForeignKeys(on bool) {
	arguments := libc.NewVaList(libc.Bool32(on), uintptr(0))
	defer libc.Xfree(c.tls, arguments)
	sqlite3.Xsqlite3_db_config(c.tls, c.db, sqlite3.SQLITE_DBCONFIG_ENABLE_FKEY, arguments)
}
