package modernc

import (
	"slices"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Stmt is a compiled statement. See https://sqlite.org/c3ref/stmt.html.
type Stmt struct {
	Length int // of its SQL, in the text that it was prepared from

	conn   *Conn
	handle uintptr
	row    []cell.Value
}

// Close releases the statement. Its error, if it had one, has been reported.
func (s *Stmt) Close() { sqlite3.Xsqlite3_finalize(s.conn.tls, s.handle) }

// Columns returns the names of the result's columns.
func (s *Stmt) Columns() []string {
	names := make([]string, sqlite3.Xsqlite3_column_count(s.conn.tls, s.handle))
	for i := range names {
		names[i] = libc.GoString(sqlite3.Xsqlite3_column_name(s.conn.tls, s.handle, int32(i)))
	}
	return names
}

// Parameters returns the name of each parameter with its prefix, or "" for one that has none.
func (s *Stmt) Parameters() []string {
	names := make([]string, sqlite3.Xsqlite3_bind_parameter_count(s.conn.tls, s.handle))
	for i := range names {
		names[i] = libc.GoString(sqlite3.Xsqlite3_bind_parameter_name(s.conn.tls, s.handle, int32(i+1)))
	}
	return names
}

// ColumnType returns the declared type of a result's column, or "" for an expression.
func (s *Stmt) ColumnType(column int) string {
	return libc.GoString(sqlite3.Xsqlite3_column_decltype(s.conn.tls, s.handle, int32(column)))
}

// Each runs the statement from its start, and calls do with each row, which
// expires with the call. Do may be nil if there are no rows.
func (s *Stmt) Each(arguments []cell.Value, do func(row []cell.Value) error) error {
	defer s.Reset()
	if err := s.Bind(arguments); err != nil {
		return err
	}
	for {
		row, err := s.Step()
		if row == nil {
			return err
		}
		if err := do(row); err != nil {
			return err
		}
	}
}

// Bind gives the first parameters their values, which they keep from run to run.
func (s *Stmt) Bind(arguments []cell.Value) error {
	for i, v := range arguments {
		if err := s.conn.errorOf(s.bind(int32(i+1), v)); err != nil {
			return err
		}
	}
	return nil
}

// Step returns the next row, which expires with the next call, or nil at the end.
func (s *Stmt) Step() ([]cell.Value, error) {
	more, err := s.step()
	if !more {
		return nil, err
	}
	return s.readRow(), nil
}

// Reset ends a run of the statement.
func (s *Stmt) Reset() { sqlite3.Xsqlite3_reset(s.conn.tls, s.handle) }

func (s *Stmt) bind(place int32, v cell.Value) (code int32) {
	tls, length := s.conn.tls, uint64(len(v.Bytes()))
	switch v.Kind {
	case cell.Null:
		code = sqlite3.Xsqlite3_bind_null(tls, s.handle, place)
	case cell.Integer:
		code = sqlite3.Xsqlite3_bind_int64(tls, s.handle, place, v.Int())
	case cell.Real:
		code = sqlite3.Xsqlite3_bind_double(tls, s.handle, place, v.Real())
	case cell.Text:
		withCopy(tls, v.Bytes(), func(text uintptr) {
			code = sqlite3.Xsqlite3_bind_text64(tls, s.handle, place, text, length, transient, sqlite3.SQLITE_UTF8)
		})
	case cell.Blob:
		withCopy(tls, v.Bytes(), func(blob uintptr) { code = sqlite3.Xsqlite3_bind_blob64(tls, s.handle, place, blob, length, transient) })
	}
	return code
}

func (s *Stmt) step() (more bool, err error) {
	switch code := sqlite3.Xsqlite3_step(s.conn.tls, s.handle); code {
	case sqlite3.SQLITE_ROW:
		return true, nil
	case sqlite3.SQLITE_DONE:
		return false, nil
	default:
		return false, s.conn.errorOf(code)
	}
}

// readRow returns the row that the statement has stepped to. It expires with the next step.
func (s *Stmt) readRow() []cell.Value {
	s.row = slices.Grow(s.row[:0], 1) // it is not nil even if it has no values
	if PrivateStructs {
		s.row = appendResultRow(s.row, s.conn.tls, s.handle)
		return s.row
	}
	for i := range sqlite3.Xsqlite3_column_count(s.conn.tls, s.handle) {
		s.row = append(s.row, valueOf(s.conn.tls, sqlite3.Xsqlite3_column_value(s.conn.tls, s.handle, i)))
	}
	return s.row
}

// Fill steps the statement, and makes b its next rows: so many, or fewer if they
// are long or the last. After an error b holds the rows before it.
func (s *Stmt) Fill(b *cell.Block, rows int) (more bool, err error) {
	const longEnough = 1 << 20
	b.Reset(len(b.Columns))
	for n := uint32(0); int(n) < rows && len(b.Arena) < longEnough; n++ {
		more, err = s.step()
		if !more {
			break
		}
		row := s.readRow()
		if n == 0 {
			b.Reset(len(row))
			for i := range row {
				b.Columns[i].Grow(rows)
			}
		}
		for i, v := range row {
			if v.Kind >= cell.Text {
				v.Bits = b.Keep(v.Bytes())
			}
			b.Columns[i].Put(n, v.Kind, v.Bits)
		}
		b.Rows = append(b.Rows, n)
	}
	return more, err
}
