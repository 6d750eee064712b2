package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// defineAll reads a column list, or the first CREATE TABLE of a script.
func (s *Schema) defineAll(source string) error {
	p, err := newParser(source)
	if err != nil {
		return err
	}
	whole := *p
	if body := tableBody(*p); body != nil {
		p = body
	} else if inside := whole.group(); whole.done() {
		p = inside
	}
	for _, item := range p.items() {
		if item.done() {
			continue // after a trailing comma
		}
		if err := s.define(item); err != nil {
			return err
		}
	}
	if len(s.Columns) == 0 {
		return errors.New("the schema declares no columns")
	}
	return nil
}

// tableBody returns the inside of the first CREATE TABLE, or nil.
func tableBody(p parser) *parser {
	for ; !p.done(); p.skip() {
		if p.accept("CREATE TABLE", "CREATE TEMP TABLE", "CREATE TEMPORARY TABLE", "CREATE UNLOGGED TABLE", "CREATE OR REPLACE TABLE") {
			for !p.done() && !p.peek().is("(") {
				p.next()
			}
			return p.group()
		}
	}
	return nil
}

// define reads a column definition or a table constraint.
func (s *Schema) define(p *parser) error {
	if isIndex(*p) {
		return nil
	}
	if _, typed := classOf(p.ahead(1).text); typed && !p.peek().is("CONSTRAINT") && !p.peek().is("UNIQUE") || len(p.tokens) == 1 {
		return s.defineColumn(p)
	}
	if p.accept("CONSTRAINT") {
		p.next()
	}
	switch {
	case p.accept("CHECK"):
		return s.parseCheck(p, -1)
	case p.accept("PRIMARY KEY"):
		s.addKey("PRIMARY KEY", columnList(p))
	case p.accept("UNIQUE"):
		s.addKey("UNIQUE", columnList(p))
	case p.accept("FOREIGN KEY"):
		columns := columnList(p)
		if !p.accept("REFERENCES") {
			return errors.New("FOREIGN KEY needs REFERENCES")
		}
		s.parseReference(p, columns)
	default:
		return s.defineColumn(p)
	}
	return nil
}

// isIndex tells MySQL's KEY name (column) from a column such as key CHAR(2).
func isIndex(p parser) bool {
	p.accept("FULLTEXT", "SPATIAL")
	if !p.accept("KEY", "INDEX") {
		return false
	}
	if !p.peek().is("(") {
		if name := p.next(); slices.ContainsFunc(clauses, name.is) || name.is("ENUM") {
			return false
		}
		p.accept("CLUSTERED", "NONCLUSTERED")
	}
	first := p.group().peek()
	return first.isName() && !first.is("MAX")
}

// columnList consumes up to a list of columns in parentheses, and returns their names.
func columnList(p *parser) []string {
	for !p.done() && !p.peek().is("(") {
		p.next()
	}
	var names []string
	for _, item := range p.group().items() {
		names = append(names, item.next().text)
	}
	return names
}

func nameList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = Name(name)
	}
	return "(" + strings.Join(quoted, ", ") + ")"
}

func (s *Schema) addKey(kind string, columns []string) {
	s.Keys = append(s.Keys, kind+" "+nameList(columns))
}

// parseReference reads what follows REFERENCES.
func (s *Schema) parseReference(p *parser, columns []string) {
	key := "FOREIGN KEY " + nameList(columns) + " REFERENCES " + Name(p.name())
	if p.peek().is("(") {
		key += " " + nameList(columnList(p))
	}
	for more := true; more; {
		more = p.accept("MATCH FULL", "MATCH SIMPLE", "NOT DEFERRABLE", "DEFERRABLE", "INITIALLY DEFERRED", "INITIALLY IMMEDIATE")
		for _, event := range []string{"ON DELETE ", "ON UPDATE "} {
			for _, action := range []string{"CASCADE", "RESTRICT", "SET NULL", "SET DEFAULT", "NO ACTION"} {
				if p.accept(event + action) {
					key, more = key+" "+event+action, true
				}
			}
		}
	}
	s.Keys = append(s.Keys, key)
}

// parseCheck reads what follows CHECK.
func (s *Schema) parseCheck(p *parser, column int) error {
	p.accept("NOT FOR REPLICATION")
	inside := p.group()
	if inside.done() {
		return fmt.Errorf("CHECK needs an expression in parentheses, not %q", p.rest())
	}
	s.addCheck(expression(inside), column)
	return nil
}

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
		case slices.ContainsFunc([]string{"char_length", "character_length", "len"}, t.is) && p.ahead(1).is("("):
			p.next()
			b.WriteString("length")
		default:
			b.WriteString(p.source[t.from:p.next().to])
		}
	}
	return b.String()
}

// arrayItems returns the items of the ARRAY[...] in a group as a list.
func arrayItems(p *parser) string {
	all := p.rest()
	for !p.done() {
		if p.next().is("ARRAY") {
			if items, err := newParser(p.next().text); err == nil {
				return "(" + expression(items) + ")"
			}
		}
	}
	return "(" + all + ")"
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
