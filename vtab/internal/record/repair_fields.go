package record

import (
	"bytes"
	"unicode/utf8"

	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// proposeDelimiters proposes each way to make the remaining fields of a record
// from the remaining pieces: by putting delimiters back into text, and by
// dropping empty pieces. The flag competing is set once the reading has rejoined
// a value that is not text, such as 1,250. Such a reading is never chosen, but it
// makes any other good reading ambiguous.
func (r *Reader) proposeDelimiters(d *split.Dialect, row *Row, pieces []split.Field, competing bool) {
	search := &r.search
	field := len(search.fields)
	surplus := len(pieces) - (r.Most - field)
	switch {
	case !search.undecided():
		return
	case len(pieces) == 0 && competing:
		search.readings++
		return
	case len(pieces) == 0:
		r.propose(d, row, "delimiters: surplus delimiters were put back into text, or surplus empty fields dropped")
		return
	}
	// Of a run of empty pieces, which are all alike, only the first ones are dropped.
	empty := r.isEmpty(pieces[0])
	if surplus > 0 && empty && (field == 0 || !r.isEmpty(search.fields[field-1])) {
		r.proposeDelimiters(d, row, pieces[1:], competing)
	}
	for last := 0; last <= surplus && field < r.Most; last++ {
		if last > 0 && (r.isQuoted(d, pieces[0]) || r.isQuoted(d, pieces[last])) {
			break
		}
		joined := split.Field{Start: pieces[0].Start, End: pieces[last].End}
		rejoinsValue := last > 0 && !r.isText(field)
		if rejoinsValue && (empty || r.isEmpty(pieces[last])) || !r.fits(d, field, joined) && (!rejoinsValue || !r.isCutNumber(field, joined)) {
			continue
		}
		search.fields = append(search.fields, joined)
		r.proposeDelimiters(d, row, pieces[last+1:], competing || rejoinsValue)
		search.fields = search.fields[:field]
	}
}

// isCutNumber reports whether the bytes are a number under either decimal mark.
func (r *Reader) isCutNumber(field int, at split.Field) bool {
	for _, column := range r.columnsOf[field] {
		for _, mark := range [...]value.Mark{value.Point, value.Comma} {
			parser := r.Parsers[column]
			parser.Mark = mark
			if _, fault := parser.Parse(split.TrimSpaces(r.Data[at.Start:at.End]), &r.arena); fault == value.OK && parser.Class.IsNumber() {
				return true
			}
		}
	}
	return false
}

// proposeQuotes proposes each way to read the rest of a line, from the field at
// start. A field whose quotes are not well formed may close at any later quote that
// can end a field, or be plain text.
func (r *Reader) proposeQuotes(d *split.Dialect, row *Row, start int) {
	search := &r.search
	field := len(search.fields)
	separator := d.Terminator(field)
	endAt := func(end int) {
		if f := (split.Field{Start: start, End: end}); search.undecided() && field < r.Most && r.fits(d, field, f) {
			search.fields = append(search.fields, f)
			if end == row.End {
				r.propose(d, row, "quotes: stray quotes were read as text")
			} else {
				r.proposeQuotes(d, row, end+len(separator))
			}
			search.fields = search.fields[:field]
		}
	}
	plainEnd := d.FieldEnd(r.Data, start, row.End, separator)
	if opener := d.OpeningQuote(r.Data, start, row.End, separator); opener >= 0 {
		search.budget -= row.End - opener
		if closer := d.ClosingQuote(r.Data, opener+1, row.End); closer >= 0 {
			if end, ok := d.AfterClosingQuote(r.Data, closer, row.End, separator); ok {
				endAt(end)
				return
			}
		}
		for at := opener; search.undecided(); {
			i := bytes.IndexByte(r.Data[at+1:row.End], d.Quote)
			if i < 0 {
				break
			}
			at += 1 + i
			if end, ok := d.AfterClosingQuote(r.Data, at, row.End, separator); ok && end != plainEnd {
				endAt(end)
			}
		}
	}
	endAt(plainEnd)
}

// proposeRecords proposes each place at which a line could be cut into two records.
func (r *Reader) proposeRecords(d *split.Dialect, row *Row) {
	switch pieces := &r.search.pieces; {
	case d.Ranges != nil:
		if pieces.Count == 2*r.Width {
			cut := row.Start
			for range r.Width {
				_, size := utf8.DecodeRune(r.Data[cut:row.End])
				cut += size
			}
			r.proposeCut(d, row, cut)
		}
	case pieces.Status == split.BadQuote:
		r.proposeCut(d, row, pieces.Fault+1)
	case pieces.Status == split.Sound && 2*r.Least-1 <= pieces.Count && pieces.Count < 2*r.Most:
		for _, f := range pieces.Fields[r.Least-1 : min(r.Most, len(pieces.Fields))] {
			for cut := f.Start; cut <= f.End && r.search.undecided(); cut++ {
				if cut < row.End && utf8.RuneStart(r.Data[cut]) {
					r.proposeCut(d, row, cut)
				}
			}
		}
	}
}

func (r *Reader) proposeCut(d *split.Dialect, of *Row, cut int) {
	if d.Blank(r.Data[of.Start:cut]) || d.Blank(r.Data[cut:of.End]) {
		return
	}
	first, second := r.rowLike(d, of), r.rowLike(d, of)
	second.SharesLine = true
	r.parseRange(first, of.Start, cut)
	r.parseRange(second, cut, of.End)
	r.countReading("records: the line held two records", first, second)
}
