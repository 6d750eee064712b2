package scan

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// evaluateRows computes the columns and tries the CHECK constraints of the rows that
// may need it: a good one could fail, and a bad one could lose more of its values.
func (w *worker) evaluateRows() {
	f, b, r := &w.fast, w.batch, &w.reader
	f.values = slices.Grow(f.values[:0], len(r.Source))[:len(r.Source)]
	for _, ref := range f.refs {
		s := b.places[ref.Row].state
		switch {
		case s&isWritten != 0:
		case s&isBad == 0:
			if !w.evaluate(ref.Row) {
				w.reparse(ref.Row)
			}
		case w.request.builds(s) && len(r.Reads) > 0:
			w.reparse(ref.Row)
		}
	}
	f.scratch = f.scratch[:0]
}

// evaluate reports whether a row stays good under its expressions. If so, it stores
// the computed columns that are wanted. All are computed, as any can make the row bad.
func (w *worker) evaluate(row uint32) bool {
	f, b, r := &w.fast, w.batch, &w.reader
	for _, column := range r.Evaluated {
		f.values[column] = b.Get(schema.Hidden+column, row)
	}
	if len(r.Computed) > 0 {
		at := b.places[row]
		w.locate(int(at.start), int(at.line))
		f.scratch = f.scratch[:0]
		if r.Compute(f.values, int(at.start), &f.scratch).Kind != record.None {
			return false
		}
	}
	for check := range r.Reads {
		if !r.Checker.Passes(check, f.values) {
			return false
		}
	}
	for i := range r.Computed {
		column := r.Computed[i].Column
		if len(b.Columns[schema.Hidden+column].Kinds) > 0 {
			b.Set(schema.Hidden+column, row, f.values[column])
		}
	}
	return true
}
