package translate

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var numberSyntax = regexp.MustCompile(`^[-+]?(?:\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

func (t *translator) numberLiteral(s string) operand {
	match := numberSyntax.FindStringSubmatch(s)
	if match == nil {
		return t.refuse("%q is not a number that SQLite has", s)
	}
	o := atom(integer, "%s", s)
	if s[0] == '-' || s[0] == '+' {
		o.level = productLevel
	}
	if match[1] != "" {
		o.kind = decimal
		o.scale = anyScale
	} else if _, fraction, ok := strings.Cut(s, "."); ok {
		o.kind = decimal
		o.scale = len(fraction)
	}
	return o
}

// number returns o, which must be a number.
func (t *translator) number(o operand) operand {
	if o.quoted || !o.kind.isNumber() {
		return t.convert(o, decimal)
	}
	return o
}

func widerScale(a, b int) int {
	if a == anyScale || b == anyScale {
		return anyScale
	}
	return max(a, b)
}

// rounded removes the error of computing decimals in binary, by which 0.1 + 0.2
// is not 0.3. Without a known scale, it keeps the 15 digits that a float holds.
func (o operand) rounded() operand {
	switch {
	case o.magnitude == "" || o.scale == 0:
	case o.scale == anyScale:
		o.sql = fmt.Sprintf("round(%s, 15 - length(CAST(%s AS INTEGER)))", o.sql, o.magnitude)
		o.level = atomLevel
	default:
		o.sql = fmt.Sprintf("round(%s, %d)", o.sql, o.scale)
		o.level = atomLevel
	}
	o.magnitude = ""
	return o
}

// size returns SQL for the size of the terms that a number was computed from.
func (o operand) size() string { return cmp.Or(o.magnitude, "abs("+o.sql+")") }

// numbers returns the two sides of an operator, and the type of its result.
func (t *translator) numbers(left, right operand) (operand, operand, kind) {
	if left.quoted {
		left = t.convert(left, right.kind)
	}
	if right.quoted {
		right = t.convert(right, left.kind)
	}
	left, right = t.number(left), t.number(right)
	return left, right, max(left.kind, right.kind, integer)
}

// add translates + and -.
func (t *translator) add(left operand, operator string, right operand) operand {
	isMoment := func(o operand) bool { return date <= o.kind && o.kind <= interval }
	switch {
	case isMoment(left) || isMoment(right):
		return t.addMoments(left, operator, right)
	case t.dialect == SQLServer && operator == "+" && left.kind == text && right.kind == text:
		return t.concatenate(left, right)
	}
	left, right, k := t.numbers(left, right)
	o := operand{sql: left.at(sumLevel) + " " + operator + " " + right.at(productLevel), kind: k, level: sumLevel}
	if k == decimal {
		o.scale = widerScale(left.scale, right.scale)
		o.magnitude = left.size() + " + " + right.size()
	}
	return o
}

// multiply translates *, /, %, and MySQL's DIV and MOD.
func (t *translator) multiply(left operand, operator string, right operand) operand {
	left, right, k := t.numbers(left.rounded(), right.rounded())
	o := operand{kind: k, level: productLevel}
	switch operator {
	case "*":
		o.sql = left.at(productLevel) + " * " + right.at(atomLevel)
		o.scale = left.scale + right.scale
		if widerScale(left.scale, right.scale) == anyScale {
			o.scale = anyScale
		}
	case "/":
		t.failIfZero(left, right)
		o.sql = left.at(productLevel) + " / " + right.at(atomLevel)
		// Only PostgreSQL and SQL Server drop the fraction of a quotient of integers.
		if k != integer || t.dialect == MySQL || t.dialect == Oracle {
			o.sql = "CAST(" + left.sql + " AS REAL) / " + right.at(atomLevel)
			o.kind = max(k, decimal)
			o.scale = anyScale
		}
	default:
		return t.divideWhole(left, operator, right, k)
	}
	if o.kind == decimal {
		o.magnitude = o.size()
	}
	return o
}

// divideWhole translates %, MOD and DIV. SQLite's operators take only integers,
// so decimals are scaled up to whole numbers first.
func (t *translator) divideWhole(left operand, operator string, right operand, k kind) operand {
	scale := widerScale(left.scale, right.scale)
	if k == float || scale == anyScale {
		return t.refuse("%s needs numbers with a known scale", operator)
	}
	whole := func(o operand) string {
		if k == integer {
			return o.at(atomLevel)
		}
		return fmt.Sprintf("CAST(round(%s * 1e%d) AS INTEGER)", o.at(productLevel), scale)
	}
	o := operand{sql: whole(left) + " % " + whole(right), kind: k, level: productLevel, scale: scale}
	switch {
	case operator == "DIV":
		o = operand{sql: whole(left) + " / " + whole(right), kind: integer, level: productLevel}
	case scale > 0:
		o.sql += fmt.Sprintf(" / 1e%d", scale)
	}
	if t.dialect == Oracle { // where MOD(x, 0) is x
		o.sql = fmt.Sprintf("CASE %s WHEN 0 THEN %s ELSE %s END", right.sql, left.sql, o.sql)
		return o
	}
	t.failIfZero(left, right)
	return o
}

// failIfZero makes a division by zero reject the row.
func (t *translator) failIfZero(dividend, divisor operand) {
	constant, err := strconv.ParseFloat(divisor.sql, 64)
	if err != nil || constant == 0 {
		t.failures = append(t.failures, divisor.at(sumLevel)+" = 0 AND "+dividend.at(sumLevel)+" IS NOT NULL")
	}
}

// round rounds a decimal half away from zero. The factor lifts a half that
// binary holds as a little less, such as 2.675.
func (t *translator) round(o operand, digits int) operand {
	o = t.number(o).rounded()
	switch {
	case o.kind == float:
		return t.refuse("databases differ in how they round a float")
	case digits < 0:
		return t.refuse("SQLite does not round to tens")
	case o.scale != anyScale && o.scale <= digits:
		return o
	}
	result := atom(decimal, "round(%s * 1.0000000000000002, %d)", o.at(productLevel), digits)
	result.scale = digits
	return result
}
