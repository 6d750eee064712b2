package record

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// tooLongError holds the max_record that a record is past.
type tooLongError int

func (limit tooLongError) Error() string {
	return "the record is longer than max_record = " + humanize.IBytes(uint64(limit))
}

// TooLongError returns the error for a record that is past max_record.
func TooLongError(limit int) error { return tooLongError(limit) }

const recordLengthAdvice = "if the records have no line ends, set record_length"

// AdviseOnLength adds the likely cause to the error for a fixed-width line that is too long.
func AdviseOnLength(err error, s *schema.Schema) error {
	var tooLong tooLongError
	if errors.As(err, &tooLong) && s.Fixed() && s.RecordLength == 0 {
		return fmt.Errorf("%w; %s", err, recordLengthAdvice)
	}
	return err
}

// CheckOnlyLine fails if the one line of a fixed-width file has room for several
// records, of which only the first would be read.
func (l *Layout) CheckOnlyLine(line []byte) error {
	s := l.Schema
	if !s.Fixed() || s.RecordLength > 0 || s.Width > 0 || s.Width == schema.AnyWidth || l.Header != nil {
		return nil
	}
	reach := 0
	for i := range s.Columns {
		reach = max(reach, s.Columns[i].To)
	}
	if l.Dialects[0].Width(split.TrimSpaces(line)) < 2*reach && l.Dialects[0].Width(line) != 2*reach {
		return nil
	}
	width := l.Dialects[0].Width(line)
	return fmt.Errorf("the file is one line of %d characters, and the columns take %d: %s (or width = %[1]d, if it is one record)",
		width, reach, recordLengthAdvice)
}

// LooksCut reports whether Data[start:end] could be the beginning of a row: it is not
// whole, and its fields fit their columns. One field of text is no evidence, since
// any footer fits that.
func (r *Reader) LooksCut(start, end int) bool {
	row := r.ParseRecord(start, end)
	if row.Good() || row.is(TooManyFields) || row.is(UnknownRecord) {
		return false
	}
	d, record := row.Dialect, &r.spare
	reach := split.Line(end)
	reach.Loose = true
	d.Split(record, r.Data, start, end, reach)
	typed := false
	for field, at := range record.Fields[:min(len(record.Fields), r.Most)] {
		fits := r.fits(d, field, at)
		if !fits && at.End < end { // only the field that was cut may be wrong
			return false
		}
		typed = typed || fits && !r.isEmpty(at) && !r.isText(field)
	}
	return typed || d.Ranges == nil && 1 < record.Count && record.Count < r.Least
}

// CutColumn returns the column of numbers or dates inside which a fixed-width line of
// the given width ends, or NoColumn.
func (l *Layout) CutColumn(width int) int {
	for i := range l.Schema.Columns {
		c := &l.Schema.Columns[i]
		if c.From <= width && width < c.To && c.Class != value.Text && c.Class != value.Boolean {
			return i
		}
	}
	return NoColumn
}
