package sniff

import (
	"bytes"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// Inference has two duties: a column of numbers gives right sums and comparisons,
// and a guess rejects no valid row. It meets them in three steps.
//
//  1. A placeholder for a value, such as NA or #DIV/0!, is set aside, since it
//     says nothing about the type.
//  2. Each candidate type is tried on the rest, and the one that fits the most wins.
//  3. The column still stays TEXT if that type would damage values or reject valid ones.

// guess is the type that a column's sample suggests.
type guess struct {
	value.Type
	note *Note // why it is TEXT, if most of its values are of another type
}

// typeFit is what came of reading a column's values as one type.
type typeFit struct {
	value.Type
	fitting   values
	unsettled values      // these would fit under another option or a FORMAT
	fault     value.Fault // of the last unsettled value
	misfits   values
}

// guess returns the type for values that include no placeholder.
func (column values) guess(fileFormat *record.FileFormat) guess {
	var best *typeFit
	for _, candidate := range column.candidates() {
		t := column.try(candidate, fileFormat)
		if t != nil && (best == nil || len(t.misfits) < len(best.misfits)) {
			best = t
		}
		if best != nil && len(best.misfits) == 0 {
			break
		}
	}
	if best == nil {
		return guess{note: column.measureNote(fileFormat)}
	}
	best.narrow(fileFormat)
	if note := best.reasonToStayText(fileFormat); note != nil {
		note.Numbers = best.Class.IsNumber()
		note.Dates = best.Class.IsTemporal()
		return guess{note: note}
	}
	return guess{Type: best.Type}
}

// candidates lists the types that the values could have, the plainest first.
func (column values) candidates() []value.Type {
	types := []value.Type{{Class: value.Real}}
	if column.arePercentages() {
		types = append(types, value.Type{Class: value.Real, Unit: "%"})
	}
	if currency := column.currency(); currency != "" && isSymbol(currency) {
		types = append(types, value.Type{Class: value.Money, Unit: currency})
	} else if currency == "" && column.holdAny(".,") { // (5.00) is an amount, and (5) a footnote
		types = append(types, value.Type{Class: value.Money})
	}
	types = append(types, value.Type{Class: value.DateTime}, value.Type{Class: value.Time})
	if slices.ContainsFunc(column, isTruth) {
		types = append(types, value.Type{Class: value.Boolean})
	}
	return types
}

// try reads the values as a type. It returns nil unless most are of that kind.
func (column values) try(candidate value.Type, fileFormat *record.FileFormat) *typeFit {
	const enoughToGiveUp = 100 // values, after which a type that hardly any fit is given up
	t := &typeFit{Type: candidate}
	parser := value.Parser{Type: candidate, Mark: fileFormat.Mark, Order: fileFormat.Order}
	var arena []byte
	for _, v := range column {
		arena = arena[:0]
		_, fault := parser.Parse(v, &arena)
		switch {
		case candidate.Class == value.Boolean && !isTruth(v): // Y and N stay as the file spells them
			t.misfits = append(t.misfits, v)
		case fault == value.OK || fault == value.Inexact: // identifier looks at long numbers
			t.fitting = append(t.fitting, v)
		case unsettledCauses[fault] != 0:
			t.unsettled = append(t.unsettled, v)
			t.fault = fault
		default:
			t.misfits = append(t.misfits, v)
		}
		if len(t.misfits) > enoughToGiveUp+2*len(t.fitting)+2*len(t.unsettled) {
			return nil
		}
	}
	if 2*len(t.misfits) >= len(column) {
		return nil
	}
	return t
}

// narrow takes the type that shows the fitting values best.
func (t *typeFit) narrow(fileFormat *record.FileFormat) {
	all := slices.Concat(t.fitting, t.unsettled)
	if t.Class == value.DateTime && !all.holdAny(":") {
		t.Class = value.Date
	}
	if t.Class != value.Real {
		return
	}
	const safeDigits = 15 // a double keeps any whole number of this length
	fractions, long := len(t.unsettled) > 0, false
	for _, v := range t.fitting {
		shape, _ := value.NumberShapeOf(digitsOf(v), fileFormat.Mark)
		fractions = fractions || !shape.Whole
		long = long || shape.Whole && shape.Digits > safeDigits
	}
	if !fractions || long {
		// The rest of the file may have fractions that the sample has not.
		t.Class = value.Integer
		t.Fractions = true
	}
}

// reasonToStayText says why the column cannot have the type that was tried, or returns nil.
func (t *typeFit) reasonToStayText(fileFormat *record.FileFormat) *Note {
	count := len(t.fitting) + len(t.unsettled) + len(t.misfits)
	if example := t.identifier(fileFormat); example != nil {
		// Among answers such as Refused, 05 is more likely a padded number than a code.
		if !nearlyAll(count-len(t.misfits), count) && !t.misfits.holdAny("0123456789") {
			return t.misfitNote(ManyMisfits, t.misfits[0])
		}
		return t.note(Identifiers, example)
	}
	if len(t.unsettled) > 0 && !nearlyAll(len(t.fitting), count) && nearlyAll(count-len(t.misfits), count) {
		return t.unsettledNote(fileFormat)
	}
	if code := slices.IndexFunc(t.misfits, isCode); code >= 0 && t.couldBeCodes(fileFormat) {
		if t.Class.IsNumber() && t.fitting.haveOneLength() {
			return t.note(Identifiers, t.misfits[code])
		}
		return t.misfitNote(OtherPattern, t.misfits[code])
	}
	if !nearlyAll(len(t.fitting), count) {
		return t.misfitNote(ManyMisfits, t.misfits[0])
	}
	return nil
}

// couldBeCodes reports whether digits in another pattern are likely to be valid
// in the column: 12A among whole numbers, or 25:30 among times. Among fractions,
// amounts and dates they are slips.
func (t *typeFit) couldBeCodes(fileFormat *record.FileFormat) bool {
	if t.Class == value.Time {
		return true
	}
	return t.Class == value.Integer && t.Unit == "" && !slices.ContainsFunc(t.fitting, func(v []byte) bool {
		shape, _ := value.NumberShapeOf(v, fileFormat.Mark)
		return !shape.Whole
	})
}

// identifier returns a value that reading it as a number would damage, or nil.
func (t *typeFit) identifier(fileFormat *record.FileFormat) []byte {
	if !t.Class.IsNumber() || len(t.fitting) == 0 {
		return nil
	}
	const doubleDigits, shortestSpaced = 17, 9
	parser := value.Parser{Type: t.Type, Mark: fileFormat.Mark}
	var arena, bareExponent []byte
	spaced, scientific := 0, false
	for _, v := range t.fitting {
		shape, _ := value.NumberShapeOf(digitsOf(v), fileFormat.Mark)
		asWritten, _ := value.NumberShapeOf(v, fileFormat.Mark) // with the plus of a telephone number
		if shape.Padded || asWritten.Padded || !shape.Whole && shape.Digits > doubleDigits {
			return v
		}
		if shape.Whole && len(v) > doubleDigits-2 {
			if _, fault := parser.Parse(v, &arena); fault != value.OK {
				return v
			}
		}
		switch {
		case shape.Whole:
		case bytes.ContainsAny(v[1:], ".,+-") || !isDigit(v[0]):
			scientific = true
		default:
			bareExponent = v // 12E12
		}
		if shape.Whole && len(v) == len(t.fitting[0]) && len(v) >= shortestSpaced && bytes.IndexByte(v, ' ') >= 0 && t.Class != value.Money {
			spaced++ // 123 456 789
		}
	}
	if spaced == len(t.fitting) {
		return t.fitting[0]
	}
	if scientific {
		return nil
	}
	return bareExponent
}
