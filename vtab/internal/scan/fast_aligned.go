package scan

import (
	"unicode/utf8"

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
	d, start, first := f.dialect, b.end, len(f.index.Separators)
	end, next, isASCII := d.ASCIILineEnd(b.Data, start)
	line := b.Data[start:end]
	width := len(line)
	if isASCII || d.Bytes {
		f.index.Separators = d.AppendRanges(f.index.Separators, b.Data, start, end)
	} else {
		d.Split(&f.record, b.Data, start, end, split.Line(end))
		w.addFields(d, f.record.Fields)
		width = f.record.Count
	}
	wrongWidth := r.Width != 0 && width != r.Width || r.Ragged && r.CutColumn(width) != record.NoColumn
	badText := !isASCII && (!r.Clean && !r.WellEncoded(line) || d.Bytes && dividesCharacter(line, d.Ranges))
	shifted := len(f.pictured) > 0 && w.hasShiftedPicture(start, end, isASCII || d.Bytes)
	if wrongWidth || badText || shifted || len(line) > r.Schema.MaxRecord || isBlank(line) || f.mayBeNoRow && !r.BeginsRow(line) {
		f.index.Separators = f.index.Separators[:first]
		w.readPlain()
		return
	}
	lines := 1
	if f.endsHoldLines {
		lines = d.Lines(b.Data[start:next])
	}
	w.take(place{start: uint32(start), end: uint32(end), line: uint32(w.lines)}, uint32(first), next, lines)
}

func isBlank(line []byte) bool {
	for _, c := range line {
		if c != ' ' && c != '\t' {
			return false
		}
	}
	return true
}

// hasShiftedPicture reports whether a field with a PICTURE ends in a space. Unless
// positions are bytes, the line must be the last that was split.
func (w *worker) hasShiftedPicture(start, end int, inBytes bool) bool {
	f := &w.fast
	for _, field := range f.pictured {
		fieldEnd := min(start+f.dialect.Ranges[field].To, end)
		if !inBytes {
			fieldEnd = f.record.Fields[field].End
		}
		if fieldEnd > start && w.batch.Data[fieldEnd-1] == ' ' {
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
