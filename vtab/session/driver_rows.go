package session

import (
	"database/sql/driver"
	"hash/maphash"
	"io"
	"reflect"
	"strings"
	"time"

	"github.com/flatsift/flatsift/vtab/internal/moment"
)

// driverRows is a driver.Rows.
type driverRows struct {
	stmt      *driverStmt
	watcher   *watcher
	statement *compiled // nil for an empty script
	rows      *Rows

	names, types []string
	row          []Value // nil at the end
	isUnread     bool    // Next has yet to hand over row
	texts        textCache
}

// start runs the statement as far as its first row, so that Query reports its
// errors, and a write happens even if nobody asks for rows.
func (r *driverRows) start(statement *compiled, values []Value) error {
	r.statement = statement
	rows, err := statement.Start(values)
	if err != nil {
		return err
	}
	r.rows = rows
	if err := r.step(); err != nil {
		return err
	}
	r.isUnread = true
	if rows.run == nil {
		r.describe(statement.written)
		return nil
	}
	// SQLite has not run the statement as written, so it would not have noticed a change of schema.
	current, err := r.stmt.conn.session.Prepare(statement.sql)
	if err != nil {
		return err
	}
	defer current.Close()
	r.describe(current)
	return nil
}

func (r *driverRows) describe(stmt *Stmt) {
	r.names = stmt.Columns()
	r.types = make([]string, len(r.names))
	for i := range r.types {
		r.types[i] = strings.ToUpper(stmt.ColumnType(i))
	}
}

func (r *driverRows) step() (err error) {
	r.row, err = r.rows.Next()
	return err
}

func (r *driverRows) Columns() []string { return r.names }

// ColumnTypeDatabaseTypeName returns the declared type, or "" for an expression.
func (r *driverRows) ColumnTypeDatabaseTypeName(column int) string { return r.types[column] }

// ColumnTypeScanType returns the type of the current value, or any if that is NULL.
// Before the first call of Next it is that of the first row.
func (r *driverRows) ColumnTypeScanType(column int) reflect.Type {
	if r.row == nil || r.row[column].Kind == Null {
		return reflect.TypeFor[any]()
	}
	return reflect.TypeOf(r.goValue(column))
}

func (r *driverRows) Next(out []driver.Value) error {
	if r.row != nil && !r.isUnread {
		if err := r.watcher.do(r.step); err != nil {
			return err
		}
	}
	r.isUnread = false
	if r.row == nil {
		return io.EOF
	}
	for column := range out {
		out[column] = r.goValue(column)
	}
	return nil
}

// goValue returns a value of the current row.
func (r *driverRows) goValue(column int) driver.Value {
	v := r.row[column]
	switch v.Kind {
	case Integer:
		return v.Int()
	case Real:
		return v.Real()
	case Blob:
		return append([]byte{}, v.Bytes()...)
	case Text:
		if t, ok := toTime(v, r.types[column]); ok {
			return t
		}
		return r.texts.get(v.Bytes())
	default:
		return nil
	}
}

// textCache holds recent short texts, so that those that recur, as names and dates
// do, are not allocated anew for each row.
type textCache struct {
	asked int
	seed  maphash.Seed
	slots []driver.Value // by hash; a small result does without
}

func (c *textCache) get(text []byte) driver.Value {
	const slots, longest, fewTexts = 4096, 32, 1000
	c.asked++
	if c.asked < fewTexts || len(text) > longest {
		return string(text)
	}
	if c.slots == nil {
		c.seed, c.slots = maphash.MakeSeed(), make([]driver.Value, slots)
	}
	slot := &c.slots[maphash.Bytes(c.seed, text)%slots]
	if held, ok := (*slot).(string); !ok || held != string(text) {
		*slot = string(text)
	}
	return *slot
}

// toTime reads ISO text in a column that is declared as a date, as other SQLite drivers do.
func toTime(text Value, declared string) (time.Time, bool) {
	if declared != "DATE" && declared != "DATETIME" && declared != "TIMESTAMP" {
		return time.Time{}, false
	}
	canonical, layout := string(moment.Canonical(text.Bytes(), nil)), timeLayout
	if len(canonical) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	t, err := time.Parse(layout, canonical)
	return t, err == nil
}

// Close reports the failure of a write whose rows were not all read: it is committed only at its end.
func (r *driverRows) Close() error {
	defer r.release()
	if r.row == nil || r.stmt.conn.session.InTransaction() || r.statement.written.ReadsOnly() {
		return nil
	}
	for r.row != nil { // the rows of RETURNING are all computed already
		if err := r.step(); err != nil {
			return err
		}
	}
	return nil
}

func (r *driverRows) release() {
	r.watcher.close()
	if r.rows != nil {
		r.rows.Close()
	}
	r.stmt.release(r.statement)
	r.statement, r.rows, r.row = nil, nil, nil
}
