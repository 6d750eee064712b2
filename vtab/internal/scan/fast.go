package scan

import (
	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// fastPath finds the records whose verdict is plain from their separators alone,
// and leaves all others to the plain reader. Their values are checked later, a
// column at a time.
type fastPath struct {
	// indexed is set if an Index can split the file. If not, each line is split by
	// itself, and each of its fields has two separators of its own.
	indexed    bool
	mendsLines bool
	dialect    *split.Dialect
	index      split.Index
	run        int
	record     split.Record
	refs       []value.Ref // the records with all their fields, still to be checked
	skipped    [256]bool   // the bytes that a blank or comment line can begin with

	column  value.Column
	scratch []byte
	values  []cell.Value // of one row, for its checks
}

func (f *fastPath) reset(layout *record.Layout) {
	d := layout.Dialects[0]
	f.refs, f.mendsLines = f.refs[:0], layout.Schema.Repairs&schema.RepairLines != 0
	f.indexed = len(layout.Dialects) == 1 && len(d.Delimiter) == 1 && d.Delimiter != "\x00" && d.Newline == "" && d.Terminators == nil
	if f.index.Separators = f.index.Separators[:0]; !f.indexed {
		f.dialect = d
		return
	}
	f.index.Reset(d.Delimiter[0], d.Quote, d.Escape)
	if f.dialect != d {
		f.dialect, f.run, f.skipped = d, longestRun, [256]bool{}
		for _, c := range []byte(" \t\r\n" + d.Delimiter + layout.Schema.Comment[:min(len(layout.Schema.Comment), 1)]) {
			f.skipped[c] = true
		}
	}
}

// separators returns the separators in which refs find the given field.
func (f *fastPath) separators(field int) []uint32 {
	if !f.indexed {
		field *= 2
	}
	return f.index.Separators[field:]
}

// take adds a record that ends before next and has so many lines.
func (w *worker) take(found place, separator uint32, next, lines int) {
	b := w.batch
	if found.state == 0 {
		w.fast.refs = append(w.fast.refs, value.Ref{Separator: separator, Row: uint32(len(b.places))})
	}
	b.places = append(b.places, found)
	b.end, w.lines = next, w.lines+lines
	b.Tally.RowLines += int64(lines)
}
