package schema

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
	"github.com/flatsift/flatsift/vtab/internal/translate"
)

// origin is what a pasted script says of its table as a whole.
type origin struct {
	dialect     translate.Dialect
	collation   string          // MySQL's default for the table
	disabled    map[string]bool // by the lower-case name of a constraint
	allDisabled bool            // NOCHECK CONSTRAINT ALL
	inScript    bool            // the columns of a CREATE TABLE are being read
}

// isDisabled reports whether the script leaves a constraint switched off.
// NOCHECK CONSTRAINT ALL covers only checks and foreign keys.
func (o *origin) isDisabled(name string, coveredByAll bool) bool {
	if disabled, ok := o.disabled[strings.ToLower(name)]; ok {
		return disabled
	}
	return coveredByAll && o.allDisabled
}

// mysqlEscapes turns the backslash before a quote in MySQL's strings into a second quote.
var mysqlEscapes = strings.NewReplacer(`\\`, `\\`, `\'`, `''`)

// mysqlNotEnforced matches a comment that MySQL writes, and reads as SQL.
var mysqlNotEnforced = regexp.MustCompile(`/\*!\d* NOT ENFORCED \*/`)

// defineAll reads a column list, or a script that creates one table.
func (s *Schema) defineAll(source string) error {
	if strings.Contains(source, "TABLE `") {
		source = mysqlEscapes.Replace(source)
	}
	p, err := sqltext.NewParser(mysqlNotEnforced.ReplaceAllString(source, " NOT ENFORCED "))
	if err != nil {
		return err
	}
	script := *p
	table, body := nextTable(&script)
	if body == nil {
		s.origin.dialect = translate.Detect(*p)
		body = p.Unwrapped()
	} else {
		s.origin.dialect = translate.DetectScript(*p, *body)
		s.origin.collation = tableCollation(script)
		s.origin.inScript = true
		defer func() { s.origin.inScript = false }()
	}
	changes := alterations(script, table)
	s.origin.noteDisabled(changes)
	for _, item := range body.Items() {
		if item.Done() {
			continue // after a trailing comma
		}
		if err := s.define(item); err != nil {
			return err
		}
	}
	if len(s.Columns) == 0 {
		return errors.New("the schema declares no columns")
	}
	other, otherBody := nextTable(&script)
	if otherBody != nil {
		return fmt.Errorf("the schema creates both %s and %s; give only the table to read", table, other)
	}
	for _, change := range changes {
		if err := s.alter(&change); err != nil {
			return err
		}
	}
	return nil
}

// nextTable consumes up to the end of a CREATE TABLE's column list, and returns
// the table's name and that list, or nil if there is none.
func nextTable(p *sqltext.Parser) (name string, body *sqltext.Parser) {
	starts := []string{"CREATE TABLE", "CREATE TEMP TABLE", "CREATE TEMPORARY TABLE", "CREATE GLOBAL TEMPORARY TABLE",
		"CREATE UNLOGGED TABLE", "CREATE FOREIGN TABLE", "CREATE OR REPLACE TABLE"}
	p.SkipTo(starts...)
	if !p.Accept(starts...) {
		return "", nil
	}
	p.Accept("IF NOT EXISTS")
	if p.Peek().IsName() {
		name = p.Name()
	}
	p.SkipTo("(")
	return name, p.Group()
}

// tableCollation finds MySQL's COLLATE=name after a table's columns.
func tableCollation(p sqltext.Parser) string {
	p.SkipTo("COLLATE", ";", "GO")
	if !p.Accept("COLLATE =", "COLLATE") {
		return ""
	}
	return p.Name()
}

// alterations returns each change that an ALTER TABLE makes to the table.
func alterations(p sqltext.Parser, table string) []sqltext.Parser {
	var changes []sqltext.Parser
	for {
		p.SkipTo("ALTER TABLE")
		if !p.Accept("ALTER TABLE") {
			return changes
		}
		p.Accept("IF EXISTS")
		p.Accept("ONLY")
		if !strings.EqualFold(p.Name(), table) {
			continue
		}
		p.Accept("WITH CHECK", "WITH NOCHECK") // these are about the rows already there
		statement := p
		p.SkipTo(";", "GO", "ALTER TABLE", "CREATE")
		statement.Tokens = statement.Tokens[:len(statement.Tokens)-len(p.Tokens)]
		if statement.At("NOCHECK CONSTRAINT", "CHECK CONSTRAINT") {
			changes = append(changes, statement) // its commas separate names
			continue
		}
		for _, change := range statement.Items() {
			changes = append(changes, *change)
		}
	}
}

// noteDisabled finds which constraints are switched off once all changes are made.
func (o *origin) noteDisabled(changes []sqltext.Parser) {
	o.disabled = map[string]bool{}
	for _, p := range changes {
		off := p.At("NOCHECK", "DISABLE", "DROP")
		switch {
		case p.Accept("NOCHECK CONSTRAINT ALL", "CHECK CONSTRAINT ALL"):
			clear(o.disabled)
			o.allDisabled = off
		case p.Accept("NOCHECK CONSTRAINT", "CHECK CONSTRAINT", "DISABLE CONSTRAINT", "ENABLE CONSTRAINT",
			"ENABLE NOVALIDATE CONSTRAINT"):
			for _, item := range p.Items() {
				o.disabled[strings.ToLower(item.Name())] = off
			}
		case p.Accept("ADD CONSTRAINT"):
			o.disabled[strings.ToLower(p.Name())] = false
		case p.Accept("ALTER CHECK", "ALTER CONSTRAINT", "MODIFY CONSTRAINT"):
			name := strings.ToLower(p.Name())
			o.disabled[name] = !parseEnforced(&p)
		}
	}
}

// alter reads a constraint or a default that a dump adds after creating the table.
func (s *Schema) alter(p *sqltext.Parser) error {
	if p.Accept("MODIFY") { // Oracle's MODIFY (column NOT NULL ENABLE)
		p = p.Unwrapped()
		column := s.Index(p.Next().Text)
		if column < 0 || !p.At("CONSTRAINT", "NOT NULL") {
			return nil
		}
		return s.parseColumnConstraint(p, column)
	}
	if !p.Accept("ADD") {
		return nil
	}
	added := *p
	constraintName(&added)
	switch {
	case added.At("PRIMARY KEY", "UNIQUE", "FOREIGN KEY", "CHECK"):
		return s.parseTableConstraint(p)
	case added.Accept("DEFAULT"): // SQL Server's DEFAULT (0) FOR column
		value := added
		added.SkipTo("FOR")
		added.Next()
		if column := s.Index(added.Name()); column >= 0 {
			return s.Columns[column].parseDefault(&value)
		}
	}
	return nil
}
