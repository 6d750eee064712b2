package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// kind is the type of a part of an expression.
type kind uint8

// Among the numbers, and from date to timestamp, a later kind holds an earlier one.
const (
	null kind = iota
	boolean
	integer
	decimal
	float
	text
	label // of a PostgreSQL enum: text whose order is not known
	date
	timestamp // ISO text in UTC, without an offset
	timeOfDay
	interval // a number of seconds
	array
	opaque // a column that can only be tested for NULL
)

func (k kind) String() string {
	return [...]string{"NULL", "a boolean", "an integer", "a decimal", "a float", "text", "a type of your own",
		"a date", "a timestamp", "a time", "an interval", "an array", "a value of this type"}[k]
}

func (k kind) isNumber() bool { return boolean <= k && k <= float }

func (k kind) isDate() bool { return k == date || k == timestamp }

// level says how tightly a piece of SQL binds, and so when it needs parentheses.
type level uint8

const (
	atomLevel level = iota
	productLevel
	sumLevel
	compareLevel
	notLevel
	andLevel
	orLevel
)

// anyScale is the scale of a decimal that may have any number of digits after its point.
const anyScale = -1

// operand is a translated part of an expression.
type operand struct {
	sql   string
	level level
	kind  kind

	quoted   bool   // a string literal, which takes the type of what it meets
	constant bool   // a text whose value is known
	value    string // that value

	scale     int    // digits after a decimal's point
	magnitude string // of a decimal that has yet to be rounded: SQL for the size of its terms

	ignoresCase    bool
	ignoresPadding bool   // trailing spaces do not count
	width          int    // of a PostgreSQL char(n)
	recased        string // of upper(x) and lower(x): x
	isUpper        bool

	span  *span     // the parts of an interval literal
	items []operand // of an array
}

// at returns the operand's SQL for a place that takes the given level or a tighter one.
func (o operand) at(l level) string {
	if o.level > l {
		return "(" + o.sql + ")"
	}
	return o.sql
}

// atom returns an operand that needs no parentheses, such as a call.
func atom(k kind, format string, arguments ...any) operand {
	return operand{sql: fmt.Sprintf(format, arguments...), kind: k}
}

// predicate returns a comparison.
func predicate(format string, arguments ...any) operand {
	return operand{sql: fmt.Sprintf(format, arguments...), kind: boolean, level: compareLevel}
}

func not(o operand) operand {
	return operand{sql: "NOT " + o.at(productLevel), kind: boolean, level: notLevel}
}

func textConstant(s string) operand {
	return operand{sql: sqltext.String(s), kind: text, constant: true, value: s}
}

// condition returns o, which must be true or false.
func (t *translator) condition(o operand) operand {
	if o.quoted || o.kind > integer {
		return t.convert(o, boolean)
	}
	return o
}

// textTypes lists the types that compare as text does.
var textTypes = strings.Fields("TEXT VARCHAR CHAR NVARCHAR NCHAR CHARACTER VARCHAR2 NVARCHAR2 BPCHAR CITEXT STRING " +
	"TINYTEXT MEDIUMTEXT LONGTEXT SYSNAME NAME")

// column translates the name of a column.
func (t *translator) column(name string) operand {
	c, found := t.columns(name)
	if !found {
		return t.refuse("there is no column %q", name)
	}
	o := atom(opaque, "%s", sqltext.Name(c.Name))
	switch c.Type.Class {
	case value.Boolean:
		o.kind = boolean
	case value.Integer:
		o.kind = integer
		if c.Type.Fractions {
			o.kind = decimal
			o.scale = anyScale
		}
	case value.Decimal, value.Money:
		o.kind = decimal
		o.scale = c.Type.Scale
		if c.Type.Size == 0 {
			o.scale = anyScale
		}
	case value.Real:
		o.kind = float
	case value.Date:
		o.kind = date
	case value.DateTime:
		o = atom(timestamp, "replace(%s, '+00:00', '')", o.sql)
	case value.Time:
		o = atom(timeOfDay, "replace(%s, '+00:00', '')", o.sql)
	case value.Text:
		o = t.textColumn(c, o)
	}
	return o
}

// textColumn gives a text column the rules by which its database compares it.
func (t *translator) textColumn(c Column, o operand) operand {
	switch {
	case c.Type.Syntax == value.UUID:
		o.kind = label
		o.ignoresCase = true
		return o
	case c.TypeName == "USER-DEFINED" || c.TypeName == "ENUM":
		o.kind = label
	case slices.Contains(textTypes, c.TypeName):
		o.kind = text
	default:
		return o
	}
	collation := strings.ToLower(c.Collation) + "_"
	o.ignoresCase = strings.Contains(collation, "_ci_") || c.TypeName == "CITEXT"
	isPadded := slices.Contains([]string{"CHAR", "NCHAR", "CHARACTER", "BPCHAR"}, c.TypeName)
	switch t.dialect {
	case SQLServer, MySQL:
		o.ignoresCase = o.ignoresCase || c.Collation == ""
		o.ignoresPadding = !strings.Contains(collation, "_0900_") && !strings.Contains(collation, "_nopad_")
	default:
		if isPadded {
			o.sql = "rtrim(" + o.sql + ")"
			o.ignoresPadding = true
			o.width = max(c.Type.Size, 1)
		}
	}
	if t.dialect == Oracle && !isPadded {
		o.sql = "nullif(" + o.sql + ", '')" // Oracle has no empty text
	}
	return o
}
