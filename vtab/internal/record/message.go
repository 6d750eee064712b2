package record

import (
	"bytes"
	"strconv"
	"unicode/utf8"
	"unsafe"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// AppendError appends a bad row's _error.
func (r *Reader) AppendError(out []byte, row *Row) []byte {
	for i, p := range row.Problems {
		if i > 0 {
			out = append(out, "; "...)
		}
		if p.Kind < BadValue {
			out = r.appendShape(out, row, p)
		} else {
			out = r.appendValue(out, row, p)
		}
	}
	return out
}

func (r *Reader) appendShape(out []byte, row *Row, p Problem) []byte {
	hint := r.Hint(row, p)
	switch {
	case p.Kind == RepeatedHeader:
		return append(out, "the header is repeated"...)
	case p.Kind == UnknownRecord:
		return append(out, "the line begins with neither record nor one of the other_records"...)
	case p.cause == endsInValue:
		out = append(out, "the line ends inside "...)
		out = append(out, r.Schema.Columns[r.CutColumn(row.Record.Count)].Name...)
		return append(out, ", so it may be cut or shifted (width = any accepts it)"...)
	case p.cause == twoDelimiters:
		return append(out, "ambiguous: two of the delimiters give different good rows"...)
	case row.Record.Status != split.Sound:
		out = appendQuoteProblem(out, row, p, hint)
	default:
		out = r.appendCount(out, row)
	}
	switch {
	case p.cause == twoRepairs:
		return append(out, "; the repair is ambiguous: more than one reading fits"...)
	case p.cause == tooManyRepairs:
		return append(out, "; there are too many readings for a repair to try"...)
	case p.Kind == TooFewFields && row.Dialect.Ranges == nil:
		return r.appendShortAdvice(out, row)
	case p.Kind == BadQuote && hint != HintMultiline && r.Schema.Repairs&schema.RepairQuotes == 0 && r.quotesWouldMend(row):
		return append(out, " (repair = quotes reads it as text)"...)
	}
	return out
}

func appendQuoteProblem(out []byte, row *Row, p Problem, hint Hint) []byte {
	out = appendInt(append(out, "field "...), row.Record.Count+1)
	switch {
	case row.Record.Status == split.BadQuote:
		return append(out, " has text after its closing quote"...)
	case hint == HintMultiline && p.cause == spanForbidden:
		return append(out, " opens a quote that does not close on its line, and multiline = no"...)
	case p.cause == spanHoldsRow:
		return append(out, " opens a quote that does not close before the next good row"...)
	case hint == HintMultiline:
		return append(out, " opens a quote that closes after lines that look like rows (multiline = yes reads them as one field)"...)
	}
	return append(out, " opens a quote that does not close"...)
}

func (r *Reader) appendCount(out []byte, row *Row) []byte {
	least, most, found, unit := r.Least, r.Most, row.Record.Count, " fields"
	switch {
	case row.Dialect.Ranges != nil:
		least, most, unit = r.Width, r.Width, " characters (width)"
		if row.Dialect.Bytes {
			unit = " bytes (width)"
		}
	case r.Trailing && row.Record.Count == most:
		return append(appendInt(append(out, "expected nothing after field "...), most-1), ", found one more"...)
	case r.mustEnd:
		most = least
		if last := row.Record.Fields[len(row.Record.Fields)-1]; r.isEmpty(last) {
			found-- // it only follows the trailing delimiter
		}
	case most == 1:
		unit = " field"
	}
	out = appendInt(append(out, "expected "...), least)
	if most > least {
		out = appendInt(append(out, " to "...), most)
	}
	return appendInt(append(append(out, unit...), ", found "...), found)
}

// appendShortAdvice says what else a record with too few fields may be.
func (r *Reader) appendShortAdvice(out []byte, row *Row) []byte {
	for _, other := range [...]string{",", ";", "\t", "|"} {
		if other != row.Dialect.Delimiter && len(r.Dialects) == 1 && bytes.Count(r.Data[row.Start:row.End], []byte(other)) == r.Most-1 {
			list := schema.Settings{"delimiter": {row.Dialect.Delimiter, other}}.SQL()[0]
			return append(append(append(out, "; it may have another separator ("...), list...), ')')
		}
	}
	if first := row.Record.Fields[0]; row.Record.Count == 1 || !r.fits(row.Dialect, 0, first) || r.isText(0) {
		out = append(out, "; it may be a fragment that continues the line before"...)
		if r.Schema.Repairs&schema.RepairLines == 0 {
			out = append(out, " (repair = lines)"...)
		}
	}
	return out
}

func (r *Reader) appendValue(out []byte, row *Row, p Problem) []byte {
	if p.Column == NoColumn {
		return append(append(append(out, "the row fails CHECK ("...), r.Schema.Checks[p.check].Expression...), ')')
	}
	c := &r.Schema.Columns[p.Column]
	out = append(append(out, c.Name...), ": "...)
	if c.Computed() {
		return append(out, p.reason...)
	}
	if p.Kind == MissingValue {
		return append(out, "no value, but the column is NOT NULL"...)
	}
	text, _ := row.Dialect.Text(r.Data[p.At.Start:p.At.End], &r.arena)
	out = appendExcerpt(out, text)
	switch {
	case p.Kind == CheckFailed:
		return append(append(append(out, " fails CHECK ("...), r.Schema.Checks[p.check].Expression...), ')')
	case p.Kind == BadEncoding && r.Hint(row, p) == HintEncoding:
		return append(out, " is not UTF-8 (set encoding, as in encoding = 'windows-1252')"...)
	case p.Kind == BadEncoding:
		return append(append(append(out, " has bytes that are not "...), r.Encoding...), " (set another encoding)"...)
	case p.Kind == TooLong:
		out = appendInt(append(out, " has "...), utf8.RuneCount(text))
		return append(append(out, " characters, too many for "...), c.TypeName...)
	}
	if c.Picture != nil && p.fault == value.Malformed {
		return append(append(out, " does not fit PICTURE "...), schema.String(c.Picture.Text)...)
	}
	return appendFault(out, c, r.Parsers[p.Column], p.fault, text)
}

// appendExcerpt appends the start of text in quotes, with anything unprintable escaped.
func appendExcerpt(out, text []byte) []byte {
	const most = 60
	cut := min(len(text), most)
	for cut < len(text) && cut > most-utf8.UTFMax && !utf8.RuneStart(text[cut]) {
		cut--
	}
	out = strconv.AppendQuote(out, unsafe.String(unsafe.SliceData(text), cut))
	if cut < len(text) {
		out = append(out, "..."...)
	}
	return out
}

func appendInt(out []byte, n int) []byte { return strconv.AppendInt(out, int64(n), 10) }

// AppendLineFields appends the _fields of a line that is not a row. It replaces the reader's Text.
func (r *Reader) AppendLineFields(out, line []byte) []byte {
	r.Text = Text{Data: line, Final: true}
	row := r.ParseRecord(0, len(line))
	row.Skip = Other
	return r.AppendFields(out, row)
}

// AppendFields appends a row's _fields.
func (r *Reader) AppendFields(out []byte, row *Row) []byte {
	record := &row.Record
	if !row.WellFormed() || row.Skip != NotSkipped {
		reach := split.Line(row.End)
		record, reach.Loose = &r.spare, true
		row.Dialect.Split(record, r.Data, row.Start, row.End, reach)
	}
	out = append(out, '[')
	for i, f := range record.Fields {
		if i > 0 {
			out = append(out, ',')
		}
		if row.Dialect.IsNull(r.Data[f.Start:f.End]) {
			out = append(out, "null"...)
			continue
		}
		text, _ := row.Dialect.Text(r.Data[f.Start:f.End], &r.arena)
		out = cell.AppendJSON(out, text)
	}
	return append(out, ']')
}
