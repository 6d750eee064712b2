package parquet

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// MisfitError tells of a value that no Parquet type holds together with the
// others of its column.
type MisfitError struct {
	Column string
	Row    int64 // from 1
	value  string
	form   form
	cast   string // the SQL type that would hold them all
}

// Problem says what is wrong, without a remedy.
func (e *MisfitError) Problem() string {
	return fmt.Sprintf("a Parquet column has one type, and %s in row %d of %s does not fit its %s",
		e.value, e.Row, schema.Name(e.Column), e.form)
}

func (e *MisfitError) Error() string {
	return fmt.Sprintf("%s; select it as CAST(%s AS %s)", e.Problem(), schema.Name(e.Column), e.cast)
}

// WidenedError tells of a value that needs a wider type than the one in which the
// rows before it were written. See [Writer.Again].
type WidenedError struct{ MisfitError }

func misfit(c *column, v cell.Value, row int64) MisfitError {
	e := MisfitError{Column: c.name, Row: row, form: c.form, cast: "TEXT"}
	switch {
	case v.Kind == cell.Integer:
		e.value = strconv.FormatInt(v.Int(), 10)
	case v.Kind == cell.Real:
		e.value = strconv.FormatFloat(v.Real(), 'g', -1, 64)
	case v.Kind == cell.Text && utf8.Valid(v.Bytes()):
		e.value = fmt.Sprintf("%.60q", v.Bytes())
	default:
		e.value, e.cast = "binary data", "BLOB"
	}
	return e
}

// widen changes the column's type to one that holds a value which did not fit.
func (c *column) widen(v cell.Value, row int64) error {
	wider := c.form.widened(v)
	e := misfit(c, v, row)
	if wider == c.form {
		return &e
	}
	if c.hasValues && c.widened == nil {
		if wider.class == double {
			e.cast = "REAL"
		}
		c.widened = &WidenedError{e}
	}
	c.form = wider
	return nil
}

// widened returns a form that may hold v as well, or else f.
func (f form) widened(v cell.Value) form {
	switch f.class {
	case unknown:
		f.class = [...]class{cell.Integer: integer, cell.Real: double, cell.Text: text, cell.Blob: blob}[v.Kind]
	case integer:
		if v.Kind == cell.Real {
			f.class = double
		}
	case text:
		if v.Kind == cell.Blob {
			f.class = blob
		}
	case decimal:
		n, ok := readNumeral(v, nil)
		if ok && !f.fixed {
			f.scale = max(f.scale, len(n.fraction))
			f.precision = max(f.precision, len(n.whole)+f.scale)
		}
	case timeOfDay, timestamp:
		m, ok := readMoment(v.Bytes(), f.class)
		switch {
		case ok && f.zone == noTimeYet:
			f.zone = m.zone
		case ok && m.nanoseconds%1000 != 0:
			f.nanoseconds = true
		}
	case boolean, double, date, blob:
	}
	return f
}
