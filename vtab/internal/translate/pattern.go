package translate

import (
	"slices"
	"strings"
	"unicode"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// like parses the pattern of a LIKE. It becomes a GLOB, because SQLite's own
// LIKE ignores the case of ASCII letters, and of no others.
func (t *translator) like(subject operand, ignoresCase bool) operand {
	pattern := t.sum()
	escape := ""
	if t.dialect == PostgreSQL || t.dialect == MySQL {
		escape = `\`
	}
	if t.Accept("ESCAPE") {
		given := t.sum()
		if !given.constant {
			return t.refuse("the ESCAPE of a LIKE must be a literal")
		}
		escape = given.value
	}
	if !pattern.constant {
		return t.refuse("the pattern of a LIKE must be a literal")
	}
	subject = t.convert(subject, text)
	if hasOtherLetters(pattern.value) {
		t.plain(subject)
	}
	if subject.width == 0 && t.dialect == SQLServer && !strings.HasSuffix(pattern.value, " ") {
		subject = atom(text, "rtrim(%s)", subject.sql)
	}
	return predicate("%s GLOB %s", padded(subject).at(sumLevel), sqltext.String(t.glob(pattern.value, escape, ignoresCase)))
}

// padded returns a text as a pattern sees it: with the spaces that fill a char(n).
func padded(subject operand) operand {
	if subject.width == 0 {
		return subject
	}
	return atom(text, "substr(%s || printf('%%%ds', ''), 1, %[2]d)", subject.sql, subject.width)
}

// glob returns the GLOB pattern that matches what a LIKE pattern does.
func (t *translator) glob(pattern, escape string, ignoresCase bool) string {
	var b strings.Builder
	for runes := []rune(pattern); len(runes) > 0; runes = runes[1:] {
		switch r := runes[0]; {
		case string(r) == escape && len(runes) == 1:
			t.refuse("a LIKE pattern ends with its escape")
		case string(r) == escape:
			runes = runes[1:]
			b.WriteString(globOfText(string(runes[0]), ignoresCase))
		case r == '%':
			b.WriteByte('*')
		case r == '_':
			b.WriteByte('?')
		case r == '[' && t.dialect == SQLServer:
			end := slices.Index(runes, ']')
			if end < 2 {
				return t.refuse("a [class] of a LIKE pattern is empty or not closed").sql
			}
			b.WriteString(t.class(string(runes[1:end]), ignoresCase))
			runes = runes[end:]
		default:
			b.WriteString(globOfText(string(r), ignoresCase))
		}
	}
	return b.String()
}

// class translates the inside of a SQL Server [class].
func (t *translator) class(inside string, ignoresCase bool) string {
	members, negated := strings.CutPrefix(inside, "^")
	var b strings.Builder
	hasHyphen := false
	for runes := []rune(members); len(runes) > 0; runes = runes[1:] {
		first := runes[0]
		switch {
		case len(runes) > 2 && runes[1] == '-':
			b.WriteString(t.classRange(first, runes[2], ignoresCase))
			runes = runes[2:]
		case first == '-':
			hasHyphen = true
		case ignoresCase:
			b.WriteString(cases(first))
		default:
			b.WriteRune(first)
		}
	}
	if hasHyphen {
		b.WriteByte('-') // it stands for itself only at the end
	}
	if negated {
		return "[^" + b.String() + "]"
	}
	return "[" + b.String() + "]"
}

// classRange translates a range such as A-F. It follows the collation's order,
// in which a case-sensitive one mixes the two cases.
func (t *translator) classRange(first, last rune, ignoresCase bool) string {
	written := string([]rune{first, '-', last})
	lower := strings.ToLower(written)
	switch {
	case '0' <= first && first <= last && last <= '9':
		return written
	case ignoresCase && len(lower) == 3 && 'a' <= lower[0] && lower[0] <= lower[2] && lower[2] <= 'z':
		return strings.ToUpper(lower) + lower
	}
	return t.refuse("the range [%s] depends on the database's collation", written).sql
}

// globOfText returns a GLOB pattern that matches just the given text.
func globOfText(s string, ignoresCase bool) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case ignoresCase && unicode.SimpleFold(r) != r:
			b.WriteString("[" + cases(r) + "]")
		case r == '*' || r == '?' || r == '[':
			b.WriteString("[" + string(r) + "]")
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// cases returns a letter in each of its cases.
func cases(r rune) string {
	all := []rune{unicode.ToUpper(r), r, unicode.ToLower(r)}
	return string(slices.Compact(all))
}

// changedLetters returns the inside of a GLOB class of all the letters that
// upper changes, or that lower does.
func changedLetters(isUpper bool) string {
	change := unicode.ToLower
	if isUpper {
		change = unicode.ToUpper
	}
	var b strings.Builder
	for _, letters := range unicode.CaseRanges {
		first, last := rune(letters.Lo), rune(letters.Hi)
		if last > first+1 && change(first) != first && change(first+1) != first+1 {
			b.WriteString(string([]rune{first, '-', last}))
			continue
		}
		for r := first; r <= last; r++ { // here the two cases may alternate
			if change(r) != r {
				b.WriteRune(r)
			}
		}
	}
	return b.String()
}
