// Package value turns the text of a field into a typed value, or says why it
// cannot. Nothing is rounded, cut or guessed.
//
// [Parser.Parse] holds the rules. [Parser.ParseColumn] reads the commonest spellings
// a column at a time, and leaves the rest to Parse.
package value

import (
	"unicode/utf8"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Class is the family that a column type belongs to.
type Class uint8

// The families of types.
const (
	Text Class = iota
	Integer
	Real
	Decimal
	Money
	Boolean
	Date
	Time
	DateTime
)

// String returns the usual SQL name of the family.
func (c Class) String() string {
	return [...]string{"TEXT", "INTEGER", "REAL", "DECIMAL", "MONEY", "BOOLEAN", "DATE", "TIME", "DATETIME"}[c]
}

// IsNumber reports whether the decimal mark bears on the class.
func (c Class) IsNumber() bool { return Integer <= c && c <= Money }

// IsTemporal reports whether the class is a date, a time or both.
func (c Class) IsTemporal() bool { return c >= Date }

// Type is what a column accepts.
type Type struct {
	Class  Class
	Size   int     // most characters of a Text or digits of a Decimal; 0 for no limit
	Scale  int     // most digits after the mark, in a Decimal with a Size
	Format *Format // the layout of a date or time; nil for the usual spellings

	Fractions bool   // an Integer column also takes 3.5, as a real: INTEGER OR REAL
	Range     *Range // the values of a small Integer; nil for all of 64 bits
	Unsigned  bool   // a number may not be negative
	Syntax    Syntax // the form that a Text must have
	Unit      string // a sign or word that a number may carry on either side
	AnyUnit   bool   // a number may carry any currency
	ExactText bool   // a Decimal or Money gives its digits as text, which no double limits

	Picture *Picture // how a number is written, if as bare digits
}

// Range holds the least and the greatest value of an integer type.
type Range struct{ Min, Max int64 }

// Affinity returns the type under which SQLite keeps the type's values as they
// are. Dates are TEXT: under the name DATE they would compare as numbers. A
// decimal is REAL: NUMERIC would turn 100.00 into an integer, which divides as one.
func (t Type) Affinity() string {
	switch {
	case t.ExactText:
		return "TEXT"
	case t.givesReals():
		return "REAL"
	case t.Class.IsNumber() || t.Class == Boolean:
		return "INTEGER"
	default:
		return "TEXT"
	}
}

// givesReals reports whether even a whole number is a real. A Decimal without a
// Size has any scale.
func (t *Type) givesReals() bool {
	return t.Class == Real || t.Class == Money || t.Class == Decimal && (t.Size == 0 || t.Scale > 0)
}

// Parser reads one column of one file. It is safe for concurrent use.
type Parser struct {
	Type
	Mark        Mark
	Order       Order
	RejectZeros bool // 007 is no number, and nor is +4915112345678
	// NoCurrency makes Money that has no Unit refuse every currency. Without it,
	// the unit is not known yet, and any is taken.
	NoCurrency bool
	// CompactDates takes 20240131 for a date. Detection leaves it off, since
	// nothing but a declaration tells that from a number.
	CompactDates bool
}

// Fault says why a text is not a value of its type.
type Fault uint8

// The faults.
const (
	OK Fault = iota
	Malformed
	OutOfRange
	Inexact
	TooLong
	LeadingZero
	UnsettledMark
	ContraryMark
	UnsettledOrder
	ContraryOrder
	ShortYear
	OtherCurrency
	PhoneNumber
)

// Parse reads text, which is not empty. The value borrows from text, or from
// what Parse appends to *arena.
func (p *Parser) Parse(text []byte, arena *[]byte) (cell.Value, Fault) {
	switch {
	case p.Class == Text:
		if p.Size > 0 && len(text) > p.Size && utf8.RuneCount(text) > p.Size {
			return cell.Value{}, TooLong
		}
		if !p.Syntax.allows(text) {
			return cell.Value{}, Malformed
		}
		return cell.OfText(text), OK
	case p.Class == Boolean:
		return parseBoolean(text)
	case p.Picture != nil:
		return p.parsePicture(text, arena)
	case p.Class.IsNumber():
		return p.parseNumber(text, arena)
	default:
		return p.parseMoment(text, arena)
	}
}

func parseBoolean(text []byte) (cell.Value, Fault) {
	var lower [len("false")]byte
	if len(text) > len(lower) {
		return cell.Value{}, Malformed
	}
	for i, c := range text {
		lower[i] = toLower(c)
	}
	switch string(lower[:len(text)]) {
	case "1", "t", "y", "true", "yes":
		return cell.OfInt(1), OK
	case "0", "f", "n", "false", "no":
		return cell.OfInt(0), OK
	}
	return cell.Value{}, Malformed
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isLetter(c byte) bool { return toLower(c)-'a' < 26 }

func toLower(c byte) byte {
	if c-'A' < 26 {
		return c | 0x20
	}
	return c
}
