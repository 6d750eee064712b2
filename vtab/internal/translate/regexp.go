package translate

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// regexp translates a match with a regular expression: PostgreSQL's ~ and ~*,
// REGEXP, RLIKE and regexp_like all come here. Our REGEXP has Go's syntax.
func (t *translator) regexp(subject, pattern operand, ignoresCase bool) operand {
	switch {
	case t.dialect == SQLServer:
		return t.refuse("its regular expressions have no translation")
	case !pattern.constant:
		return t.refuse("a regular expression must be a literal")
	}
	writer := regexpWriter{dialect: t.dialect, rest: pattern.value}
	translated, err := writer.translate(ignoresCase)
	if err != nil {
		return t.refuse("in its regular expression, %w", err)
	}
	return predicate("%s REGEXP %s", padded(t.textArgument(subject)).at(sumLevel), sqltext.String(translated))
}

// regexpWithFlags translates regexp_like with its third argument.
func (t *translator) regexpWithFlags(subject, pattern, flags operand) operand {
	if !flags.constant || flags.value != "i" && flags.value != "c" {
		return t.refuse("of the flags of regexp_like, only 'i' and 'c' have a translation")
	}
	return t.regexp(subject, pattern, flags.value == "i")
}

// regexpWriter rewrites another database's pattern for package regexp. It passes
// on only what it knows to mean the same there.
type regexpWriter struct {
	dialect Dialect
	rest    string // of the pattern
	out     strings.Builder
	err     error
}

func (w *regexpWriter) translate(ignoresCase bool) (string, error) {
	if ignoresCase {
		w.out.WriteString("(?i)")
	}
	if w.dialect == PostgreSQL && strings.Contains(w.rest, ".") {
		w.out.WriteString("(?s)") // its dot matches a line break
	}
	for w.rest != "" {
		w.item()
	}
	if w.err != nil {
		return "", w.err
	}
	_, err := regexp.Compile(w.out.String())
	return w.out.String(), err
}

// refuse names the start of the rest as having no translation, and drops it all.
func (w *regexpWriter) refuse() {
	w.err = fmt.Errorf("%.12q has no translation", w.rest)
	w.rest = ""
}

func (w *regexpWriter) at(prefix string) bool { return strings.HasPrefix(w.rest, prefix) }

// replace takes so many bytes of the pattern, and writes something else.
func (w *regexpWriter) replace(length int, with string) {
	w.out.WriteString(with)
	w.rest = w.rest[length:]
}

func (w *regexpWriter) copy(length int) { w.replace(length, w.rest[:length]) }

func (w *regexpWriter) item() {
	switch {
	case w.at(`\`):
		w.escape(false)
	case w.at("["):
		w.set()
	case w.at("{"):
		w.bound()
	case w.at("(?:") && w.dialect != Oracle:
		w.copy(len("(?:"))
	case w.at("(?"):
		w.refuse()
	case w.at("$") && w.dialect == MySQL: // it also matches before a last line break
		if after := strings.TrimLeft(w.rest[1:], ")"); after != "" && after[0] != '|' {
			w.refuse()
			return
		}
		w.replace(1, `\n?$`)
	default:
		w.copy(1)
	}
}

// bound copies {2}, {2,} or {2,5}. Go takes any other brace for itself, where others do not.
func (w *regexpWriter) bound() {
	inside, _, closed := strings.Cut(w.rest[1:], "}")
	least, most, _ := strings.Cut(inside, ",")
	if !closed || !isCount(least) || most != "" && !isCount(most) {
		w.refuse()
		return
	}
	w.copy(len(inside) + len("{}"))
}

func isCount(s string) bool {
	return s == "0" || s != "" && s[0] != '0' && strings.Trim(s, "0123456789") == ""
}

// members returns the inside of a set for a named class, or "" for one that has no
// translation. Go's own classes hold only ASCII, and those of the databases do not.
func (w *regexpWriter) members(class string) string {
	const letters = `\p{L}\p{M}` // the vowels of Indian scripts are marks
	digits := `\p{Nd}`
	if w.dialect == PostgreSQL {
		digits = "0-9"
	}
	return map[string]string{
		"alpha": letters, "upper": `\p{Lu}`, "lower": `\p{Ll}`, "digit": digits, "xdigit": "0-9A-Fa-f",
		"alnum": letters + `\p{Nd}`, "word": letters + `\p{Nd}_`, "space": `\t-\r\p{Z}`,
	}[class]
}

var classOfEscape = map[rune]string{'d': "digit", 's': "space", 'w': "word"}

// escape translates a backslash and the character after it.
func (w *regexpWriter) escape(inSet bool) {
	r, _ := utf8.DecodeRuneInString(w.rest[1:])
	members := w.members(classOfEscape[unicode.ToLower(r)])
	switch {
	case r >= utf8.RuneSelf:
		w.refuse()
	case !unicode.IsLetter(r) && !unicode.IsDigit(r), strings.ContainsRune("tnrf", r) && w.dialect != Oracle:
		w.copy(2)
	case members != "" && unicode.IsLower(r) && inSet:
		w.replace(2, members)
	case members != "" && unicode.IsLower(r):
		w.replace(2, "["+members+"]")
	case members != "" && !inSet:
		w.replace(2, "[^"+members+"]")
	default:
		w.refuse()
	}
}

// set translates a bracket expression.
func (w *regexpWriter) set() {
	w.copy(1)
	if w.at("^") {
		w.copy(1)
	}
	if w.at("]") {
		w.copy(1)
	}
	for w.rest != "" && !w.at("]") {
		switch {
		case w.at("[:"):
			class, _, closed := strings.Cut(w.rest[len("[:"):], ":]")
			if !closed || w.members(class) == "" {
				w.refuse()
				return
			}
			w.replace(len(class)+len("[::]"), w.members(class))
		case w.at("[."), w.at("[="), w.dialect == MySQL && (w.at("[") || w.at("&&") || w.at("--")):
			w.refuse() // collating elements, and MySQL's operations on sets
		case w.at(`\`) && w.dialect == Oracle:
			w.replace(1, `\\`) // it stands for itself
		case w.at(`\`):
			w.escape(true)
		default:
			w.copy(1)
		}
	}
}
