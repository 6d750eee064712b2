package scan

import (
	"bytes"

	"github.com/flatsift/flatsift/vtab/internal/split"
)

// readLine takes the next line if it is a record with all its fields, in a file
// that an Index cannot split. Any other line goes to the plain reader. See
// "Changing the readers" in fast.go before changing which lines it takes.
func (w *worker) readLine() {
	f, b, r := &w.fast, w.batch, &w.reader
	start := b.end
	end, next := f.dialect.LineEnd(b.Data, start)
	line := b.Data[start:end]
	d := w.dialectOf(line)
	if d == nil || f.repairsLines || len(line) > r.Schema.MaxRecord || !r.BeginsRow(line) ||
		d.Escape != 0 && bytes.IndexByte(line, d.Escape) >= 0 || !r.Clean && !r.WellEncoded(line) {
		w.readPlain()
		return
	}
	d.Split(&f.record, b.Data, start, end, split.Reach{Limit: end, Keep: r.Most})
	if f.record.Status != split.Sound || f.record.Count != r.Most {
		w.readPlain()
		return
	}
	first := w.addFields(d, f.record.Fields)
	lines := 1
	if d.Newline != "" {
		lines = d.Lines(b.Data[start:next])
	}
	w.take(place{start: uint32(start), end: uint32(end), line: uint32(w.lines)}, first, next, lines)
}

// addFields gives each field two separators of its own, and returns the index of the first.
func (w *worker) addFields(d *split.Dialect, fields []split.Field) uint32 {
	data, separators := w.batch.Data, w.fast.index.Separators
	first := uint32(len(separators))
	for _, field := range fields {
		from, to := field.Start, field.End
		if d.Trim {
			from, to = split.Trim(data, from, to)
		}
		separators = append(separators, uint32(from-1), uint32(to))
	}
	w.fast.index.Separators = separators
	return first
}

// dialectOf returns the one alternative under which a line has more than one
// field, or nil if it is not that simple.
func (w *worker) dialectOf(line []byte) (only *split.Dialect) {
	layout := w.reader.Layout
	if len(layout.Dialects) == 1 {
		return layout.Dialects[0]
	}
	for _, d := range layout.Dialects {
		if bytes.IndexByte(line, d.Delimiter[0]) >= 0 {
			if only != nil || layout.Least == 1 || d.Terminators != nil {
				return nil
			}
			only = d
		}
	}
	return only
}
