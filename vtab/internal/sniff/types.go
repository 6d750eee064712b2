package sniff

import (
	"bytes"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/judge"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// values holds the sampled values of one column.
type values [][]byte

// doubts says what would settle a column that each fault keeps as TEXT.
var doubts = map[value.Fault]string{
	value.UnsettledMark:  "its numbers have two readings (set decimal = '.' or decimal = ',')",
	value.ContraryMark:   "its numbers do not all have the file's decimal mark (see the decimal option)",
	value.UnsettledOrder: "its dates could be day first or month first (set date_order = dmy or mdy, or give a FORMAT in types)",
	value.ContraryOrder:  "its dates do not all have the file's order of day and month (see date_order, or give a FORMAT in types)",
	value.ShortYear:      "its dates have two-digit years (give a FORMAT in types, as in '%d/%m/%y')",
}

// vote adds what the column shows of the mark and the order, if it is mostly values.
func (column values) vote(count *votes) {
	const probes = 32
	hits, tries := 0, 0
	for i := 0; i < len(column); i += len(column)/probes + 1 {
		if tries++; isValue(text{bytes: column[i]}) {
			hits++
		}
	}
	for i := 0; i < len(column) && 4*hits > 3*tries; i++ {
		count.addNumber(column[i])
		count.addDate(column[i])
	}
}

// class returns the type that nearly all of the values fit. If that is TEXT only
// for want of a setting, it returns the fault that stood in the way.
func (column values) class(form *judge.Form) (value.Class, value.Fault) {
	for _, class := range [...]value.Class{value.Real, value.Money, value.DateTime, value.Time, value.Boolean} {
		fitting, doubt := column.fit(&value.Parser{Type: value.Type{Class: class}, Mark: form.Mark, Order: form.Order})
		switch {
		case doubt != value.OK:
			return value.Text, doubt
		case fitting == nil:
		case class == value.Real:
			return fitting.numberClass(form.Mark), value.OK
		case class == value.Money && !fitting.shareCurrency(), class == value.Boolean && !fitting.areTruths():
			return value.Text, value.OK
		case class == value.DateTime && !slices.ContainsFunc(fitting, func(v []byte) bool { return bytes.IndexByte(v, ':') >= 0 }):
			return value.Date, value.OK
		default:
			return class, value.OK
		}
	}
	return value.Text, value.OK
}

// fit returns the values that are of the parser's kind, if nearly all are. If
// they would be but for a setting, it returns a fault that says which.
func (column values) fit(parser *value.Parser) (fitting values, doubt value.Fault) {
	var arena []byte
	malformed := 0
	for _, v := range column {
		arena = arena[:0]
		switch _, fault := parser.Parse(v, &arena); fault {
		case value.Malformed:
			if malformed++; !nearlyAll(len(column)-malformed, len(column)) {
				return nil, value.OK
			}
		case value.OK, value.Inexact: // numberClass keeps long numbers whole
			fitting = append(fitting, v)
		default:
			if _, known := doubts[fault]; known {
				doubt = fault
			}
		}
	}
	if nearlyAll(len(fitting), len(column)) {
		return fitting, value.OK
	}
	return nil, doubt
}

// numberClass tells whole numbers from fractions, and both from identifiers
// that reading them as numbers would damage.
func (column values) numberClass(mark value.Mark) value.Class {
	const doubleDigits, shortestPhone = 17, 8
	integers := value.Parser{Type: value.Type{Class: value.Integer}, Mark: mark}
	class, spaced, long := value.Integer, 0, false
	var arena []byte
	for _, v := range column {
		spelling, _ := value.SpellingOf(v, mark)
		if spelling.Padded || !spelling.Whole && spelling.Digits > doubleDigits || spelling.Whole && v[0] == '+' && len(v) >= shortestPhone {
			return value.Text
		}
		if !spelling.Whole {
			class = value.Real
			continue
		}
		if long = long || spelling.Digits > 15; len(v) > 18 {
			if _, fault := integers.Parse(v, &arena); fault != value.OK {
				return value.Text
			}
		}
		if len(v) == len(column[0]) && len(v) > shortestPhone && bytes.IndexByte(v, ' ') >= 0 {
			spaced++ // 123 456 789
		}
	}
	if spaced == len(column) || class == value.Real && long {
		return value.Text
	}
	return class
}

// shareCurrency reports whether the amounts can be added up: they show one sign
// at most, and none is an identifier.
func (column values) shareCurrency() bool {
	var common []byte
	for _, v := range column {
		sign, ok := value.CurrencySign(v)
		if !ok || len(sign) > 0 && len(common) > 0 && !bytes.Equal(sign, common) {
			return false
		}
		if len(sign) > 0 {
			common = sign
		}
	}
	return len(common) > 0 || slices.ContainsFunc(column, func(v []byte) bool { return bytes.ContainsAny(v, ".,") })
}

// areTruths tells truth values from codes such as a column of only F or N.
func (column values) areTruths() bool {
	letters := map[byte]bool{}
	words := false
	for _, v := range column {
		letters[v[0]|0x20] = true
		words = words || len(v) > 1
	}
	english, logical := letters['y'] || letters['n'], letters['t'] || letters['f']
	return english != logical && (letters['y'] && letters['n'] || letters['t'] && letters['f'] || words && (logical || letters['y']))
}
