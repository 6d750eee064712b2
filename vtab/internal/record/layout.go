// Package record is the plain reader: it parses one record at a time into a row,
// which has either values or problems. It alone holds the rules for records that
// span lines, for errors and for repair.
//
// Package scan has a faster reader for ordinary records, which must give the same
// rows. Before you add a rule here, see "Changing the readers" in scan/fast.go.
package record

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// FileFormat is how one file is written, as declared or detected.
type FileFormat struct {
	Dialects  []*split.Dialect // alternatives, if there are several
	Header    []string         // nil if there is none
	Trailing  bool             // each record ends in a delimiter that the columns do not account for
	Boxed     bool             // there is no header, and each record stands between two delimiters
	Width     int              // of a fixed-width line, or 0 for any
	Ragged    bool             // Width is 0, but a line may not end inside a number or a date
	Decorated bool             // rules and a closing count at the file's end are footer
	// HeaderRows is how many lines of names were joined into Header, if more than one.
	HeaderRows int
	Mark       value.Mark
	Order      value.Order
	Encoding   string // what the text was decoded from, or "" for UTF-8
	// Units holds, by column, the currency that the sample showed, or "" if it
	// showed none. While it is nil, a MONEY column without a UNIT takes any.
	Units []string
}

// Layout maps a table's columns to the fields of one file. It is not changed once
// it is in use.
type Layout struct {
	FileFormat
	Schema      *schema.Schema
	Least, Most int            // the fewest and the most fields that a record may have
	Source      []int          // by column: its field, or Absent
	Parsers     []value.Parser // by column
	Reads       [][]int        // by CHECK: the columns that it mentions
	Computed    []Computation  // in the order of their columns
	Evaluated   []int          // the columns of the file that a CHECK or a computed column reads
	ReadsLine   bool           // a computed column reads _line
	Typed       bool           // some field has a type other than text
	// ValueLikeNulls holds, by column, the words for NULL that its type would
	// take for values, such as -999.
	ValueLikeNulls [][]string

	columnsOf     [][]int // by field: the columns that take it
	givenTrailing bool    // Trailing as NewLayout was given it
	mustEnd       bool    // a record that ends in the trailing delimiter has all its fields before it
	overflow      int     // the field that takes surplus delimiters, or Absent
}

// Absent is the field of an OPTIONAL column that the file lacks, and of a computed one.
const Absent = -1

// NewLayout finds the field of each column.
func NewLayout(s *schema.Schema, form FileFormat) (*Layout, error) {
	l := &Layout{FileFormat: form, Schema: s, overflow: Absent, givenTrailing: form.Trailing}
	l.applyDeclaredShape()
	var err error
	if form.Header != nil && !s.Fixed() {
		l.Source, err = sourcesByName(s.Columns, form.Header)
		l.Most = len(form.Header)
	} else {
		first := 0
		if form.Boxed {
			first = 1
			l.Trailing = true
		}
		l.Source, err = sourcesInOrder(s.Columns, first)
		l.Most = cmp.Or(s.FieldCount, slices.Max(l.Source)+1)
	}
	if err != nil {
		return nil, err
	}
	l.columnsOf = make([][]int, l.Most+1)
	for i, c := range s.Columns {
		if l.Source[i] >= l.Most {
			if !c.Optional {
				return nil, fmt.Errorf("column %q takes field %d, but a record has %d", c.Name, l.Source[i]+1, l.Most)
			}
			l.Source[i] = Absent
		}
		l.Parsers = append(l.Parsers, l.parserOf(i))
		l.ValueLikeNulls = append(l.ValueLikeNulls, valuesAmong(slices.Concat(s.Nulls, c.NullIf), l.Parsers[i]))
		if field := l.Source[i]; field != Absent {
			l.columnsOf[field] = append(l.columnsOf[field], i)
			l.Typed = l.Typed || c.Class != value.Text
			if c.Overflow {
				l.overflow = field
			}
		}
		if c.Computed() {
			l.addComputation(i)
		}
	}
	for _, check := range s.Checks {
		reads := s.Reads(check)
		l.Reads = append(l.Reads, reads)
		l.evaluate(reads)
	}
	l.countFields()
	return l, nil
}

// applyDeclaredShape completes the FileFormat with what the schema says of it.
func (l *Layout) applyDeclaredShape() {
	s := l.Schema
	l.Ragged = l.Ragged || s.Width == schema.RaggedWidth
	l.Decorated = l.Decorated || s.Decorated
	if d := l.Dialects[0]; d.Bytes && l.Encoding != "" {
		// The text is decoded, and each byte of a code page has become one character.
		decoded := *d
		decoded.Bytes = false
		l.Dialects = []*split.Dialect{&decoded}
	}
	if s.RecordLength > 0 && s.Width == 0 {
		l.Width = s.RecordLength
		l.Ragged = false
	}
}

func (l *Layout) parserOf(column int) value.Parser {
	c := &l.Schema.Columns[column]
	if c.Computed() {
		return l.computedParser(c)
	}
	parser := value.Parser{Type: c.Type, Mark: l.Mark, Order: l.Order, RejectZeros: l.Schema.RejectZeros && !c.Zerofill, CompactDates: true}
	if c.Class == value.Money && c.Unit == "" && !c.AnyUnit && column < len(l.Units) {
		parser.Unit = l.Units[column]
		parser.NoCurrency = parser.Unit == ""
	}
	return parser
}

// valuesAmong returns those of the words that the parser accepts as values.
func valuesAmong(words []string, parser value.Parser) []string {
	return slices.DeleteFunc(words, func(word string) bool { return word == "" || !accepts(parser, []byte(word)) })
}

func accepts(parser value.Parser, text []byte) bool {
	var arena []byte
	_, fault := parser.Parse(text, &arena)
	return fault == value.OK
}

// countFields sets Least and Most, allowing for OPTIONAL columns at the end of a
// record and for a trailing delimiter.
func (l *Layout) countFields() {
	required := func(column int) bool { return !l.Schema.Columns[column].Optional }
	l.Least = l.Most
	for l.Least > 1 && l.Takes(l.Least-1) && !slices.ContainsFunc(l.columnsOf[l.Least-1], required) {
		l.Least--
	}
	// A last field with a terminator of its own leaves an empty one behind it.
	terminators := l.Dialects[0].Terminators
	terminated := len(terminators) == l.Most && terminators[l.Most-1] != ""
	l.mustEnd = l.Trailing && l.Least == l.Most
	l.Trailing = l.Trailing || terminated
	if l.Trailing {
		l.Most++
	}
}

// Takes reports whether some column gets its value from the field.
func (l *Layout) Takes(field int) bool { return len(l.columnsOf[field]) > 0 }

// Unused returns the header's names that no column takes.
func (l *Layout) Unused() (names []string) {
	for field, name := range l.Header {
		if name != "" && !l.Schema.Fixed() && !l.Takes(field) {
			names = append(names, name)
		}
	}
	return names
}

// CanRepair reports whether a record with the wrong number of fields can still give
// a good row.
func (l *Layout) CanRepair() bool { return l.Schema.Repairs != 0 || l.overflow != Absent }

// Equivalent reports whether a record gives the same row under l and other, which
// have the same schema.
func (l *Layout) Equivalent(other *Layout) bool {
	sameDialect := func(a, b *split.Dialect) bool {
		return a.Delimiter == b.Delimiter && a.Quote == b.Quote && a.Escape == b.Escape && a.Dump == b.Dump && a.Bytes == b.Bytes
	}
	sameUnit := func(a, b value.Parser) bool { return a.Unit == b.Unit && a.NoCurrency == b.NoCurrency }
	return slices.EqualFunc(l.Dialects, other.Dialects, sameDialect) && slices.Equal(l.Source, other.Source) &&
		l.Most == other.Most && l.Width == other.Width && l.Ragged == other.Ragged && l.Mark == other.Mark && l.Order == other.Order &&
		slices.EqualFunc(l.Parsers, other.Parsers, sameUnit)
}
