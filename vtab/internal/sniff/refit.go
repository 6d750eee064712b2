package sniff

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// Refit is another declaration of a column, which takes some texts that it now rejects.
type Refit struct {
	Change string   // what differs; it is the same for columns that need the same
	Types  string   // the column as an item of the types option
	Words  []string // the texts that it makes NULL, if that is all that differs
}

// Refits returns the declarations under which some of the texts that a column
// rejects are values or NULL. Only a column whose type was inferred is offered TEXT.
func Refits(c schema.Column, fileFormat *record.FileFormat, rejected [][]byte, inferred bool) (refits []Refit) {
	misfits, words := values(rejected).withoutPlaceholders()
	if inferred {
		words = append(words, misfits.fewWords()...)
	}
	if len(words) > 0 && c.Class != value.Text {
		c.NullIf = slices.Concat(c.NullIf, words)
		refits = append(refits, Refit{Change: "NULL IF", Types: typesItem(&c), Words: words})
	}
	for _, t := range otherTypes(c.Type, misfits, inferred) {
		parser := value.Parser{Type: t, Mark: fileFormat.Mark, Order: fileFormat.Order, RejectZeros: inferred}
		if misfits.count(parser) == 0 {
			continue
		}
		other := c
		other.Type = t
		if t.Class != c.Class {
			other.TypeName = t.Class.String()
			other.WithTimeZone = false
		}
		if t.Class == value.Text {
			other.NullIf = nil
		}
		change := columnOf(t)
		refits = append(refits, Refit{Change: change.Definition(), Types: typesItem(&other)})
	}
	return refits
}

// otherTypes lists the types that are worth trying on a column's misfits.
func otherTypes(t value.Type, misfits values, inferred bool) (types []value.Type) {
	plainNumber := t.Class.IsNumber() && t.Class != value.Money && t.Unit == ""
	if t.Class == value.Integer && !t.Fractions && misfits.holdAny(".,eE") {
		types = append(types, value.Type{Class: value.Real, Unit: t.Unit})
	}
	if plainNumber && misfits.holdAny("%") {
		percent := t
		percent.Unit = "%"
		types = append(types, percent)
	}
	if plainNumber && (misfits.currency() != "" || misfits.holdAny("(")) {
		types = append(types, value.Type{Class: value.Money, Unit: misfits.currency()})
	}
	if t.Class == value.Money && misfits.currency() != "" {
		mixed := t
		mixed.Unit = ""
		mixed.AnyUnit = true
		types = append(types, mixed)
	}
	if t.Class == value.Date && misfits.holdAny(":") {
		t.Class = value.DateTime
		types = append(types, value.Type{Class: value.DateTime})
	}
	if t.Class.IsTemporal() {
		for _, format := range misfits.formats(t.Class) {
			types = append(types, value.Type{Class: t.Class, Format: format})
		}
	}
	if inferred && t.Class.IsNumber() && slices.ContainsFunc(misfits, isCode) {
		types = append(types, value.Type{Class: value.Text})
	}
	return types
}

// formats returns the likeliest of the usual formats that fit all the values or,
// failing that, most of them.
func (column values) formats(class value.Class) (formats []*value.Format) {
	const mostFormats = 3
	layouts := value.FittingFormats(class, column...)
	for i := 0; len(layouts) == 0 && i < min(len(column), 5); i++ {
		layouts = value.FittingFormats(class, column[i])
	}
	for _, layout := range layouts {
		format, err := value.NewFormat(layout, class)
		if err != nil || len(formats) == mostFormats {
			continue
		}
		if 2*column.count(value.Parser{Type: value.Type{Class: class, Format: format}}) > len(column) {
			formats = append(formats, format)
		}
	}
	return formats
}
