package record

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	fastutf8 "github.com/segmentio/asm/utf8"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// validate fills in the Values and Problems of a row whose record has been split
// into fields.
func (r *Reader) validate(row *Row) {
	row.Problems = row.Problems[:0]
	row.Repair = ""
	record := &row.Record
	if record.Status == split.Sound && record.Count > r.Most && r.overflow != Absent {
		r.absorbOverflow(row)
	}
	if problem := r.structuralProblem(row); problem.Kind != None {
		row.rejectWhole(problem)
		return
	}
	for column, field := range r.Source {
		if field == Absent && r.Schema.Columns[column].Computed() {
			row.Values[column] = cell.Value{}
			continue
		}
		at := split.Field{Start: record.End, End: record.End}
		if field != Absent && field < len(record.Fields) {
			at = record.Fields[field]
		}
		v, kind, fault := r.Value(row.Dialect, column, r.Data[at.Start:at.End], &r.arena)
		row.Values[column] = v
		if kind != None {
			row.Problems = append(row.Problems, Problem{Kind: kind, Column: column, At: at, fault: fault})
		}
	}
	if r.Checker != nil {
		r.evaluateRow(row)
	}
}

// structuralProblem returns what is wrong with a record as a whole: its quotes, its
// number of fields, or that it repeats the header. The Kind is None if nothing is.
func (r *Reader) structuralProblem(row *Row) Problem {
	record := &row.Record
	least, most := r.Least, r.Most
	if row.Dialect.Ranges != nil {
		least, most = r.Width, r.Width
		if r.Width == 0 {
			most = math.MaxInt
		}
	}
	atEnd := split.Field{Start: record.End, End: record.End}
	quote := split.Field{Start: record.Fault, End: record.Fault + 1}
	switch {
	case r.isUnknown(r.Data[row.Start:row.End]):
		return Problem{Kind: UnknownRecord, At: split.Field{Start: row.Start, End: row.End}}
	case record.Status == split.BadQuote:
		return Problem{Kind: BadQuote, At: quote}
	case record.Status != split.Sound:
		return Problem{Kind: BadQuote, At: quote, cause: unclosed}
	case record.Count < least, r.mustEnd && record.Count == least && r.isEmpty(record.Fields[least-1]):
		return Problem{Kind: TooFewFields, At: atEnd}
	case record.Count > most:
		if most < len(record.Fields) {
			atEnd.Start = record.Fields[most-1].End
		}
		return Problem{Kind: TooManyFields, At: atEnd}
	case r.Ragged && r.CutColumn(record.Count) != NoColumn && !r.repeatsHeader(row):
		return Problem{Kind: TooFewFields, At: atEnd, cause: endsInValue}
	case r.Trailing && record.Count == most && !r.isEmpty(record.Fields[most-1]):
		return Problem{Kind: TooManyFields, At: record.Fields[most-1]}
	case r.repeatsHeader(row):
		return Problem{Kind: RepeatedHeader, At: split.Field{Start: record.Fields[0].Start, End: record.End}}
	}
	return Problem{}
}

func (r *Reader) isEmpty(f split.Field) bool {
	return len(split.TrimSpaces(r.Data[f.Start:f.End])) == 0
}

// absorbOverflow merges a record's surplus fields into the OVERFLOW column. It does
// nothing if one of them is quoted: a writer that quotes fields would have quoted
// these delimiters too, had they been text.
func (r *Reader) absorbOverflow(row *Row) {
	record := &row.Record
	if len(record.Fields) < record.Count {
		row.Dialect.Split(record, r.Data, record.Fields[0].Start, record.End, split.Line(record.End))
	}
	last := r.overflow + record.Count - r.Most
	if slices.ContainsFunc(record.Fields[r.overflow:last+1], func(f split.Field) bool { return r.isQuoted(row.Dialect, f) }) {
		return
	}
	record.Fields[r.overflow].End = record.Fields[last].End
	record.Fields = slices.Delete(record.Fields, r.overflow+1, last+1)
	record.Count = r.Most
	row.Repair = "overflow: surplus delimiters were kept in the OVERFLOW column"
}

func (r *Reader) isQuoted(d *split.Dialect, f split.Field) bool {
	return d.OpeningQuote(r.Data, f.Start, f.End, d.Delimiter) >= 0
}

// Value reads one field as it stands in the file, for the given column. It
// borrows from raw, or from what it appends to *arena.
func (r *Reader) Value(d *split.Dialect, column int, raw []byte, arena *[]byte) (cell.Value, Kind, value.Fault) {
	c, parser := &r.Schema.Columns[column], &r.Parsers[column]
	text, quoted := d.Text(raw, arena)
	if quoted && d.Trim && c.Class != value.Text {
		text = split.TrimSpaces(text)
	}
	// Quotes keep an empty text from being NULL. So does a dump, which spells its NULLs out.
	keepsEmpty := c.Class == value.Text && (quoted || d.Dump != split.NoDump)
	empty := len(text) == 0 && !keepsEmpty
	null := d.IsNull(raw)
	switch {
	case empty && c.Default != nil && !null:
		return c.Default.Value, None, value.OK
	case empty || null || !quoted && r.IsNull(text) || isAmong(text, c.NullIf):
		if c.NotNull {
			return cell.Value{}, MissingValue, value.OK
		}
		return cell.Value{}, None, value.OK
	case r.isBadlyEncoded(d, raw, text):
		return cell.Value{}, BadEncoding, value.OK
	case c.Picture != nil && d.Ranges != nil && raw[len(raw)-1] == ' ': // its digits are out of place
		return cell.Value{}, BadValue, value.Malformed
	}
	switch v, fault := parser.Parse(text, arena); fault {
	case value.OK:
		return v, None, fault
	case value.TooLong:
		return v, TooLong, fault
	default:
		return v, BadValue, fault
	}
}

// isBadlyEncoded reports whether the text of a field is not valid. That can be so even
// in a Clean file: an escape can spell any byte, and a byte position can divide a character.
func (r *Reader) isBadlyEncoded(d *split.Dialect, raw, text []byte) bool {
	if d.Dump == split.Postgres && len(text) != len(raw) && !utf8.Valid(text) {
		return true
	}
	return (!r.Clean || d.Bytes) && !r.WellEncoded(text)
}

// IsNull reports whether text is one of the words for NULL.
func (l *Layout) IsNull(text []byte) bool { return isAmong(text, l.Schema.Nulls) }

func isAmong(text []byte, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return word == string(text) })
}

var replacement = []byte(string(utf8.RuneError))

// WellEncoded reports whether text was decoded without error. The decoders of UTF-16
// and UTF-32 mark an error with invalid UTF-8, and all others with U+FFFD.
func (l *Layout) WellEncoded(text []byte) bool {
	if l.Encoding != "" && !strings.HasPrefix(l.Encoding, "utf-") {
		return !bytes.Contains(text, replacement)
	}
	return fastutf8.Valid(text)
}

// check evaluates each CHECK whose columns have no problem yet. If a column's own
// CHECK fails, that column becomes NULL.
func (r *Reader) check(row *Row) {
	wrong := len(row.Problems)
	for i, check := range r.Schema.Checks {
		hasBadInput := slices.ContainsFunc(row.Problems[:wrong], func(p Problem) bool { return slices.Contains(r.Reads[i], p.Column) })
		lacksInput := wrong > 0 && slices.ContainsFunc(r.Reads[i], r.isComputed)
		if hasBadInput || lacksInput || r.Checker.Passes(i, row.Values) {
			continue
		}
		problem := Problem{Kind: CheckFailed, Column: check.Column, At: row.whole(), check: i}
		if check.Column != NoColumn {
			if field := r.Source[check.Column]; field != Absent && field < len(row.Record.Fields) {
				problem.At = row.Record.Fields[field]
			}
			if r.isComputed(check.Column) {
				problem.reason = describeValue(row.Values[check.Column]) + " fails CHECK (" + check.Expression + ")"
			}
		}
		row.Problems = append(row.Problems, problem)
	}
	for _, p := range row.Problems[wrong:] {
		if p.Column != NoColumn {
			row.Values[p.Column] = cell.Value{}
		}
	}
}

// IsClearlyData reports whether a row is good and holds a number, a date or another
// value that is not text. A title or a footer can pass for a row of text, but
// hardly for such a row, so the line must never be skipped as one.
func (l *Layout) IsClearlyData(row *Row) bool {
	for i, c := range l.Schema.Columns {
		if row.Good() && c.Class != value.Text && c.Default == nil && !c.Computed() && row.Values[i].Kind != cell.Null {
			return true
		}
	}
	return false
}
