package schema

import (
	"errors"
	"fmt"
	"strings"
)

// mysqlEscapes turns the backslash before a quote in MySQL's strings into a second quote.
var mysqlEscapes = strings.NewReplacer(`\\`, `\\`, `\'`, `''`)

// defineAll reads a column list, or a script that creates one table.
func (s *Schema) defineAll(source string) error {
	if strings.Contains(source, "TABLE `") {
		source = mysqlEscapes.Replace(source)
	}
	p, err := newParser(source)
	if err != nil {
		return err
	}
	script := *p
	table, body := nextTable(&script)
	if whole := *p; body == nil {
		if body = whole.group(); !whole.done() {
			body = p
		}
	}
	for _, item := range body.items() {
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
	rest := script
	if other, body := nextTable(&rest); body != nil {
		return fmt.Errorf("the schema creates both %s and %s; give only the table to read", table, other)
	}
	return s.alter(&script, table)
}

// nextTable consumes up to the end of a CREATE TABLE's column list, and returns
// the table's name and that list, or nil if there is none.
func nextTable(p *parser) (name string, body *parser) {
	for ; !p.done(); p.skip() {
		if p.accept("CREATE TABLE", "CREATE TEMP TABLE", "CREATE TEMPORARY TABLE", "CREATE UNLOGGED TABLE", "CREATE OR REPLACE TABLE") {
			if p.accept("IF NOT EXISTS"); p.peek().isName() {
				name = p.name()
			}
			for !p.done() && !p.peek().is("(") {
				p.next()
			}
			return name, p.group()
		}
	}
	return "", nil
}

// alter reads the constraints and defaults that dumps add to a table after creating it.
func (s *Schema) alter(p *parser, table string) error {
	for !p.done() {
		if !p.accept("ALTER TABLE ONLY", "ALTER TABLE") {
			p.skip()
			continue
		}
		ours := strings.EqualFold(p.name(), table)
		p.accept("WITH CHECK", "WITH NOCHECK")
		for more := ours; more && p.accept("ADD"); more = p.accept(",") {
			if p.accept("CONSTRAINT") {
				p.next()
			}
			if err := s.add(p); err != nil {
				return err
			}
		}
	}
	return nil
}

// add reads what follows ALTER TABLE ... ADD.
func (s *Schema) add(p *parser) error {
	if p.accept("DEFAULT") { // SQL Server's DEFAULT (0) FOR column
		value := *p
		if p.skip(); p.accept("FOR") {
			if i := s.Index(p.name()); i >= 0 {
				return s.Columns[i].parseDefault(&value)
			}
		}
		return nil
	}
	if t := p.peek(); t.is("PRIMARY") || t.is("UNIQUE") || t.is("FOREIGN") || t.is("CHECK") {
		return s.define(p)
	}
	return nil
}
