package record

import (
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// MaxSurplus is the most fields too many that a repair takes on, or that a record
// of several lines may have.
const MaxSurplus = 64

// The bounds on the work of a repair, for each row.
const (
	maxPieces   = 64      // lines that are joined
	effortScale = 512     // bytes judged, for each byte of the record
	maxEffort   = 8 << 20 // bytes judged in all
)

// trial weighs the readings that the repairs propose for one record. Each is
// judged by the ordinary checks, and the record is mended only if exactly one
// reading is good.
type trial struct {
	effort   int // bytes that may still be judged
	readings int // good ones that differ, rivals included
	kept     []*Row
	fields   []split.Field // the reading that is being built
	pieces   split.Record  // the record as it was split
}

// open reports whether another reading could change the outcome.
func (t *trial) open() bool { return t.readings < 2 && t.effort > 0 }

// mend replaces r.rows, which holds one row, with its repair if it has one.
func (r *Reader) mend(row *Row) error {
	repairs, t := r.Schema.Repairs, &r.trial
	t.effort, t.readings, t.kept = effortFor(row), 0, t.kept[:0]
	if !row.is(TooManyFields) && !row.is(BadQuote) {
		if repairs&schema.RepairLines != 0 && row.Dialect.Ranges == nil && (row.WellFormed() || row.is(TooFewFields)) {
			return r.mendLines(row)
		}
		return nil
	}
	// Text after a trailing delimiter leaves no surplus field to work with.
	if r.Trailing && row.is(TooManyFields) && row.Record.Count == r.Most {
		return nil
	}
	for _, d := range r.Dialects {
		d.Split(&t.pieces, r.Data, row.Start, row.End, r.reach(row.End))
		t.fields = t.fields[:0]
		switch surplus := t.pieces.Count - r.Most; {
		case d.Ranges != nil:
		case t.pieces.Status != split.Sound && repairs&schema.RepairQuotes != 0:
			r.proposeQuotes(d, row, row.Start)
		case t.pieces.Status != split.Sound || surplus <= 0 || repairs&schema.RepairDelimiters == 0:
		case surplus > MaxSurplus:
			t.effort = 0
		default:
			r.proposeDelimiters(d, row, t.pieces.Fields, false)
		}
		if repairs&schema.RepairRecords != 0 {
			r.proposeRecords(d, row)
		}
	}
	r.conclude(row)
	return nil
}

func effortFor(row *Row) int { return min(effortScale*(row.End-row.Start+16), maxEffort) }

// quotesWouldMend reports whether repair = quotes would make a good row of a bad
// one. It asks a second Reader, so that the rows of this one stay as they are.
func (r *Reader) quotesWouldMend(row *Row) bool {
	if r.adviser == nil {
		r.adviser = &Reader{}
	}
	other, t := r.adviser, &r.adviser.trial
	other.Layout, other.Text, other.Checker = r.Layout, r.Text, r.Checker
	other.begin()
	t.effort, t.readings, t.kept, t.fields = effortFor(row), 0, t.kept[:0], t.fields[:0]
	other.proposeQuotes(row.Dialect, row, row.Start)
	return t.readings == 1 && t.effort > 0
}

// conclude acts on the trial of a row.
func (r *Reader) conclude(row *Row) {
	switch t := &r.trial; {
	case t.readings > 1:
		row.Problems[0].Kind, row.Problems[0].cause = Ambiguous, twoRepairs
	case t.effort <= 0:
		row.Problems[0].cause = tooManyRepairs
	case len(t.kept) > 0:
		r.rows = append(r.rows[:0], t.kept...)
	}
}

// propose judges a reading that makes one record of the fields in the trial.
func (r *Reader) propose(d *split.Dialect, of *Row, repair string) {
	row := r.rowLike(d, of)
	row.Record = split.Record{End: of.End, Count: len(r.trial.fields), Fields: append(row.Record.Fields[:0], r.trial.fields...)}
	r.judge(row)
	r.weigh(repair, row)
}

// rowLike returns a row that stands for the same lines as another.
func (r *Reader) rowLike(d *split.Dialect, of *Row) *Row {
	row := r.newRow(d, of.Start, of.End)
	row.Next, row.Spans = of.Next, of.Spans
	return row
}

// weigh counts a reading, whose rows are the last that were made, if all of them
// are good. It keeps the first such reading, and frees the rows of any other.
func (r *Reader) weigh(repair string, rows ...*Row) {
	t := &r.trial
	t.effort -= rows[0].End - rows[0].Start
	good, same := true, len(rows) == len(t.kept)
	for i, row := range rows {
		good = good && row.Good()
		same = same && sameRow(row, t.kept[i])
		row.Repair = repair
	}
	if good && !same {
		if t.readings++; len(t.kept) == 0 {
			t.kept = append(t.kept, rows...)
			return
		}
	}
	r.used -= len(rows)
}

// fits reports whether each column that takes a field accepts the given bytes.
func (r *Reader) fits(d *split.Dialect, field int, at split.Field) bool {
	r.trial.effort -= at.End - at.Start + 1
	for _, column := range r.takers[field] {
		arena := len(r.arena)
		_, kind, _ := r.Value(d, column, r.Data[at.Start:at.End], &r.arena)
		if r.arena = r.arena[:arena]; kind != None {
			return false
		}
	}
	return true
}

// isText reports whether only text columns take a field.
func (l *Layout) isText(field int) bool {
	for _, column := range l.takers[field] {
		if l.Parsers[column].Class != value.Text {
			return false
		}
	}
	return true
}
