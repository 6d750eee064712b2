package bridge

import (
	"errors"
	"strings"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// Conn is a connection. It belongs to one goroutine at a time, but for Interrupt.
type Conn struct {
	tls *libc.TLS
	db  uintptr
}

// Open opens or creates a database; ":memory:" is a new one in memory.
func Open(path string) (*Conn, error) {
	c := &Conn{tls: libc.NewTLS()}
	out, name := c.tls.Alloc(int(pointerSize)), cString(c.tls, path)
	*at[uintptr](out) = 0
	code := sqlite3.Xsqlite3_open_v2(c.tls, name, out, sqlite3.SQLITE_OPEN_READWRITE|sqlite3.SQLITE_OPEN_CREATE|sqlite3.SQLITE_OPEN_NOMUTEX, 0)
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
func (c *Conn) Exec(sql string, arguments ...Value) error {
	return c.Each(sql, arguments, func([]Value) error { return nil })
}

// Each runs one statement, and calls do with each row, which expires with the call.
func (c *Conn) Each(sql string, arguments []Value, do func(row []Value) error) error {
	s, err := c.Prepare(sql)
	if s == nil {
		return err
	}
	defer s.Close()
	return s.Each(arguments, do)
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
	return &Error{libc.GoString(sqlite3.Xsqlite3_errmsg(tls, db)), int(sqlite3.Xsqlite3_error_offset(tls, db)), code & 0xff}
}
