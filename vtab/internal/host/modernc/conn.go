package modernc

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// Conn is a connection. It belongs to one goroutine at a time, but for Interrupt.
// See https://sqlite.org/c3ref/sqlite3.html.
type Conn struct {
	tls *libc.TLS
	db  uintptr
}

// Open opens or creates a database; ":memory:" is a new one in memory.
func Open(path string) (*Conn, error) { return open(path, 0) }

// OpenURI is Open that also takes the names of https://sqlite.org/uri.html.
func OpenURI(path string) (*Conn, error) { return open(path, sqlite3.SQLITE_OPEN_URI) }

func open(path string, flags int32) (*Conn, error) {
	flags |= sqlite3.SQLITE_OPEN_READWRITE | sqlite3.SQLITE_OPEN_CREATE | sqlite3.SQLITE_OPEN_NOMUTEX
	c := &Conn{tls: libc.NewTLS()}
	out, name := c.tls.Alloc(int(pointerSize)), cString(c.tls, path)
	*at[uintptr](out) = 0
	code := sqlite3.Xsqlite3_open_v2(c.tls, name, out, flags, 0)
	c.db = *at[uintptr](out)
	c.tls.Free(int(pointerSize))
	sqlite3.Xsqlite3_free(c.tls, name)
	if err := c.errorOf(code); err != nil {
		c.Close()
		return nil, err
	}
	// A mistyped "name" is to be an error, not a string that every row equals.
	arguments := libc.NewVaList(int32(0), uintptr(0))
	sqlite3.Xsqlite3_db_config(c.tls, c.db, sqlite3.SQLITE_DBCONFIG_DQS_DML, arguments)
	libc.Xfree(c.tls, arguments)
	return c, nil
}

// Close rolls back any transaction and closes the connection, whose statements
// must be closed.
func (c *Conn) Close() {
	sqlite3.Xsqlite3_close_v2(c.tls, c.db)
	c.tls.Close()
}

// Interrupt stops the running statement. Any goroutine can call it while the
// connection is open.
func (c *Conn) Interrupt() { sqlite3.Xsqlite3_interrupt(nil, c.db) }

// TotalChanges returns how many rows all statements and their triggers have changed.
func (c *Conn) TotalChanges() int64 { return sqlite3.Xsqlite3_total_changes64(c.tls, c.db) }

// InTransaction reports whether a transaction is open.
func (c *Conn) InTransaction() bool { return sqlite3.Xsqlite3_get_autocommit(c.tls, c.db) == 0 }

// Changes returns how many rows the last INSERT, UPDATE or DELETE changed.
func (c *Conn) Changes() int64 { return sqlite3.Xsqlite3_changes64(c.tls, c.db) }

// OwesForeignKeys reports whether a deferred foreign key is unmet.
func (c *Conn) OwesForeignKeys() bool {
	out := c.tls.Alloc(8)
	defer c.tls.Free(8)
	sqlite3.Xsqlite3_db_status(c.tls, c.db, sqlite3.SQLITE_DBSTATUS_DEFERRED_FKS, out, out+4, 0)
	return *at[int32](out) != 0
}

// Exec runs one statement to its end.
func (c *Conn) Exec(sql string, arguments ...cell.Value) error {
	return c.Each(sql, arguments, func([]cell.Value) error { return nil })
}

// Each runs one statement, and calls do with each row, which expires with the call.
func (c *Conn) Each(sql string, arguments []cell.Value, do func(row []cell.Value) error) error {
	s, err := c.Prepare(sql)
	if s == nil {
		return err
	}
	defer s.Close()
	return s.Each(arguments, do)
}

// QueryInt returns the first value of a query's last row, or 0 if it has no row.
func (c *Conn) QueryInt(sql string, arguments ...cell.Value) (n int64, err error) {
	err = c.Each(sql, arguments, func(row []cell.Value) error {
		n = row[0].Int()
		return nil
	})
	return n, err
}

// QueryStrings returns the first column of a query.
func (c *Conn) QueryStrings(sql string, arguments ...cell.Value) (column []string, err error) {
	err = c.Each(sql, arguments, func(row []cell.Value) error {
		column = append(column, row[0].String())
		return nil
	})
	return column, err
}

// Complete reports whether sql ends with a whole statement, by SQLite's rules.
func (c *Conn) Complete(sql string) bool {
	text := cString(c.tls, sql)
	defer sqlite3.Xsqlite3_free(c.tls, text)
	return sqlite3.Xsqlite3_complete(c.tls, text) != 0
}

// Keywords returns SQLite's keywords.
func Keywords() []string {
	tls := libc.NewTLS()
	defer tls.Close()
	out := tls.Alloc(2 * int(pointerSize))
	defer tls.Free(2 * int(pointerSize))
	words := make([]string, sqlite3.Xsqlite3_keyword_count(tls))
	for i := range words {
		sqlite3.Xsqlite3_keyword_name(tls, int32(i), out, out+pointerSize)
		words[i] = string(array[byte](*at[uintptr](out), *at[int32](out + pointerSize)))
	}
	return words
}

// Prepare compiles the first statement of sql. It returns nil if there is none.
func (c *Conn) Prepare(sql string) (*Stmt, error) {
	if strings.IndexByte(sql, 0) >= 0 {
		return nil, errors.New("the SQL holds a NUL byte")
	}
	text, out := cString(c.tls, sql), c.tls.Alloc(2*int(pointerSize))
	defer c.tls.Free(2 * int(pointerSize))
	defer sqlite3.Xsqlite3_free(c.tls, text)
	err := c.errorOf(sqlite3.Xsqlite3_prepare_v2(c.tls, c.db, text, -1, out, out+pointerSize))
	if err != nil || *at[uintptr](out) == 0 {
		return nil, err
	}
	return &Stmt{conn: c, handle: *at[uintptr](out), Length: int(*at[uintptr](out + pointerSize) - text)}, nil
}

func (c *Conn) errorOf(code int32) error { return errorOf(c.tls, c.db, code) }

func errorOf(tls *libc.TLS, db uintptr, code int32) error {
	if code == sqlite3.SQLITE_OK {
		return nil
	}
	return &host.Error{
		Message: libc.GoString(sqlite3.Xsqlite3_errmsg(tls, db)),
		Offset:  int(sqlite3.Xsqlite3_error_offset(tls, db)),
		Code:    host.Code(code & 0xff),
	}
}

// EnforceForeignKeys turns foreign keys on or off. Unlike PRAGMA foreign_keys,
// it also works inside a transaction.
//
// See https://sqlite.org/c3ref/c_dbconfig_defensive.html#sqlitedbconfigenablefkey.
func (c *Conn) EnforceForeignKeys(on bool) {
	arguments := libc.NewVaList(libc.Bool32(on), uintptr(0))
	defer libc.Xfree(c.tls, arguments)
	sqlite3.Xsqlite3_db_config(c.tls, c.db, sqlite3.SQLITE_DBCONFIG_ENABLE_FKEY, arguments)
}

// Database returns the connection as its tables see it.
func (c *Conn) Database() host.Database { return database{c.db} }

// LastRowID returns the rowid of the last row that was inserted.
func (c *Conn) LastRowID() int64 { return sqlite3.Xsqlite3_last_insert_rowid(c.tls, c.db) }

// HasTable reports whether a name stands for a table and not a view. If database
// is "", the name is looked for as in a statement.
func (c *Conn) HasTable(database, table string) bool {
	_, found := c.Collation(database, table, "")
	return found
}

// Collation returns the collation of a table's column. See
// https://sqlite.org/c3ref/table_column_metadata.html.
func (c *Conn) Collation(database, table, column string) (collation string, found bool) {
	var names [3]uintptr
	for i, name := range [...]string{database, table, column} {
		if name != "" || i == 1 {
			names[i] = cString(c.tls, name)
			defer sqlite3.Xsqlite3_free(c.tls, names[i])
		}
	}
	out := c.tls.Alloc(int(pointerSize))
	defer c.tls.Free(int(pointerSize))
	code := sqlite3.Xsqlite3_table_column_metadata(c.tls, c.db, names[0], names[1], names[2], 0, out, 0, 0, 0)
	if code != sqlite3.SQLITE_OK {
		return "", false
	}
	return libc.GoString(*at[uintptr](out)), true
}

// ReadsOnly reports whether the statement changes no database.
func (s *Stmt) ReadsOnly() bool { return sqlite3.Xsqlite3_stmt_readonly(s.conn.tls, s.handle) != 0 }

// Serialize returns the bytes that the main database would have as a file, with what
// the open transaction has written. See https://sqlite.org/c3ref/serialize.html.
func (c *Conn) Serialize() ([]byte, error) {
	size := c.tls.Alloc(8)
	defer c.tls.Free(8)
	image := sqlite3.Xsqlite3_serialize(c.tls, c.db, 0, size, 0)
	if image == 0 {
		return nil, cmp.Or(c.errorOf(sqlite3.Xsqlite3_errcode(c.tls, c.db)), errors.New("the database could not be copied"))
	}
	defer sqlite3.Xsqlite3_free(c.tls, image)
	return bytes.Clone(libc.GoBytes(image, int(*at[int64](size)))), nil
}
