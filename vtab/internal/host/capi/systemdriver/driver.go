//go:build cgo && systemsqlite

// Package systemdriver is a small database/sql driver for the system's libsqlite3,
// whose connections all have the extension of package capi. It lets the table's
// tests run on that binding:
//
//	go test -tags systemsqlite ./vtab
//
// Set LD_LIBRARY_PATH to test another version of the library.
package systemdriver

/*
#cgo LDFLAGS: -lsqlite3
#include <sqlite3.h>
#include <stdlib.h>

int sqlite3_extension_init(sqlite3 *, char **, const sqlite3_api_routines *);

static int load(sqlite3 *db, char **message, const sqlite3_api_routines *api) {
  int code = sqlite3_extension_init(db, message, api);
  return code == SQLITE_OK_LOAD_PERMANENTLY ? SQLITE_OK : code;
}

static void load_everywhere(void) { sqlite3_auto_extension((void (*)(void))load); }

static int bind_text(sqlite3_stmt *statement, int place, _GoString_ text) {
  size_t length = _GoStringLen(text);
  return sqlite3_bind_text(statement, place, length ? _GoStringPtr(text) : "", length, SQLITE_TRANSIENT);
}
*/
import "C"

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"time"
	"unsafe"

	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/host/capi"
)

// Register adds the driver under a name. Each connection is given a new extension.
func Register(name string, newExtension func() host.Extension) {
	capi.NewExtension = newExtension
	C.load_everywhere()
	sql.Register(name, systemDriver{})
}

type systemDriver struct{}

func (systemDriver) Open(path string) (driver.Conn, error) {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	c := &conn{}
	if err := c.errorOf(C.sqlite3_open(name, &c.db)); err != nil { //nolint:gocritic // it misreads the code that cgo generates
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

type conn struct{ db *C.sqlite3 }

func (c *conn) Prepare(string) (driver.Stmt, error) { return nil, errors.ErrUnsupported }
func (c *conn) Begin() (driver.Tx, error)           { return nil, errors.ErrUnsupported }
func (c *conn) Close() error                        { return c.errorOf(C.sqlite3_close(c.db)) }

func (c *conn) errorOf(code C.int) error {
	if code == C.SQLITE_OK {
		return nil
	}
	return errors.New(C.GoString(C.sqlite3_errmsg(c.db)))
}

// ExecContext runs any number of statements, which have no parameters.
func (c *conn) ExecContext(_ context.Context, statements string, _ []driver.NamedValue) (driver.Result, error) {
	text := C.CString(statements)
	defer C.free(unsafe.Pointer(text))
	return driver.ResultNoRows, c.errorOf(C.sqlite3_exec(c.db, text, nil, nil, nil))
}

// QueryContext runs one statement, whose parameters are written @name, as far as its first row.
func (c *conn) QueryContext(_ context.Context, statement string, arguments []driver.NamedValue) (driver.Rows, error) {
	text := C.CString(statement)
	defer C.free(unsafe.Pointer(text))
	r := &rows{conn: c}
	if err := c.errorOf(C.sqlite3_prepare_v2(c.db, text, -1, &r.statement, nil)); err != nil { //nolint:gocritic // it misreads the code that cgo generates
		return nil, err
	}
	for _, argument := range arguments {
		if err := r.bind(argument); err != nil {
			return nil, errors.Join(err, r.Close())
		}
	}
	r.step()
	return r, nil
}

// rows is always a step ahead of its reader.
type rows struct {
	conn      *conn
	statement *C.sqlite3_stmt
	err       error // of the last step; io.EOF at the end
}

func (r *rows) bind(argument driver.NamedValue) error {
	name := C.CString("@" + argument.Name)
	defer C.free(unsafe.Pointer(name))
	place := C.sqlite3_bind_parameter_index(r.statement, name)
	if place == 0 {
		return nil
	}
	switch v := argument.Value.(type) {
	case nil:
		return nil
	case int64:
		return r.conn.errorOf(C.sqlite3_bind_int64(r.statement, place, C.sqlite3_int64(v)))
	case string:
		return r.conn.errorOf(C.bind_text(r.statement, place, v))
	case time.Time:
		return r.conn.errorOf(C.bind_text(r.statement, place, v.Format(time.RFC3339Nano)))
	default:
		return fmt.Errorf("cannot bind a %T", v)
	}
}

func (r *rows) step() {
	switch code := C.sqlite3_step(r.statement); code {
	case C.SQLITE_ROW:
	case C.SQLITE_DONE:
		r.err = io.EOF
	default:
		r.err = r.conn.errorOf(code)
	}
}

func (r *rows) Columns() []string {
	names := make([]string, C.sqlite3_column_count(r.statement))
	for i := range names {
		names[i] = C.GoString(C.sqlite3_column_name(r.statement, C.int(i)))
	}
	return names
}

func (r *rows) Next(row []driver.Value) error {
	if r.err != nil {
		return r.err
	}
	for i := range row {
		row[i] = r.value(C.int(i))
	}
	r.step()
	return nil
}

func (r *rows) value(column C.int) driver.Value {
	switch C.sqlite3_column_type(r.statement, column) {
	case C.SQLITE_NULL:
		return nil
	case C.SQLITE_INTEGER:
		return int64(C.sqlite3_column_int64(r.statement, column))
	case C.SQLITE_FLOAT:
		return float64(C.sqlite3_column_double(r.statement, column))
	case C.SQLITE_TEXT:
		text := unsafe.Pointer(C.sqlite3_column_text(r.statement, column))
		return C.GoStringN((*C.char)(text), C.sqlite3_column_bytes(r.statement, column))
	default:
		blob := C.sqlite3_column_blob(r.statement, column)
		return C.GoBytes(blob, C.sqlite3_column_bytes(r.statement, column))
	}
}

// Close releases the statement. Its error, if it had one, has been reported.
func (r *rows) Close() error {
	C.sqlite3_finalize(r.statement)
	return nil
}
