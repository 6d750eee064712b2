package scan

import (
	"bytes"
	"unicode/utf8"

	"github.com/flatsift/flatsift/vtab/internal/record"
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
	complete := f.record.Count == r.Most
	if d.Ranges != nil {
		complete = w.isWholeLine(line, f.record.Count)
	}
	if f.record.Status != split.Sound || !complete {
		w.readPlain()
		return
	}
	if d.Ranges != nil && w.hasShiftedPicture() {
		w.readPlain()
		return
	}
	separators := f.index.Separators
	first := uint32(len(separators))
	for _, field := range f.record.Fields {
		from, to := field.Start, field.End
		if d.Trim {
			from, to = split.Trim(b.Data, from, to)
		}
		separators = append(separators, uint32(from-1), uint32(to))
	}
	f.index.Separators = separators
	lines := 1
	if d.Newline != "" {
		lines = d.Lines(b.Data[start:next])
	}
	w.take(place{start: uint32(start), end: uint32(end), line: uint32(w.lines)}, first, next, lines)
}

// isWholeLine reports whether a fixed-width line has a width that needs no closer look.
func (w *worker) isWholeLine(line []byte, width int) bool {
	r := &w.reader
	switch {
	case w.fast.dialect.Bytes && dividesCharacter(line, w.fast.dialect.Ranges):
		return false
	case r.Ragged && r.CutColumn(width) != record.NoColumn:
		return false
	}
	return r.Width == 0 || width == r.Width
}

// hasShiftedPicture reports whether a field with a PICTURE ends in a space, in the line that was just split.
func (w *worker) hasShiftedPicture() bool {
	for _, column := range w.fast.pictured {
		field := w.fast.record.Fields[column]
		if field.End > field.Start && w.batch.Data[field.End-1] == ' ' {
			return true
		}
	}
	return false
}

// dividesCharacter reports whether one of the ranges of bytes starts or ends within a character.
func dividesCharacter(line []byte, ranges []split.Range) bool {
	for _, span := range ranges {
		if span.From < len(line) && !utf8.RuneStart(line[span.From]) || span.To < len(line) && !utf8.RuneStart(line[span.To]) {
			return true
		}
	}
	return false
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
