package record

import (
	"bytes"
	"errors"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// ErrShort says that the Text ends before the record can be parsed. The caller
// should try again with more of the file.
var ErrShort = errors.New("the record runs past the text")

// Text is a part of a file. It begins at the start of a line and, unless Final,
// ends at the end of one.
type Text struct {
	Data     []byte
	Final    bool // the file's records end here
	Unclosed bool // a quote that is open at the end is known never to close properly
	Clean    bool // Data is known to be well encoded
	Origin   Origin
}

// Checker evaluates a table's CHECK constraints and computed columns.
type Checker interface {
	// Passes reports whether a row's values meet the check at the given place.
	Passes(check int, values []cell.Value) bool
	// Compute returns the result of the expression at the given place in
	// Layout.Computed. It expires with the next call.
	Compute(place int, values []cell.Value, origin Origin) (cell.Value, error)
	Close()
}

// Reader parses the records of a Text under a Layout. Both can be replaced
// between calls. The rows that it returns expire with its next call.
type Reader struct {
	*Layout
	Text
	Checker Checker // nil to pass over the checks, and leave computed columns NULL

	arena  []byte
	pool   []*Row
	used   int    // of pool
	rows   []*Row // the result
	spare  split.Record
	search repairSearch

	adviser *Reader // tries a repair before a message proposes it
}

// Next reads what starts at the given offset. That is one row or skipped line,
// unless a repair has split a line or looked at several lines together.
func (r *Reader) Next(start int) ([]*Row, error) {
	r.begin()
	row, err := r.read(start)
	if err != nil {
		return nil, err
	}
	r.rows = append(r.rows, row)
	if r.Schema.Repairs != 0 && row.Skip == NotSkipped {
		err = r.repair(row)
	}
	return r.rows, err
}

// ParseRecord parses and validates Data[start:end] as one record, without repair.
func (r *Reader) ParseRecord(start, end int) *Row {
	r.begin()
	var best *Row
	for _, d := range r.Dialects {
		row := r.newRow(d, start, end)
		r.parseRange(row, start, end)
		if best == nil || r.distance(row) < r.distance(best) {
			best = row
		}
	}
	return best
}

// begin frees the rows of the previous call for reuse.
func (r *Reader) begin() {
	r.arena = r.arena[:0]
	r.used = 0
	r.rows = r.rows[:0]
}

func (r *Reader) newRow(d *split.Dialect, start, end int) *Row {
	if r.used == len(r.pool) {
		r.pool = append(r.pool, &Row{})
	}
	row := r.pool[r.used]
	r.used++
	row.Start = start
	row.End = end
	row.Next = end
	row.Dialect = d
	row.Skip = NotSkipped
	row.Spans = false
	row.SharesLine = false
	row.Repair = ""
	row.Problems = row.Problems[:0]
	row.Values = slices.Grow(row.Values[:0], len(r.Source))[:len(r.Source)]
	return row
}

// read parses the record at start under each dialect, and returns the best row.
// If two dialects give different good rows, the row is ambiguous.
func (r *Reader) read(start int) (*Row, error) {
	end, next := r.Dialects[0].LineEnd(r.Data, start)
	if end-start > r.Schema.MaxRecord {
		return nil, TooLongError(r.Schema.MaxRecord)
	}
	var best *Row
	skip := r.Skips(r.Data[start:end])
	for _, d := range r.Dialects {
		row := r.newRow(d, start, end)
		row.Next = next
		row.Skip = skip
		if skip != NotSkipped {
			return row, nil
		}
		if r.isUnknown(r.Data[start:end]) {
			row.Record = split.Record{End: end, Fields: row.Record.Fields[:0]}
			row.rejectWhole(Problem{Kind: UnknownRecord, At: split.Field{Start: start, End: end}})
			return row, nil
		}
		if err := r.readAs(row); err != nil {
			return nil, err
		}
		switch {
		case best == nil || r.distance(row) < r.distance(best):
			best = row
		case row.Good() && !sameRow(row, best):
			best.End = end
			best.Next = next
			best.rejectWhole(Problem{Kind: Ambiguous, cause: twoDelimiters, At: split.Field{Start: start, End: end}})
			return best, nil
		}
	}
	return best, nil
}

// Skips says whether a line is passed over, and why.
func (l *Layout) Skips(line []byte) Skip {
	if comment := l.Schema.Comment; comment != "" && len(line) >= len(comment) && string(line[:len(comment)]) == comment {
		return Comment
	}
	for _, d := range l.Dialects {
		// In a dump of one column, an empty line is a row with an empty text.
		if !l.Schema.KeepBlank && d.Blank(line) && (d.Dump == split.NoDump || l.Most > 1) {
			return Blank
		}
	}
	if l.Dialects[0].EndsDump(line) {
		return Footer
	}
	if len(l.Schema.OtherRecords) > 0 && l.Schema.RecordTypeOf(line) == schema.OtherRecord {
		return Other
	}
	return NotSkipped
}

// BeginsRow reports whether a line is neither skipped nor of an unknown type.
func (l *Layout) BeginsRow(line []byte) bool {
	return l.Skips(line) == NotSkipped && !l.isUnknown(line)
}

func (l *Layout) isUnknown(line []byte) bool {
	return len(l.Schema.Records) > 0 && l.Schema.RecordTypeOf(line) == schema.UnknownRecord
}

// FooterStart returns the offset of the footer in data, which ends the file.
func (l *Layout) FooterStart(data []byte) int {
	d := l.Dialects[0]
	if l.Decorated {
		data = data[:d.DecorationStart(data)]
	}
	return d.FooterStart(data, l.Schema.SkipFooter, l.Schema.Comment)
}

// distance says how far a row is from being good, to choose among alternative
// delimiters. Less is better.
func (r *Reader) distance(row *Row) int {
	switch {
	case row.Good():
		return 0
	case row.WellFormed() || row.is(RepeatedHeader):
		return 1
	case row.Record.Count <= 1:
		return 1 << 30 // the delimiter is not there at all
	}
	return 2 + max(row.Record.Count-r.Most, r.Least-row.Record.Count, 0)
}

func sameRow(a, b *Row) bool {
	return a.End == b.End && slices.EqualFunc(a.Values, b.Values, func(x, y cell.Value) bool {
		return x.Kind == y.Kind && x.Bits == y.Bits && bytes.Equal(x.Bytes(), y.Bytes())
	})
}

// reach bounds the fields of a record that spans lines. Without that, a file whose
// every line closes one quote and opens another would take quadratic time.
func (r *Reader) reach(limit int) split.Reach {
	return split.Reach{Limit: limit, Fields: r.Most + MaxSurplus, Keep: 2*r.Most + MaxSurplus}
}

// parseRange parses Data[start:end] as one record, whatever line ends it holds.
func (r *Reader) parseRange(row *Row, start, end int) {
	row.Dialect.Split(&row.Record, r.Data, start, end, r.reach(end))
	r.validate(row)
}
