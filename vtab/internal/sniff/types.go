package sniff

import (
	"bytes"
	"cmp"
	"fmt"
	"net/netip"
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

// areAddresses reports whether the values are IP addresses, some of which look
// like numbers in groups of thousands.
func (column values) areAddresses() bool {
	return !slices.ContainsFunc(column, func(v []byte) bool {
		_, err := netip.ParseAddr(string(v))
		return err != nil
	})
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

// class returns the type that nearly all of the values fit. If that is TEXT
// though they look typed, it says why.
func (column values) class(form *judge.Form) (class value.Class, doubt string) {
	for _, class := range [...]value.Class{value.Real, value.Money, value.DateTime, value.Time, value.Boolean} {
		fitting, misfit, fault := column.fit(&value.Parser{Type: value.Type{Class: class}, Mark: form.Mark, Order: form.Order})
		if fault != value.OK {
			return value.Text, doubts[fault]
		}
		if 3*len(fitting) <= 2*len(column) {
			continue
		}
		if class = fitting.narrow(class, form.Mark); class == value.Text {
			break
		}
		if nearlyAll(len(fitting), len(column)) {
			return class, ""
		}
		doubt = cmp.Or(doubt, fmt.Sprintf("most of its values are %s, but over 2%% are not, such as %.40q (set null or types)", class, misfit))
	}
	return value.Text, doubt
}

// narrow returns the type for values that all fit a class.
func (column values) narrow(class value.Class, mark value.Mark) value.Class {
	switch {
	case class == value.Real:
		return column.numberClass(mark)
	case class == value.Money && !column.shareCurrency(), class == value.Boolean && !column.areTruths():
		return value.Text
	case class == value.DateTime && !slices.ContainsFunc(column, func(v []byte) bool { return bytes.IndexByte(v, ':') >= 0 }):
		return value.Date
	}
	return class
}

// fit returns the values that are of the parser's kind, if most are, and one that
// is not. If nearly all would be but for a setting, its fault says which.
func (column values) fit(parser *value.Parser) (fitting values, misfit []byte, doubt value.Fault) {
	var arena []byte
	malformed := 0
	for i, v := range column {
		arena = arena[:0]
		switch _, fault := parser.Parse(v, &arena); {
		case fault == value.OK || fault == value.Inexact: // numberClass keeps long numbers whole
			fitting = append(fitting, v)
		case doubts[fault] != "":
			doubt, misfit = fault, v
		case i > 32 && 2*malformed > i && !nearlyAll(len(column)-malformed, len(column)):
			return nil, nil, value.OK
		default:
			malformed, misfit = malformed+1, v
		}
	}
	if nearlyAll(len(fitting), len(column)) || 3*malformed >= len(column) {
		doubt = value.OK
	}
	return fitting, misfit, doubt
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
