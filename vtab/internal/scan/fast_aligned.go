package scan

import (
	"bytes"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// readSpaced takes the next line if runs of spaces divide it into all its fields,
// and it has no quote. Any other line goes to readLine.
func (w *worker) readSpaced() {
	f, b, r := &w.fast, w.batch, &w.reader
	start, first := b.end, len(f.index.Separators)
	end, ok := f.index.AppendWords(f.dialect, b.Data, start, r.Schema.MaxRecord)
	if !ok || len(f.index.Separators)-first != 2*r.Most || f.mayBeNoRow && !r.BeginsRow(b.Data[start:end]) {
		f.index.Separators = f.index.Separators[:first]
		w.readLine()
		return
	}
	next := end
	if end < len(b.Data) {
		next = int(after(b.Data, uint32(end), 0, 0).start)
	}
	w.take(place{start: uint32(start), end: uint32(end), line: uint32(w.lines)}, uint32(first), next, 1)
}

// readFixed takes the next line of a fixed-width file, if its width is right and its
// fields are in their places. Any other line goes to the plain reader.
func (w *worker) readFixed() {
	f, b, r := &w.fast, w.batch, &w.reader
	d, start := f.dialect, b.end
	end, next := d.LineEnd(b.Data, start)
	line := b.Data[start:end]
	fields, width := f.record.Fields[:0], len(line)
	isASCII := ascii.Valid(line)
	if isASCII || d.Bytes {
		for _, span := range d.Ranges {
			fields = append(fields, split.Field{Start: start + min(span.From, width), End: start + min(span.To, width)})
		}
		f.record.Fields = fields
	} else {
		d.Split(&f.record, b.Data, start, end, split.Line(end))
		fields, width = f.record.Fields, f.record.Count
	}
	wrongWidth := r.Width != 0 && width != r.Width || r.Ragged && r.CutColumn(width) != record.NoColumn
	badText := !isASCII && (!r.Clean && !r.WellEncoded(line) || d.Bytes && dividesCharacter(line, d.Ranges))
	if wrongWidth || badText || len(line) > r.Schema.MaxRecord || !r.BeginsRow(line) || w.hasShiftedPicture(fields) {
		w.readPlain()
		return
	}
	lines := 1
	if d.Newline != "" && d.Numbering() != d {
		lines = d.Lines(b.Data[start:next])
	}
	w.take(place{start: uint32(start), end: uint32(end), line: uint32(w.lines)}, w.addFields(d, fields), next, lines)
}

// hasShiftedPicture reports whether a field with a PICTURE ends in a space.
func (w *worker) hasShiftedPicture(fields []split.Field) bool {
	for _, column := range w.fast.pictured {
		field := fields[column]
		if bytes.HasSuffix(w.batch.Data[field.Start:field.End], []byte(" ")) {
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
