package record

import (
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// appendFault says why a column's parser refused text. A hint that names another
// type or a FORMAT is given only if that takes the text.
func appendFault(out []byte, c *schema.Column, parser value.Parser, fault value.Fault, text []byte) []byte {
	switch fault {
	case value.OutOfRange:
		return appendOutOfRange(out, c)
	case value.Inexact:
		if c.Class == value.Date {
			return append(out, " has a time of day, which a DATE would lose (declare DATETIME)"...)
		}
		if acceptsAs(value.Integer, parser, text) {
			return append(out, " has more digits than a double keeps (declare INTEGER or TEXT)"...)
		}
		return append(out, " has more digits than a double keeps (declare TEXT)"...)
	case value.LeadingZero:
		parser.RejectZeros = false
		if !accepts(parser, text) {
			return append(out, " has a leading zero (declare TEXT)"...)
		}
		return append(out, " has a leading zero (declare TEXT, or set leading_zeros = accept)"...)
	case value.PhoneNumber:
		return append(out, " looks like a telephone number (declare TEXT)"...)
	case value.OtherCurrency:
		if parser.Unit == "" {
			return fmt.Appendf(out, " is in %s, but the column's other amounts name no currency (declare UNIT '%[1]s' or UNIT ANY)", value.Currency(text))
		}
		return fmt.Appendf(out, " is in %s, but the column's currency is %s (UNIT ANY takes any currency)", value.Currency(text), parser.Unit)
	case value.UnsettledMark:
		return append(out, " has two readings (set decimal = '.' or decimal = ',')"...)
	case value.ContraryMark:
		if parser.Mark == value.Comma {
			return append(out, " is not a number with a decimal comma (see the decimal option)"...)
		}
		return append(out, " is not a number with a decimal point (see the decimal option)"...)
	case value.UnsettledOrder, value.ContraryOrder:
		return appendOrderFault(out, c, parser, text)
	case value.ShortYear:
		if layouts := value.FittingFormats(c.Class, text); len(layouts) > 0 {
			return appendFormats(append(out, " has a two-digit year"...), layouts)
		}
	default:
	}
	return appendHint(appendMisfit(out, c), parser, text)
}

func appendOutOfRange(out []byte, c *schema.Column) []byte {
	out = append(append(out, " does not fit "...), c.TypeName...)
	if c.Unsigned && !strings.Contains(c.TypeName, "UNSIGNED") {
		out = append(out, " UNSIGNED"...)
	}
	return out
}

func appendOrderFault(out []byte, c *schema.Column, parser value.Parser, text []byte) []byte {
	dayFirst, monthFirst := parser, parser
	dayFirst.Order, monthFirst.Order = value.DayFirst, value.MonthFirst
	dayFirst.Class, monthFirst.Class = value.DateTime, value.DateTime
	switch {
	case !accepts(dayFirst, text) && !accepts(monthFirst, text):
		return appendMisfit(out, c)
	case parser.Order == value.DayFirst:
		return append(out, " is not a date with the day first (see date_order and FORMAT)"...)
	case parser.Order == value.MonthFirst:
		return append(out, " is not a date with the month first (see date_order and FORMAT)"...)
	}
	return append(out, " could be day first or month first (set date_order = dmy or mdy, or give a FORMAT)"...)
}

func appendMisfit(out []byte, c *schema.Column) []byte {
	if c.Syntax == value.JSON {
		return append(out, " is not JSON"...)
	}
	out = append(out, " is not a"...)
	if strings.IndexByte("AEIO", c.TypeName[0]) >= 0 { // the U of UUID sounds as a consonant
		out = append(out, 'n')
	}
	out = append(append(out, ' '), c.TypeName...)
	if c.Format != nil {
		out = append(append(append(out, " of FORMAT '"...), c.Format.Layout...), '\'')
	}
	return out
}

// appendHint names a declaration that takes text, if a usual one does.
func appendHint(out []byte, parser value.Parser, text []byte) []byte {
	if parser.Class.IsTemporal() && parser.Format == nil {
		return appendFormats(out, value.FittingFormats(parser.Class, text))
	}
	if !parser.Class.IsNumber() || parser.Class == value.Money {
		return out
	}
	percentage := parser
	percentage.Unit = "%"
	sign, _ := value.CurrencySign(text)
	switch {
	case parser.Class == value.Integer && acceptsAs(value.Real, parser, text):
		return append(out, " (declare REAL)"...)
	case parser.Unit != "":
	case len(sign) > 0 && acceptsAs(value.Money, parser, text):
		return append(out, " (declare MONEY)"...)
	case accepts(percentage, text):
		return append(out, " (declare UNIT '%')"...)
	}
	return out
}

// acceptsAs reports whether text would be a value if its column had another class.
func acceptsAs(class value.Class, parser value.Parser, text []byte) bool {
	parser.Type = value.Type{Class: class, Unit: parser.Unit}
	return accepts(parser, text)
}

func appendFormats(out []byte, layouts []string) []byte {
	if len(layouts) == 0 {
		return out
	}
	return fmt.Appendf(out, " (it fits FORMAT '%s')", strings.Join(layouts, "' or '"))
}
