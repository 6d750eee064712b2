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
	maxPieces     = 64      // lines that are joined
	budgetPerByte = 512     // bytes parsed, for each byte of the record
	maxBudget     = 8 << 20 // bytes parsed in all
)

// repairSearch is the state of the search for one record's repair. Each kind of
// repair proposes readings, which are other ways to divide the record into fields.
// They are validated like any record, and the record is repaired only if exactly
// one is good.
type repairSearch struct {
	budget   int           // bytes that may still be parsed
	readings int           // distinct good readings so far, competing ones included
	kept     []*Row        // the rows of the first good reading
	fields   []split.Field // the reading that is being built
	pieces   split.Record  // the record as it was split
}

// undecided reports whether another reading could change the outcome.
func (s *repairSearch) undecided() bool { return s.readings < 2 && s.budget > 0 }

// repair replaces r.rows, which holds one row, with its repair if it has one.
func (r *Reader) repair(row *Row) error {
	repairs, search := r.Schema.Repairs, &r.search
	search.budget = budgetFor(row)
	search.readings = 0
	search.kept = search.kept[:0]
	if !row.is(TooManyFields) && !row.is(BadQuote) {
		if repairs&schema.RepairLines != 0 && row.Dialect.Ranges == nil && !row.Dialect.Spaced() && (row.WellFormed() || row.is(TooFewFields)) {
			return r.repairLines(row)
		}
		return nil
	}
	// Text after a trailing delimiter leaves no surplus field to work with.
	if r.Trailing && row.is(TooManyFields) && row.Record.Count == r.Most {
		return nil
	}
	for _, d := range r.Dialects {
		d.Split(&search.pieces, r.Data, row.Start, row.End, r.reach(row.End))
		search.fields = search.fields[:0]
		switch surplus := search.pieces.Count - r.Most; {
		case d.Ranges != nil:
		case search.pieces.Status != split.Sound && repairs&schema.RepairQuotes != 0 && !d.Spaced():
			r.proposeQuotes(d, row, row.Start)
		case search.pieces.Status != split.Sound || surplus <= 0 || repairs&schema.RepairDelimiters == 0:
		case surplus > MaxSurplus:
			search.budget = 0
		default:
			r.proposeDelimiters(d, row, search.pieces.Fields, false)
		}
		if repairs&schema.RepairRecords != 0 && !d.Spaced() {
			r.proposeRecords(d, row)
		}
	}
	r.applyRepair(row)
	return nil
}

func budgetFor(row *Row) int { return min(budgetPerByte*(row.End-row.Start+16), maxBudget) }

// quotesWouldMend reports whether repair = quotes would make a good row of a bad
// one. It asks a second Reader, so that the rows of this one stay as they are.
func (r *Reader) quotesWouldMend(row *Row) bool {
	if row.Dialect.Spaced() {
		return false
	}
	if r.adviser == nil {
		r.adviser = &Reader{}
	}
	other, search := r.adviser, &r.adviser.search
	other.Layout = r.Layout
	other.Text = r.Text
	other.Checker = r.Checker
	other.begin()
	search.budget = budgetFor(row)
	search.readings = 0
	search.kept = search.kept[:0]
	search.fields = search.fields[:0]
	other.proposeQuotes(row.Dialect, row, row.Start)
	return search.readings == 1 && search.budget > 0
}

// applyRepair ends the search. It replaces the row with its one good reading, or
// records that there were several, or too many to try.
func (r *Reader) applyRepair(row *Row) {
	switch search := &r.search; {
	case search.readings > 1:
		row.Problems[0].Kind, row.Problems[0].cause = Ambiguous, twoRepairs
	case search.budget <= 0:
		row.Problems[0].cause = tooManyRepairs
	case len(search.kept) > 0:
		r.rows = append(r.rows[:0], search.kept...)
	}
}

// propose validates and counts the reading whose fields the search has built.
func (r *Reader) propose(d *split.Dialect, of *Row, repair string) {
	row := r.rowLike(d, of)
	row.Record = split.Record{End: of.End, Count: len(r.search.fields), Fields: append(row.Record.Fields[:0], r.search.fields...)}
	r.validate(row)
	r.countReading(repair, row)
}

// rowLike returns a row that stands for the same lines as another.
func (r *Reader) rowLike(d *split.Dialect, of *Row) *Row {
	row := r.newRow(d, of.Start, of.End)
	row.Next = of.Next
	row.Spans = of.Spans
	return row
}

// countReading counts a reading if all its rows are good. The rows must be the last
// that were made. It keeps those of the first good reading, and frees any others.
func (r *Reader) countReading(repair string, rows ...*Row) {
	search := &r.search
	search.budget -= rows[0].End - rows[0].Start
	good, same := true, len(rows) == len(search.kept)
	for i, row := range rows {
		good = good && row.Good()
		same = same && sameRow(row, search.kept[i])
		row.Repair = repair
	}
	if good && !same {
		search.readings++
		if len(search.kept) == 0 {
			search.kept = append(search.kept, rows...)
			return
		}
	}
	r.used -= len(rows)
}

// fits reports whether each column that takes a field accepts the given bytes.
func (r *Reader) fits(d *split.Dialect, field int, at split.Field) bool {
	r.search.budget -= at.End - at.Start + 1
	for _, column := range r.columnsOf[field] {
		arena := len(r.arena)
		_, kind, _ := r.Value(d, column, r.Data[at.Start:at.End], &r.arena)
		r.arena = r.arena[:arena]
		if kind != None {
			return false
		}
	}
	return true
}

// isText reports whether only text columns take a field.
func (l *Layout) isText(field int) bool {
	for _, column := range l.columnsOf[field] {
		if l.Parsers[column].Class != value.Text {
			return false
		}
	}
	return true
}
