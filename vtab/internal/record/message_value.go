package record

import (
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// appendFault says why a column's parser refused text. Advice that names another
// type or a FORMAT is given only if that takes the text.
func appendFault(out []byte, c *schema.Column, parser value.Parser, fault value.Fault, text []byte) []byte {
	if hint := valueHint(parser, fault, text); hint != NoHint {
		return appendOptionHint(out, hint, parser)
	}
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
		return append(out, " has a leading zero (declare TEXT)"...)
	case value.PhoneNumber:
		return append(out, " looks like a telephone number (declare TEXT)"...)
	case value.OtherCurrency:
		if parser.Unit == "" {
			return fmt.Appendf(out, " is in %s, but the column's other amounts name no currency (declare UNIT '%[1]s' or UNIT ANY)", value.Currency(text))
		}
		return fmt.Appendf(out, " is in %s, but the column's currency is %s (UNIT ANY takes any currency)", value.Currency(text), parser.Unit)
	case value.UnsettledOrder, value.ContraryOrder: // it is a date in neither order
		return appendMisfit(out, c)
	case value.ShortYear:
		if layouts := value.FittingFormats(c.Class, text); len(layouts) > 0 {
			return appendFormats(append(out, " has a two-digit year"...), layouts)
		}
	default:
	}
	return appendTypeAdvice(appendMisfit(out, c), parser, text)
}

func appendOutOfRange(out []byte, c *schema.Column) []byte {
	out = append(append(out, " does not fit "...), c.TypeName...)
	if c.Unsigned && !strings.Contains(c.TypeName, "UNSIGNED") {
		out = append(out, " UNSIGNED"...)
	}
	return out
}

// appendOptionHint words the fault of a value that another option may accept.
func appendOptionHint(out []byte, hint Hint, parser value.Parser) []byte {
	switch {
	case hint == HintLeadingZeros:
		return append(out, " has a leading zero (declare TEXT, or set leading_zeros = accept)"...)
	case hint == HintDecimalMark:
		return append(out, " has two readings (set decimal = '.' or decimal = ',')"...)
	case hint == HintDecimalPoint:
		return append(out, " is not a number with a decimal comma (see the decimal option)"...)
	case hint == HintDecimalComma:
		return append(out, " is not a number with a decimal point (see the decimal option)"...)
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

// appendTypeAdvice names a declaration that takes text, if a usual one does.
func appendTypeAdvice(out []byte, parser value.Parser, text []byte) []byte {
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
