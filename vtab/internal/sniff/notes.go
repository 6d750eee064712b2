package sniff

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// Cause is what a note is about.
type Cause uint8

// The causes. All but the first keep a column TEXT.
const (
	FileLayout   Cause = iota // how the file is laid out, and no one column
	ManyMisfits               // over 2% of the values do not fit the type of the rest
	OtherPattern              // some values are digits in another pattern
	Identifiers               // the values are codes, which reading as numbers would damage
	DecimalMark               // the file does not settle how its numbers read
	DateOrder                 // the file does not settle how its dates read
	ShortYears                // the dates need a FORMAT
	Units                     // the numbers have units or currencies that no inferred type takes
)

// Note tells of something that inference could not settle.
type Note struct {
	Cause    Cause
	Column   string   // the one that stays TEXT, or "" for FileLayout
	Numbers  bool     // most of the column's values are numbers
	Dates    bool     // most of them are dates or times
	Example  string   // a value that keeps it TEXT
	Reason   string   // the cause in words
	Remedies []Remedy // alternatives, each of which was tried on the sample

	types []schema.Column // the remedies that need the column's name
}

// Remedy is a value for an option.
type Remedy struct{ Option, Value string }

// Notable reports whether a user would want to be told. It is false for obvious
// codes, such as postcodes, and for values such as 12A or 5 kg, which everyone expects
// to be text.
func (n Note) Notable() bool { return n.Cause != Identifiers && n.Cause != Units }

// String returns the note as a sentence.
func (n Note) String() string {
	text := n.Reason
	if n.Column != "" {
		text = fmt.Sprintf("column %q stays TEXT: %s", n.Column, text)
	}
	var settings []string
	for _, remedy := range n.Remedies {
		settings = append(settings, remedy.String())
	}
	if len(settings) > 0 {
		text += " (set " + strings.Join(settings, " or ") + ")"
	}
	return text
}

// String returns the remedy as a table argument. One that would need its quotes
// doubled is given in words, as it may also go on a command line.
func (r Remedy) String() string {
	if strings.Contains(r.Value, "'") {
		return r.Option + " to: " + r.Value
	}
	return schema.Argument(r.Option, []string{r.Value})
}

// name says which column the note is about, and which words are NULL in it.
func (n *Note) name(column string, missing []string) {
	n.Column = column
	for _, c := range n.types {
		c.Name, c.NullIf = column, slices.Concat(missing, c.NullIf)
		n.Remedies = append(n.Remedies, Remedy{"types", typesItem(&c)})
	}
	n.types = nil
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// keywords are the names that would begin a constraint, or the like, if they were not quoted.
var keywords = strings.Fields("CHECK CONSTRAINT CREATE EXCLUDE FOREIGN FULLTEXT INDEX KEY LIKE PERIOD PRIMARY SPATIAL UNIQUE")

// typesItem returns a column's name and type, as the types option takes them.
func typesItem(c *schema.Column) string {
	bare := schema.Column{Name: c.Name, Type: c.Type, TypeName: c.TypeName, NullIf: c.NullIf, WithTimeZone: c.WithTimeZone}
	if plainName.MatchString(c.Name) && !slices.Contains(keywords, strings.ToUpper(c.Name)) {
		return c.Name + strings.TrimPrefix(bare.Definition(), schema.Name(c.Name))
	}
	return bare.Definition()
}

// columnOf returns an unnamed column of a type.
func columnOf(t value.Type) schema.Column { return schema.Column{Type: t, TypeName: t.Class.String()} }

// note returns a note whose remedy is to declare the type that was tried.
func (t *typeFit) note(cause Cause, example []byte) *Note {
	column := columnOf(t.Type)
	column.Fractions = column.Fractions && t.fitting.holdAny(".,eE")
	reason := fmt.Sprintf("most of its values are %s, but ", t.Class)
	switch cause {
	case Identifiers:
		reason = fmt.Sprintf("it has values such as %.40q, which a number would not keep", example)
	case OtherPattern:
		reason += fmt.Sprintf("some are digits in another pattern, such as %.40q", example)
	default:
		reason += fmt.Sprintf("over 2%% are not, such as %.40q", example)
	}
	return &Note{Cause: cause, Example: string(example), Reason: reason, types: []schema.Column{column}}
}

// misfitNote returns a note whose remedy makes the misfits NULL, if they are a
// few words, and otherwise bad rows.
func (t *typeFit) misfitNote(cause Cause, example []byte) *Note {
	note := t.note(cause, example)
	note.types[0].NullIf = t.misfits.fewWords()
	return note
}

// fewWords returns the distinct values, if they are a few short words, and else nil.
func (column values) fewWords() (words []string) {
	const mostWords, longestWord = 3, 20
	for _, v := range column {
		if len(v) > longestWord || bytes.ContainsAny(v, "0123456789\x00\r\n") || !utf8.Valid(v) {
			return nil
		}
		if !slices.Contains(words, string(v)) {
			words = append(words, string(v))
		}
		if len(words) > mostWords {
			return nil
		}
	}
	return words
}

// unsettledCauses holds the faults that an option or a FORMAT could remove.
var unsettledCauses = map[value.Fault]Cause{
	value.UnsettledMark: DecimalMark, value.ContraryMark: DecimalMark,
	value.UnsettledOrder: DateOrder, value.ContraryOrder: DateOrder,
	value.ShortYear: ShortYears,
}

var unsettledReasons = map[value.Fault]string{
	value.UnsettledMark:  "its numbers have two readings",
	value.ContraryMark:   "its numbers do not all have the file's decimal mark",
	value.UnsettledOrder: "its dates could be day first or month first",
	value.ContraryOrder:  "its dates do not all have the file's order of day and month",
	value.ShortYear:      "its dates have two-digit years",
}

// unsettledNote returns a note with the options, or else the formats, under which the values fit.
func (t *typeFit) unsettledNote(fileFormat *record.FileFormat) *Note {
	example := t.unsettled[len(t.unsettled)-1]
	note := &Note{Cause: unsettledCauses[t.fault], Example: string(example)}
	note.Reason = fmt.Sprintf("%s, such as %.40q", unsettledReasons[t.fault], example)
	all := slices.Concat(t.fitting, t.unsettled)
	for _, option := range []struct {
		Remedy
		mark  value.Mark
		order value.Order
	}{
		{Remedy{"decimal", "."}, value.Point, fileFormat.Order},
		{Remedy{"decimal", ","}, value.Comma, fileFormat.Order},
		{Remedy{"date_order", "dmy"}, fileFormat.Mark, value.DayFirst},
		{Remedy{"date_order", "mdy"}, fileFormat.Mark, value.MonthFirst},
	} {
		if nearlyAll(all.count(value.Parser{Type: t.Type, Mark: option.mark, Order: option.order}), len(all)) {
			note.Remedies = append(note.Remedies, option.Remedy)
		}
	}
	if len(note.Remedies) == 0 && t.Class.IsTemporal() {
		for _, format := range all.formats(t.Class) {
			formatted := value.Type{Class: t.Class, Format: format}
			if nearlyAll(all.count(value.Parser{Type: formatted}), len(all)) {
				note.types = append(note.types, columnOf(formatted))
			}
		}
	}
	return note
}

// count returns how many of the values a parser takes.
func (column values) count(parser value.Parser) (n int) {
	var arena []byte
	for _, v := range column {
		arena = arena[:0]
		if _, fault := parser.Parse(v, &arena); fault == value.OK {
			n++
		}
	}
	return n
}
