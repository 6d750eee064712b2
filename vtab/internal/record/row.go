package record

import (
	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// Skip says why a line is not a row.
type Skip uint8

// The kinds of line that are not rows.
const (
	NotSkipped Skip = iota
	Blank
	Comment
	Other // one of the other_records
	Footer
)

// String returns the kind as flatfile_skipped shows it.
func (s Skip) String() string {
	return [...]string{"", "blank", "comment", "other", "footer"}[s]
}

// Row is a parsed record with its values or its problems, or else a skipped line.
type Row struct {
	Start, End, Next int // its bytes, and where the line after it starts
	Skip             Skip
	Spans            bool // it has more than one line
	SharesLine       bool // it is the second record of its line

	Dialect  *split.Dialect
	Record   split.Record
	Values   []cell.Value // by column
	Problems []Problem    // none in a good row
	Repair   string
}

// Good reports whether the row has no problem and is not a skipped line.
func (row *Row) Good() bool { return row.Skip == NotSkipped && len(row.Problems) == 0 }

// WellFormed reports whether the record could be divided among the columns, though
// some of its values may be bad.
func (row *Row) WellFormed() bool { return len(row.Problems) == 0 || row.Problems[0].Kind >= BadValue }

func (row *Row) is(kind Kind) bool { return len(row.Problems) > 0 && row.Problems[0].Kind == kind }

// whole returns the bytes of all the fields of a row that is well formed.
func (row *Row) whole() split.Field {
	return split.Field{Start: row.Record.Fields[0].Start, End: row.Record.End}
}

// rejectWhole gives the row one problem, with the record as a whole, and makes all
// its values NULL.
func (row *Row) rejectWhole(p Problem) {
	p.Column = NoColumn
	row.Problems = append(row.Problems[:0], p)
	row.Repair = ""
	clear(row.Values)
}

// Kind is the kind of a problem.
type Kind uint8

// The kinds before BadValue concern a whole record, and the others its values.
const (
	None Kind = iota
	TooManyFields
	TooFewFields
	BadQuote
	RepeatedHeader
	Ambiguous
	UnknownRecord
	BadValue
	MissingValue
	TooLong
	BadEncoding
	CheckFailed
)

// String returns the kind as _error_kind shows it.
func (k Kind) String() string {
	return [...]string{
		"", "too_many_fields", "too_few_fields", "bad_quote", "repeated_header", "ambiguous", "unknown_record",
		"bad_value", "missing_value", "too_long", "bad_encoding", "check_failed",
	}[k]
}

// NoColumn is the Column of a problem with the whole record.
const NoColumn = -1

// Problem is one thing that is wrong with a row.
type Problem struct {
	Kind   Kind
	Column int
	At     split.Field // the bytes at fault

	fault  value.Fault
	cause  cause
	check  int    // which CHECK failed
	reason string // what is wrong with a computed column, which has no field to show
}

// cause tells apart the problems of one Kind.
type cause uint8

const (
	plainly        cause = iota
	unclosed             // a quote never closes
	spanForbidden        // the record spans lines, and multiline = no
	spanOfRows           // two stray quotes seem to enclose several rows
	spanHoldsRow         // a span has the wrong number of fields, and a good row within it
	twoDelimiters        // two of the alternative delimiters give good rows
	twoRepairs           // two repairs give good rows
	endsInValue          // a ragged line ends inside a number or a date
	tooManyRepairs       // there are too many possible repairs to try them all
)
