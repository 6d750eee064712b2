package translate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// unify converts operands to the one type that holds them all. It returns them,
// and an operand of that type that has no SQL yet.
func (t *translator) unify(operands []operand) ([]operand, operand) {
	var common operand
	for _, o := range operands {
		if !o.quoted {
			common.kind = max(common.kind, o.kind)
		}
		common.ignoresCase = common.ignoresCase || o.ignoresCase
		common.ignoresPadding = common.ignoresPadding || o.ignoresPadding
	}
	if common.kind == null && slices.ContainsFunc(operands, func(o operand) bool { return o.quoted }) {
		common.kind = text
	}
	if common.kind >= array {
		t.refuse("only IS NULL can test %s", common.kind)
	}
	converted := make([]operand, len(operands))
	for i, o := range operands {
		converted[i] = t.convert(o, common.kind)
		common.scale = widerScale(common.scale, converted[i].scale)
	}
	return converted, common
}

// convert changes an operand's type in the ways that need no cast.
func (t *translator) convert(o operand, to kind) operand {
	switch {
	case o.kind == null:
		return o
	case o.quoted:
		return t.readLiteral(o.value, to)
	case o.kind == to, o.kind == text && to == label:
		return o.rounded()
	case o.kind.isNumber() && to.isNumber() && o.kind < to:
		o = o.rounded()
		o.kind = to
		return o
	case o.kind == date && to == timestamp:
		return operand{sql: o.at(atomLevel) + " || ' 00:00:00'", kind: timestamp, level: sumLevel}
	}
	return t.refuse("it has %s where %s belongs", o.kind, to)
}

func (t *translator) compare(left operand, operator string, right operand) operand {
	operands, common := t.unify([]operand{left, right})
	left, right = operands[0], operands[1]
	if common.kind != text && common.kind != label {
		return predicate("%s %s %s", left.at(sumLevel), operator, right.at(sumLevel))
	}
	switch operator {
	case "=", "<>", "IS", "IS NOT":
		return t.equalTexts(left, operator, right, common)
	}
	// Empty text comes first in every collation. Oracle orders by code point, as SQLite does.
	isEmpty := left.constant && left.value == "" || right.constant && right.value == ""
	if common.kind == label || !isEmpty && t.dialect != Oracle {
		return t.refuse("the order of text depends on the database's collation")
	}
	return predicate("%s %s %s", t.plain(left).unpadded(common), operator, t.plain(right).unpadded(common))
}

// equalTexts translates =, <>, IS and IS NOT between texts.
func (t *translator) equalTexts(left operand, operator string, right, common operand) operand {
	if left.constant || right.recased != "" {
		left, right = right, left
	}
	var pattern string
	switch {
	case left.recased != "" && left.recased == right.sql: // upper(x) = x
		left, pattern = right, "*["+changedLetters(left.isUpper)+"]*"
		operator = map[string]string{"=": "<>", "<>": "="}[operator]
	case common.ignoresCase && right.constant && hasOtherLetters(right.value):
		pattern = globOfText(strings.TrimRight(right.value, " "), true)
	default:
		if !right.constant || hasOtherLetters(right.value) {
			t.plain(left)
		}
		return predicate("%s%s %s %s", left.unpadded(common), collate(common), operator, t.plain(right).unpadded(common))
	}
	switch operator {
	case "=":
		return predicate("%s GLOB %s", left.unpadded(common), sqltext.String(pattern))
	case "<>":
		return predicate("%s NOT GLOB %s", left.unpadded(common), sqltext.String(pattern))
	}
	return t.refuse("SQLite knows the case of ASCII letters only")
}

func (t *translator) in(left operand, items []operand) operand {
	operands, common := t.unify(append([]operand{left}, items...))
	left, items = operands[0], operands[1:]
	needsCare := func(o operand) bool { return !o.constant || hasOtherLetters(o.value) }
	if (common.ignoresCase || left.recased != "") && slices.ContainsFunc(items, needsCare) {
		result := t.compare(left, "=", items[0])
		for _, item := range items[1:] {
			result = t.join(result, "OR", t.compare(left, "=", item), orLevel)
		}
		return result
	}
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = t.plain(item).unpadded(common)
	}
	return predicate("%s%s IN (%s)", left.unpadded(common), collate(common), strings.Join(list, ", "))
}

// plain refuses the result of upper or lower. SQLite changes only ASCII letters,
// so it is right only beside ASCII literals, and callers see to those.
func (t *translator) plain(o operand) operand {
	if o.recased != "" {
		return t.refuse("SQLite's upper and lower change ASCII letters only")
	}
	return o
}

// unpadded returns SQL for one side of a comparison, without trailing spaces if
// the comparison ignores them.
func (o operand) unpadded(common operand) string {
	switch {
	case !common.ignoresPadding || o.width > 0:
		return o.at(productLevel)
	case o.constant:
		return sqltext.String(strings.TrimRight(o.value, " "))
	}
	return "rtrim(" + o.sql + ")"
}

func collate(common operand) string {
	if common.ignoresCase {
		return " COLLATE NOCASE"
	}
	return ""
}

// hasOtherLetters reports whether text has a letter beyond ASCII that has another case.
func hasOtherLetters(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII && unicode.SimpleFold(r) != r })
}
