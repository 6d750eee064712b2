package modernc

import (
	"iter"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// argument is a host.Argument. See https://sqlite.org/c3ref/value_blob.html.
type argument struct {
	tls   *libc.TLS
	value uintptr
}

// Value returns the argument as it is.
func (a *argument) Value() cell.Value { return valueOf(a.tls, a.value) }

// Numeric returns the argument as a column of numbers sees it: text that spells
// a number is that number.
func (a *argument) Numeric() cell.Value {
	v := a.Value()
	if v.Kind == cell.Text {
		a.withDuplicate(func(duplicate uintptr) {
			if sqlite3.Xsqlite3_value_numeric_type(a.tls, duplicate) != sqlite3.SQLITE_TEXT {
				v = valueOf(a.tls, duplicate)
			}
		})
	}
	return v
}

// AppendText appends the argument as SQLite would spell it.
func (a *argument) AppendText(out []byte) []byte {
	if v := a.Value(); !v.IsNumber() {
		return append(out, v.Bytes()...)
	}
	a.withDuplicate(func(duplicate uintptr) {
		out = append(out, libc.GoString(sqlite3.Xsqlite3_value_text(a.tls, duplicate))...)
	})
	return out
}

// withDuplicate lends a copy of the argument, since converting a value changes it.
func (a *argument) withDuplicate(use func(uintptr)) {
	duplicate := sqlite3.Xsqlite3_value_dup(a.tls, a.value)
	if duplicate == 0 {
		panic("out of memory")
	}
	defer sqlite3.Xsqlite3_value_free(a.tls, duplicate)
	use(duplicate)
}

// List yields the values of an IN that was taken whole. Each expires with the next.
func (a *argument) List() iter.Seq[host.Argument] {
	return func(yield func(host.Argument) bool) {
		out := a.tls.Alloc(int(pointerSize))
		defer a.tls.Free(int(pointerSize))
		item := &argument{tls: a.tls}
		code := sqlite3.Xsqlite3_vtab_in_first(a.tls, a.value, out)
		for ; code == sqlite3.SQLITE_OK; code = sqlite3.Xsqlite3_vtab_in_next(a.tls, a.value, out) {
			item.value = *at[uintptr](out)
			if !yield(item) {
				return
			}
		}
		if code != sqlite3.SQLITE_DONE {
			panic(libc.GoString(sqlite3.Xsqlite3_errstr(a.tls, code)))
		}
	}
}

// valueOf reads an sqlite3_value. Text and blobs are borrowed from it.
func valueOf(tls *libc.TLS, value uintptr) cell.Value {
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
	return cell.Value{}
}

// setResult makes v the result of a column or a function. See https://sqlite.org/c3ref/result_blob.html.
func setResult(tls *libc.TLS, context uintptr, v cell.Value) {
	length := uint64(len(v.Bytes()))
	switch v.Kind {
	case cell.Null:
		sqlite3.Xsqlite3_result_null(tls, context)
	case cell.Integer:
		sqlite3.Xsqlite3_result_int64(tls, context, v.Int())
	case cell.Real:
		sqlite3.Xsqlite3_result_double(tls, context, v.Real())
	case cell.Text:
		withCopy(tls, v.Bytes(), func(text uintptr) {
			sqlite3.Xsqlite3_result_text64(tls, context, text, length, transient, sqlite3.SQLITE_UTF8)
		})
	case cell.Blob:
		withCopy(tls, v.Bytes(), func(blob uintptr) { sqlite3.Xsqlite3_result_blob64(tls, context, blob, length, transient) })
	}
}
