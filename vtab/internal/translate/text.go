package translate

import (
	"strings"
)

// textArgument returns o, which must be text.
func (t *translator) textArgument(o operand) operand { return t.plain(t.convert(o, text)) }

// derivedText returns text that is computed from another, and compares by its collation.
func (t *translator) derivedText(from operand, format string, arguments ...any) operand {
	t.textArgument(from)
	o := atom(text, format, arguments...)
	if t.dialect == SQLServer || t.dialect == MySQL {
		o.ignoresCase = from.ignoresCase
		o.ignoresPadding = from.ignoresPadding
	}
	if t.dialect == Oracle {
		o.sql = "nullif(" + o.sql + ", '')"
	}
	return o
}

func (t *translator) concatenate(left, right operand) operand {
	left, right = t.textArgument(left), t.textArgument(right)
	left.ignoresCase = left.ignoresCase || right.ignoresCase
	left.ignoresPadding = left.ignoresPadding || right.ignoresPadding
	if t.dialect == Oracle { // where NULL is the empty text
		return t.derivedText(left, "coalesce(%s, '') || coalesce(%s, '')", left.sql, right.sql)
	}
	return t.derivedText(left, "(%s || %s)", left.at(atomLevel), right.at(atomLevel))
}

func (t *translator) textCall(signature string, arguments []operand) (operand, bool) {
	if len(arguments) == 0 {
		return operand{}, false
	}
	first := arguments[0]
	switch signature {
	case "length/1", "char_length/1", "character_length/1", "len/1", "octet_length/1", "lengthb/1":
		return t.length(signature, t.textArgument(first)), true
	case "upper/1", "ucase/1":
		return t.recase(t.textArgument(first), true), true
	case "lower/1", "lcase/1":
		return t.recase(t.textArgument(first), false), true
	case "trim/1", "btrim/1", "ltrim/1", "rtrim/1":
		name := strings.TrimPrefix(strings.TrimSuffix(signature, "/1"), "b")
		return t.derivedText(first, "%s(%s)", name, first.sql), true
	case "btrim/2", "ltrim/2", "rtrim/2":
		name := strings.TrimPrefix(strings.TrimSuffix(signature, "/2"), "b")
		return t.derivedText(first, "%s(%s, %s)", name, first.sql, t.sought(first, arguments[1]).sql), true
	case "replace/3":
		return t.derivedText(first, "replace(%s, %s, %s)", first.sql, t.sought(first, arguments[1]).sql, t.replacement(arguments[2])), true
	case "substr/2", "substr/3":
		return t.substring(arguments), true
	case "left/2":
		return t.substring([]operand{first, atom(integer, "1"), arguments[1]}), true
	case "right/2":
		n := t.positiveLiteral(arguments[1])
		return t.derivedText(first, "substr(%s, -%d)", first.sql, n), true
	case "strpos/2", "instr/2":
		return t.position(first, arguments[1]), true
	case "charindex/2", "locate/2":
		return t.position(arguments[1], first), true
	case "json_valid/1", "isjson/1":
		return atom(integer, "CASE WHEN %[1]s IS NOT NULL THEN json_valid(%[1]s)%[2]s END", first.at(atomLevel), jsonShape(signature, first)), true
	case "regexp_like/2":
		return t.regexp(first, arguments[1], first.ignoresCase), true
	case "regexp_like/3":
		return t.regexpWithFlags(first, arguments[1], arguments[2]), true
	}
	return operand{}, false
}

// jsonShape returns the further test of SQL Server's isjson, which takes only objects and arrays.
func jsonShape(signature string, o operand) string {
	if signature != "isjson/1" {
		return ""
	}
	return " AND ltrim(" + o.sql + ", char(32, 9, 10, 13)) GLOB '[[{]*'"
}

func (t *translator) length(signature string, o operand) operand {
	countsBytes := signature == "octet_length/1" || signature == "lengthb/1" || signature == "length/1" && t.dialect == MySQL
	switch {
	case o.width > 0 && (countsBytes || t.dialect == Oracle):
		return t.refuse("this length counts the spaces that fill a CHAR")
	case countsBytes:
		return atom(integer, "length(CAST(%s AS BLOB))", o.sql)
	case signature == "len/1":
		return atom(integer, "length(rtrim(%s))", o.sql)
	}
	return atom(integer, "length(%s)", o.sql)
}

// recase translates upper and lower. See [translator.plain] for where the result may stand.
func (t *translator) recase(o operand, isUpper bool) operand {
	if o.ignoresCase && t.dialect != PostgreSQL {
		return o // no comparison can tell the difference
	}
	name := "lower"
	if isUpper {
		name = "upper"
	}
	result := t.derivedText(o, "%s(%s)", name, o.sql)
	result.recased = o.sql
	result.isUpper = isUpper
	return result
}

func (t *translator) substring(arguments []operand) operand {
	o := arguments[0]
	switch len(arguments) {
	case 2:
		return t.derivedText(o, "substr(%s, %d)", o.sql, t.positiveLiteral(arguments[1]))
	case 3:
		return t.derivedText(o, "substr(%s, %d, %d)", o.sql, t.positiveLiteral(arguments[1]), t.positiveLiteral(arguments[2]))
	}
	return t.refuse("this substring has no translation")
}

func (t *translator) positiveLiteral(o operand) int {
	n := t.wholeLiteral(o)
	if n < 1 {
		t.refuse("databases differ on a position or a length below 1")
	}
	return n
}

func (t *translator) position(whole, part operand) operand {
	return atom(integer, "instr(%s, %s)", t.textArgument(whole).sql, t.sought(whole, part).sql)
}

// sought returns text to search for in another. SQLite's searches heed case.
func (t *translator) sought(whole, part operand) operand {
	part = t.textArgument(part)
	hasNoLetters := part.constant && strings.ToLower(part.value) == strings.ToUpper(part.value)
	if (whole.ignoresCase || part.ignoresCase) && !hasNoLetters {
		return t.refuse("SQLite cannot search for letters in either case")
	}
	return part
}

// replacement returns the last argument of replace, where Oracle takes NULL for empty text.
func (t *translator) replacement(o operand) string {
	if t.dialect == Oracle {
		return "coalesce(" + t.textArgument(o).sql + ", '')"
	}
	return t.textArgument(o).sql
}
