package translate

import (
	"fmt"
	"strconv"
	"strings"
)

// call parses a call of a function.
func (t *translator) call() operand {
	t.Accept("pg_catalog .")
	if t.Ahead(1).Is(".") {
		return t.refuse("the function %s is not built in", t.Name())
	}
	name := strings.ToLower(t.Next().Text)
	t.expect("(")
	if o, ok := t.specialCall(name); ok {
		t.expect(")")
		return o
	}
	arguments := t.list(")")
	if present, ok := clocks[name]; ok && len(arguments) == 0 {
		return present
	}
	// Each function is known by its name and its number of arguments.
	signature := fmt.Sprint(name, "/", len(arguments))
	for _, family := range []func(string, []operand) (operand, bool){t.textCall, t.numberCall, t.dateCall} {
		if o, ok := family(signature, arguments); ok {
			return o
		}
	}
	if len(arguments) > 0 {
		switch name {
		case "coalesce", "isnull", "ifnull", "nvl", "nullif":
			return t.nullCall(name, arguments)
		case "num_nulls":
			return countOf("IS NULL", arguments)
		case "num_nonnulls":
			return countOf("IS NOT NULL", arguments)
		}
	}
	return t.refuse("the function %s has no translation", name)
}

// specialCall parses the arguments of a function that has a syntax of its own.
func (t *translator) specialCall(name string) (operand, bool) {
	switch {
	case name == "cast":
		o := t.expression()
		t.expect("AS")
		return t.cast(o, ParseType(t.Parser)), true
	case name == "convert" && t.dialect == SQLServer:
		target := ParseType(t.Parser)
		t.expect(",")
		return t.cast(t.expression(), target), true
	case name == "extract", name == "datepart":
		field := t.Next().Text
		t.Accept("FROM", ",")
		return t.extract(field, t.expression()), true
	case name == "datediff" && t.dialect == SQLServer:
		t.expect("day ,")
		from := t.dateArgument(t.expression())
		t.expect(",")
		return daysBetween(from, t.dateArgument(t.expression())), true
	case name == "dateadd":
		unit := t.Next().Text
		t.expect(",")
		amount := t.parseInterval(t.expression().sql + " " + unit)
		t.expect(",")
		return t.addMoments(t.dateArgument(t.expression()), "+", amount), true
	case name == "position":
		part := t.sum()
		t.expect("IN")
		return t.position(t.sum(), part), true
	case name == "trim" && t.Accept("BOTH FROM"):
		return t.textCall("trim/1", []operand{t.expression()})
	case name == "substring":
		arguments := []operand{t.expression()}
		for t.Accept(",", "FROM") || len(arguments) == 2 && t.Accept("FOR") {
			arguments = append(arguments, t.expression())
		}
		return t.substring(arguments), true
	}
	return operand{}, false
}

func (t *translator) nullCall(name string, arguments []operand) operand {
	if len(arguments) == 1 {
		if name == "isnull" { // MySQL's
			return predicate("%s IS NULL", arguments[0].at(sumLevel))
		}
		return arguments[0]
	}
	if name == "nullif" {
		o := t.plain(arguments[0]).rounded()
		o.sql = fmt.Sprintf("CASE WHEN %s THEN NULL ELSE %s END", t.compare(o, "=", arguments[1]).sql, o.sql)
		o.level = atomLevel
		o.constant = false
		o.quoted = false
		o.span = nil
		return o
	}
	arguments, result := t.unify(arguments)
	list := make([]string, len(arguments))
	for i, argument := range arguments {
		list[i] = t.plain(argument).sql
	}
	result.sql = "coalesce(" + strings.Join(list, ", ") + ")"
	return result
}

// countOf counts the arguments that pass a test.
func countOf(test string, arguments []operand) operand {
	terms := make([]string, len(arguments))
	for i, argument := range arguments {
		terms[i] = "(" + argument.at(sumLevel) + " " + test + ")"
	}
	return operand{sql: strings.Join(terms, " + "), kind: integer, level: sumLevel}
}

func (t *translator) numberCall(signature string, arguments []operand) (operand, bool) {
	switch signature {
	case "abs/1":
		o := t.number(arguments[0]).rounded()
		o.sql = "abs(" + o.sql + ")"
		o.level = atomLevel
		return o, true
	case "mod/2":
		return t.multiply(arguments[0], "MOD", arguments[1]), true
	case "round/1":
		return t.round(arguments[0], 0), true
	case "round/2":
		return t.round(arguments[0], t.wholeLiteral(arguments[1])), true
	case "sign/1":
		return t.wholeNumber(arguments[0], "sign(%[1]s)"), true
	// SQLite has trunc, floor and ceil only if it was built with them.
	case "trunc/1":
		if arguments[0].kind.isDate() { // Oracle's
			return t.truncateDate("day", arguments[0]), true
		}
		return t.wholeNumber(arguments[0], "CAST(%[1]s AS INTEGER)"), true
	case "floor/1":
		return t.wholeNumber(arguments[0], "(CAST(%[1]s AS INTEGER) - (%[1]s < CAST(%[1]s AS INTEGER)))"), true
	case "ceil/1", "ceiling/1":
		return t.wholeNumber(arguments[0], "(CAST(%[1]s AS INTEGER) + (%[1]s > CAST(%[1]s AS INTEGER)))"), true
	}
	return operand{}, false
}

// wholeNumber applies a function whose result is whole, but still divides as its argument does.
func (t *translator) wholeNumber(argument operand, format string) operand {
	o := t.number(argument).rounded()
	if t.dialect == PostgreSQL && o.kind == integer {
		o.kind = float
	}
	return atom(o.kind, format, o.at(sumLevel))
}

// wholeLiteral returns the value of an argument that must be a whole number as it stands.
func (t *translator) wholeLiteral(o operand) int {
	n, err := strconv.Atoi(o.sql)
	if err != nil {
		t.refuse("a position, a length or a count of digits must be a literal")
	}
	return n
}

func (t *translator) dateCall(signature string, arguments []operand) (operand, bool) {
	switch signature {
	case "year/1", "month/1", "day/1", "hour/1", "minute/1":
		return t.extract(strings.TrimSuffix(signature, "/1"), arguments[0]), true
	case "dayofmonth/1":
		return t.extract("day", arguments[0]), true
	case "date_part/2":
		return t.extract(arguments[0].value, arguments[1]), true
	case "date_trunc/2":
		return t.truncateDate(arguments[0].value, arguments[1]), true
	case "date/1":
		return t.cast(arguments[0], Type{name: "DATE"}), true
	case "datediff/2":
		return daysBetween(t.dateArgument(arguments[1]), t.dateArgument(arguments[0])), true
	case "to_days/1":
		return daysBetween(atom(date, "'0000-01-01'"), t.dateArgument(arguments[0])), true
	case "to_date/2":
		if strings.EqualFold(arguments[1].value, "YYYY-MM-DD") {
			return t.convert(arguments[0], date), true
		}
	}
	return operand{}, false
}

func (t *translator) dateArgument(o operand) operand {
	if o.kind.isDate() {
		return o
	}
	return t.convert(o, timestamp)
}
