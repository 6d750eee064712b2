package misuse

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// To SQLite a date is ISO text. Used as a number it is its year, and a function of
// dates gives NULL for whatever it cannot read.

// dateFunction describes one of the functions that read a date.
type dateFunction struct {
	place  int         // of the date among the arguments; modifiers follow it
	result value.Class // Text if it is no date or time
}

var dateFunctions = map[string]dateFunction{
	"date":       {0, value.Date},
	"time":       {0, value.Time},
	"datetime":   {0, value.DateTime},
	"julianday":  {0, value.Text},
	"unixepoch":  {0, value.Text},
	"strftime":   {1, value.Text},
	"date_trunc": {1, value.DateTime},
}

const yearDigits = 4

// These match ISO text, and the prefixes of it that make useful bounds.
var (
	isoDate = regexp.MustCompile(`^(\d{1,4}(-\d\d)?\D*|\d{4}-\d\d-\d\d(\D*|[ T]\d\d.*))$`)
	isoTime = regexp.MustCompile(`^\d\d(:|:\d\d[^aApP]*)?$`)
)

var (
	dateTypes       = strings.Fields("date time datetime timestamp timestamptz")
	numberModifiers = strings.Fields("unixepoch julianday auto") // they say what a number counts
)

// isUnreadDate reports whether the operand has dates that stayed TEXT, as the file spells them.
func (o operand) isUnreadDate() bool {
	return o.dates != nil && (o.dates.Cause == sniff.DateOrder || o.dates.Cause == sniff.ShortYears)
}

// isShortText reports whether the operand is a constant too short to stand for a date, such as empty text.
func (o operand) isShortText() bool {
	text, ok := o.text()
	return ok && len(text) < yearDigits
}

// checkDateAsNumber refuses a date or a time where a number is needed.
func (s *scope) checkDateAsNumber(x ast.Expr, o operand) {
	switch {
	case o.dates != nil:
		s.reportf(x, "%s, since %s", readsAsNumbers, o.dates)
	case o.moment == value.Time:
		s.reportf(x, "would use only the hour of a time; for seconds, write unixepoch(a) - unixepoch(b)")
	case o.moment.IsTemporal():
		s.reportf(x, "would use only the year of a date; write julianday(a) - julianday(b) for the days between two, or date(a, '-30 days') to move one")
	}
}

// checkDateOrder refuses to sort dates by the file's spelling of them.
func (s *scope) checkDateOrder(x ast.Expr, o operand) {
	if o.isUnreadDate() {
		s.reportf(x, "would compare dates as text, since %s", o.dates)
	}
}

// checkDateComparison refuses to compare a date with a number, or with text that is not ISO.
func (s *scope) checkDateComparison(x ast.Expr, date, other operand) {
	if date.formatted && other.number && other.literal != nil {
		s.reportf(x, "would compare the text that strftime gives with a number; write CAST(strftime(...) AS INTEGER)")
	}
	if !date.moment.IsTemporal() {
		return
	}
	pattern, example := isoDate, "'2024-01-31'"
	if date.moment == value.Time {
		pattern, example = isoTime, "'09:30'"
	}
	text, isText := other.text()
	switch {
	case other.number:
		s.reportf(x, "would compare a %s with a number; write it in quotes, as in %s", date.moment, example)
	case isText && hasDigit(text) && !pattern.MatchString(text):
		s.reportf(x, "would compare a %s with text that is not ISO; however the file spells it, write it as in %s", date.moment, example)
	}
}

// isYearBound reports whether a date column is compared with a year. The column
// turns the number into text, which is a prefix of the year's dates.
func isYearBound(date, year operand) bool {
	return date.class.IsTemporal() && date.class != value.Time &&
		year.literal != nil && year.literal.Kind == ast.LitInteger && len(year.literal.Value) == yearDigits
}

// checkDateCast refuses CAST(x AS DATE), since SQLite takes DATE for a type of number.
func (s *scope) checkDateCast(x *ast.CastExpr, o operand) {
	_, isText := o.text()
	if x.Type != nil && slices.Contains(dateTypes, fold(x.Type.Name)) && (isText || o.moment.IsTemporal() || o.dates != nil) {
		s.reportf(x, "would give a number, since SQLite has no such type; write date(...), time(...) or datetime(...)")
	}
}

// dateCall checks a call of one of the dateFunctions, and returns what is known of its values.
func (s *scope) dateCall(x *ast.FuncCall, name string, arguments []operand) operand {
	function := dateFunctions[name]
	result := operand{moment: function.result, formatted: name == "strftime"}
	if len(arguments) <= function.place {
		return result
	}
	if name == "strftime" {
		s.checkFormat(x, arguments[0])
	}
	date, modifiers := arguments[function.place], arguments[function.place+1:]
	switch {
	case date.isUnreadDate():
		s.reportf(x, "cannot read the dates, since %s", date.dates)
	case date.class == value.Integer && name != "date_trunc" && !explainsNumber(modifiers):
		s.reportf(x, "would read whole numbers as Julian days; for 20240131 declare the column DATE with types, and otherwise add 'unixepoch' or 'julianday'")
	case date.moment.IsTemporal():
		for _, modifier := range modifiers {
			if text, ok := modifier.text(); ok && s.givesNull("date('2024-01-31', ?)", text) {
				s.reportf(x, "would give NULL, since %.40q does not apply to a date; modifiers are like '+7 days', '-1 month' and 'start of month'", text)
			}
		}
	}
	return result
}

// explainsNumber reports whether the modifiers could say what a number counts.
func explainsNumber(modifiers []operand) bool {
	if len(modifiers) == 0 {
		return false
	}
	text, ok := modifiers[0].text()
	return !ok || slices.Contains(numberModifiers, fold(text))
}

// checkFormat checks the first argument of strftime.
func (s *scope) checkFormat(x ast.Expr, format operand) {
	if format.moment.IsTemporal() || format.dates != nil {
		s.reportf(x, "has the date first; write the format first, as in strftime('%%Y-%%m', day)")
	}
	if text, ok := format.text(); ok && text != "" && s.givesNull("strftime(?, '2024-01-31')", text) {
		s.reportf(x, "would give NULL, since SQLite does not know a part of that format; it has %%Y, %%m, %%d, %%H, %%M, %%S, %%w and %%V, and no names of months or days")
	}
}

// givesNull asks SQLite whether an expression with one parameter is NULL.
func (c *checker) givesNull(expression, parameter string) bool {
	rows, err := c.conn.QueryStrings("SELECT 'null' WHERE "+expression+" IS NULL", cell.OfString(parameter))
	return err == nil && len(rows) > 0
}
