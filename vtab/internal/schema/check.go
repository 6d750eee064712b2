package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// parseCheck reads what follows CHECK.
func (s *Schema) parseCheck(p *parser, column int) error {
	p.accept("NOT FOR REPLICATION")
	inside := p.group()
	if inside.done() {
		return fmt.Errorf("CHECK needs an expression in parentheses, not %q", p.rest())
	}
	written, text := inside.rest(), expression(inside)
	// A stored table is parsed again, and must then have the same check.
	if again, err := newParser(text); err != nil || again.done() || expression(again) != text {
		return fmt.Errorf("CHECK (%s) is not an expression", written)
	}
	if sqlServerPattern.MatchString(text) {
		return fmt.Errorf("CHECK (%s): SQLite's LIKE has no [classes]; write the pattern for GLOB", text)
	}
	s.addCheck(text, column)
	return nil
}

var sqlServerPattern = regexp.MustCompile(`(?i)\]\)* (not )?like '[^']*\[[^']*\]`)

// functions holds SQLite's names for those of other databases.
var functions = map[string]string{"char_length": "length", "character_length": "length", "len": "length", "btrim": "trim"}

// expression consumes an expression, and returns it in SQLite's dialect as far
// as other databases' dumps depart from what their users wrote.
func expression(p *parser) string {
	var b strings.Builder
	for previous := p.peek().from; !p.done(); skipCasts(p) {
		t := p.peek()
		if t.from > previous {
			b.WriteByte(' ')
		}
		switch previous = t.to; {
		case p.accept("= ANY"):
			b.WriteString("IN " + arrayItems(p.group()))
		case p.accept("< > ALL"):
			b.WriteString("NOT IN " + arrayItems(p.group()))
		case p.accept("~ ~"):
			b.WriteString("LIKE")
		case t.kind == str:
			b.WriteString(String(p.next().text))
		case t.kind == word && t.text[0] == '_' && p.ahead(1).kind == str && p.ahead(1).from == t.to: // MySQL's _utf8mb4'text'
			p.next()
		case t.kind == word && functions[strings.ToLower(t.text)] != "" && p.ahead(1).is("("):
			b.WriteString(functions[strings.ToLower(p.next().text)])
		default:
			b.WriteString(p.source[t.from:p.next().to])
		}
	}
	return b.String()
}

// arrayItems returns the items of the ARRAY[...] in a group as a list.
func arrayItems(p *parser) string {
	all := *p
	for !p.done() {
		if p.next().is("ARRAY") {
			if items, err := newParser(p.next().text); err == nil {
				return "(" + expression(items) + ")"
			}
		}
	}
	return "(" + expression(&all) + ")"
}

func (s *Schema) addCheck(expression string, column int) {
	s.Checks = append(s.Checks, Check{Expression: expression, Column: column})
}

// Reads returns the places of the columns that a check mentions.
func (s *Schema) Reads(c Check) []int {
	var columns []int
	p, _ := newParser(c.Expression) // it was parsed before
	for _, t := range p.tokens {
		if i := s.Index(t.text); i >= 0 && (t.kind == word || t.kind == quotedName) && !slices.Contains(columns, i) {
			columns = append(columns, i)
		}
	}
	return columns
}
