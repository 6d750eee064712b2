package scan

import (
	"bytes"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// checkColumns validates the records that the fast path took, a column at a time.
// Every column is checked, but only those that are wanted are built.
func (w *worker) checkColumns() {
	f, b, r := &w.fast, w.batch, &w.reader
	if len(f.refs) == 0 {
		return
	}
	clean := r.Clean
	r.Clean = true // the fast path takes no other record
	c := &f.column
	c.Data = b.Data[:len(b.Data)+slack]
	f.escapesBytes = f.dialect.EscapesBytes(b.Data[b.start:b.end])
	c.Block = &b.Block
	c.Quote = f.dialect.Quote
	c.Trim = f.dialect.Trim
	for column := range r.Source {
		w.checkColumn(column)
	}
	w.findMalformed()
	if r.Checker != nil {
		w.evaluateRows()
	}
	r.Clean = clean
}

func (w *worker) checkColumn(column int) {
	f, b, r := &w.fast, w.batch, &w.reader
	c, declared, field := &f.column, &r.Schema.Columns[column], r.Source[column]
	if declared.Computed() {
		return
	}
	c.Out = &b.Columns[schema.Hidden+column]
	if len(c.Out.Kinds) == 0 {
		c.Out = nil
		if declared.Class == value.Text && declared.Size == 0 && declared.Syntax == value.AnyText && !declared.NotNull && !f.escapesBytes {
			return
		}
	}
	deferred := f.refs
	if field != record.Absent {
		c.Separators = f.separators(field)
		c.EmptyIsNull = declared.Default == nil && !declared.NotNull && f.dialect.Dump == split.NoDump
		c.Nulls = r.ValueLikeNulls[column]
		deferred = w.parseColumn(column, field)
	}
	for _, ref := range deferred {
		var raw []byte
		if field != record.Absent {
			raw = w.field(ref, field)
		}
		v, problem, _ := r.Value(f.dialect, column, raw, &f.scratch)
		f.scratch = f.scratch[:0]
		if problem != record.None {
			b.places[ref.Row].state |= isBad
		} else if c.Out != nil {
			b.Set(schema.Hidden+column, ref.Row, v)
		}
	}
}

// parseColumn parses the common spellings in a column, and returns the records that are left.
func (w *worker) parseColumn(column, field int) []value.Ref {
	f, parser := &w.fast, &w.reader.Parsers[column]
	c := &f.column
	c.Refs = f.refs
	if f.dialect.Dump == split.NoDump || parser.Class != value.Text {
		parser.ParseColumn(c)
		return c.Deferred
	}
	// Only in text could ParseColumn take an escape for part of the value.
	f.unescaped = f.unescaped[:0]
	f.escaped = f.escaped[:0]
	for _, ref := range f.refs {
		if bytes.IndexByte(w.field(ref, field), '\\') < 0 {
			f.unescaped = append(f.unescaped, ref)
		} else {
			f.escaped = append(f.escaped, ref)
		}
	}
	if len(f.unescaped) > 0 {
		c.Refs = f.unescaped
		parser.ParseColumn(c)
		f.escaped = append(f.escaped, c.Deferred...)
	}
	return f.escaped
}

func (w *worker) field(ref value.Ref, field int) []byte {
	separators := w.fast.separators(field)[ref.Separator:]
	return w.batch.Data[separators[0]+1 : separators[1]]
}

// beforeName holds the first byte of each character that is trimmed from a header's
// names: the spaces of Unicode, and the byte-order mark.
const beforeName = " \t\n\v\f\r\xc2\xe1\xe2\xe3\xef"

// findMalformed finds the records that have the right number of fields, but may
// repeat the header or have text after their trailing delimiter.
func (w *worker) findMalformed() {
	f, r := &w.fast, &w.reader
	for i := 0; r.Trailing && i < len(f.refs); i++ {
		if len(w.field(f.refs[i], r.Most-1)) > 0 {
			w.reparse(f.refs[i].Row)
		}
	}
	// One name is enough to rule a record out, and the longest is the least likely as a value.
	field := -1
	for i, name := range r.Header {
		if field < 0 || len(name) > len(r.Header[field]) {
			field = i
		}
	}
	if field < 0 {
		return
	}
	name, quote := r.Header[field], f.dialect.Quote
	var begins [256]bool
	begins[f.dialect.Escape] = true
	begins['='] = true
	for _, c := range []byte(beforeName) {
		begins[c] = true
	}
	for c := range begins {
		begins[c] = begins[c] || name == "" || byte(c) == name[0]
	}
	data, separators := f.column.Data, f.separators(field)
	for _, ref := range f.refs {
		start := separators[ref.Separator] + 1
		if data[start] == quote && quote != 0 {
			start++
		}
		if begins[data[start]] && r.RepeatsName(f.dialect, field, w.field(ref, field), &f.scratch) {
			w.reparse(ref.Row)
		}
	}
	f.scratch = f.scratch[:0]
}
