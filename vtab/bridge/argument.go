package bridge

import (
	"iter"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Argument is the other side of a constraint. What its methods return expires with it.
type Argument struct {
	tls   *libc.TLS
	value uintptr
}

// Value returns the argument as it is.
func (a Argument) Value() Value { return valueOf(a.tls, at[sqlite3.TMem](a.value)) }

// Numeric returns the argument as a column of numbers sees it: text that spells
// a number is that number.
func (a Argument) Numeric() Value {
	v := a.Value()
	if v.Kind == cell.Text {
		a.withDuplicate(func(duplicate uintptr) {
			if sqlite3.Xsqlite3_value_numeric_type(a.tls, duplicate) != sqlite3.SQLITE_TEXT {
				v = convertedValue(a.tls, duplicate)
			}
		})
	}
	return v
}

// AppendText appends the argument as SQLite would spell it.
func (a Argument) AppendText(out []byte) []byte {
	if v := a.Value(); !v.IsNumber() {
		return append(out, v.Bytes()...)
	}
	a.withDuplicate(func(duplicate uintptr) {
		out = append(out, libc.GoString(sqlite3.Xsqlite3_value_text(a.tls, duplicate))...)
	})
	return out
}

// withDuplicate lends a copy of the argument, since converting a value changes it.
func (a Argument) withDuplicate(use func(uintptr)) {
	duplicate := sqlite3.Xsqlite3_value_dup(a.tls, a.value)
	if duplicate == 0 {
		panic("out of memory")
	}
	defer sqlite3.Xsqlite3_value_free(a.tls, duplicate)
	use(duplicate)
}

// List yields the values of an IN that was taken whole. Each expires with the next.
func (a Argument) List() iter.Seq[Argument] {
	return func(yield func(Argument) bool) {
		out := a.tls.Alloc(int(pointerSize))
		defer a.tls.Free(int(pointerSize))
		code := sqlite3.Xsqlite3_vtab_in_first(a.tls, a.value, out)
		for ; code == sqlite3.SQLITE_OK; code = sqlite3.Xsqlite3_vtab_in_next(a.tls, a.value, out) {
			if !yield(Argument{a.tls, *at[uintptr](out)}) {
				return
			}
		}
		if code != sqlite3.SQLITE_DONE {
			panic(libc.GoString(sqlite3.Xsqlite3_errstr(a.tls, code)))
		}
	}
}

// convertedValue reads an sqlite3_value of any form.
func convertedValue(tls *libc.TLS, value uintptr) Value {
	switch sqlite3.Xsqlite3_value_type(tls, value) {
	case sqlite3.SQLITE_INTEGER:
		return cell.OfInt(sqlite3.Xsqlite3_value_int64(tls, value))
	case sqlite3.SQLITE_FLOAT:
		return cell.OfReal(sqlite3.Xsqlite3_value_double(tls, value))
	case sqlite3.SQLITE_TEXT:
		text := sqlite3.Xsqlite3_value_text(tls, value)
		return cell.OfText(array[byte](text, sqlite3.Xsqlite3_value_bytes(tls, value)))
	case sqlite3.SQLITE_BLOB:
		blob := sqlite3.Xsqlite3_value_blob(tls, value)
		return cell.OfBytes(cell.Blob, array[byte](blob, sqlite3.Xsqlite3_value_bytes(tls, value)))
	}
	return Value{}
}
