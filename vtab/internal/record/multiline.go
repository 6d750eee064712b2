package record

import (
	"bytes"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// readAs parses a record whose first line is known. If a quoted field is still open
// at the end of that line, it reads later lines too, as far as multiline allows.
func (r *Reader) readAs(row *Row) error {
	d, record := row.Dialect, &row.Record
	d.Split(record, r.Data, row.Start, row.End, r.reach(row.End))
	if record.Status != split.Open {
		r.validate(row)
		return nil
	}
	problem := Problem{Kind: BadQuote, cause: spanForbidden, At: split.Field{Start: record.Fault, End: record.Fault + 1}}
	if r.Schema.Multiline != schema.No {
		limit := min(len(r.Data), row.Start+r.Schema.MaxRecord+1)
		span := &r.spare
		d.Split(span, r.Data, row.Start, row.End, r.reach(limit))
		fits := r.Least <= span.Count && span.Count <= r.Most
		switch {
		case span.Status == split.Open && len(r.Data)-row.Start <= r.Schema.MaxRecord && !r.Final && !r.Unclosed:
			return ErrShort
		case span.Status != split.Sound || span.End-row.Start > r.Schema.MaxRecord:
			problem.cause = unclosed
		case fits && r.SpansRows(d, row.Start, span.End):
			problem.cause = spanOfRows
		case !fits && r.holdsRow(d, row.Next, span.End):
			problem.cause = spanHoldsRow
		default:
			*record, *span = *span, *record
			row.End, row.Next = d.LineEnd(r.Data, record.End)
			row.Spans = true
			r.validate(row)
			return nil
		}
	}
	row.rejectWhole(problem)
	return nil
}

// SpansRows reports whether what looks like one record of several lines, from start
// to end, is really several rows between two stray quotes: its first line would be
// a whole record if its quote were text, and most of its later lines are good rows
// by themselves.
func (r *Reader) SpansRows(d *split.Dialect, start, end int) bool {
	if r.Schema.Multiline != schema.Auto {
		return false
	}
	firstEnd, second := d.LineEnd(r.Data, start)
	if !r.mayHoldRow(d, second, end) || !r.isWholeWithQuoteAsText(d, start, firstEnd) {
		return false
	}
	lines, good := r.countGoodLines(d, second, end)
	return 2*good > lines && (r.Typed || good >= 3)
}

// holdsRow reports whether one of the later lines of a span is a good row by itself.
func (r *Reader) holdsRow(d *split.Dialect, start, end int) bool {
	if r.Schema.Multiline != schema.Auto || !r.mayHoldRow(d, start, end) {
		return false
	}
	_, good := r.countGoodLines(d, start, end)
	return good > 0
}

// mayHoldRow is a quick test that there are enough delimiters for a row.
func (r *Reader) mayHoldRow(d *split.Dialect, start, end int) bool {
	return d.Terminators != nil || d.Spaced() || bytes.Count(r.Data[start:end], []byte(d.Delimiter)) >= r.Least-1
}

func (r *Reader) isWholeWithQuoteAsText(d *split.Dialect, start, end int) bool {
	var line split.Record
	d.Split(&line, r.Data, start, end, split.Reach{Limit: end, Loose: true})
	return r.Least <= line.Count && (line.Count <= r.Most || r.overflow != Absent)
}

// countGoodLines parses each line from start to end as a record by itself. It does
// not count blank lines and comments.
func (r *Reader) countGoodLines(d *split.Dialect, start, end int) (lines, good int) {
	used, arena := r.used, len(r.arena)
	row := r.newRow(d, start, end)
	for start < end {
		lineEnd, next := d.LineEnd(r.Data, start)
		if r.Skips(r.Data[start:lineEnd]) == NotSkipped {
			lines++
			r.parseRange(row, start, lineEnd)
			if row.Good() {
				good++
			}
		}
		start = next
		r.arena = r.arena[:arena]
	}
	r.used = used
	return lines, good
}
