package schema

import (
	"errors"
	"slices"
	"strings"
)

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
