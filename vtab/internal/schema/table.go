package schema

import (
	"errors"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// define reads a column definition or a table constraint.
func (s *Schema) define(p *sqltext.Parser) error {
	if isPassedOver(*p) {
		return nil
	}
	// A keyword before a type is a column's name, as in check TEXT.
	_, typed := classOf(p.Ahead(1).Text)
	isColumn := typed && !p.At("CONSTRAINT", "UNIQUE") || len(p.Tokens) == 1
	if isColumn || !p.At("CONSTRAINT", "CHECK", "PRIMARY KEY", "UNIQUE", "FOREIGN KEY") {
		return s.defineColumn(p)
	}
	return s.parseTableConstraint(p)
}

// isPassedOver reports whether an item of a table is an index, or something
// else that says nothing of one row.
func isPassedOver(p sqltext.Parser) bool {
	return isIndex(p) || p.At("PERIOD FOR", "EXCLUDE USING", "EXCLUDE (", "SUPPLEMENTAL LOG")
}

// isIndex tells MySQL's KEY name (column) from a column such as key CHAR(2).
func isIndex(p sqltext.Parser) bool {
	p.Accept("FULLTEXT", "SPATIAL", "VECTOR")
	if !p.Accept("KEY", "INDEX") {
		return false
	}
	if !p.At("(") {
		if p.At(clauses...) || p.At("ENUM") {
			return false
		}
		p.Next()
		if p.At("CLUSTERED", "NONCLUSTERED", "COLUMNSTORE", "HASH", "USING") {
			return true
		}
	}
	inside := p.Group()
	return inside.At("(") || inside.Peek().IsName() && !inside.At("MAX")
}

// constraintName consumes CONSTRAINT and the name after it, if they come next.
func constraintName(p *sqltext.Parser) string {
	if !p.Accept("CONSTRAINT") {
		return ""
	}
	return p.Next().Text
}

func (s *Schema) parseTableConstraint(p *sqltext.Parser) error {
	name := constraintName(p)
	switch {
	case p.Accept("CHECK"):
		return s.parseCheck(p, name, -1)
	case p.Accept("PRIMARY KEY"):
		s.parseKey(p, name, "PRIMARY KEY", columnList(p))
	case p.Accept("UNIQUE"):
		s.parseKey(p, name, "UNIQUE", columnList(p))
	case p.Accept("FOREIGN KEY"):
		columns := columnList(p)
		if !p.Accept("REFERENCES") {
			return errors.New("FOREIGN KEY needs REFERENCES")
		}
		s.parseReference(p, name, columns)
	case !p.At("EXCLUDE"):
		return s.defineColumn(p)
	}
	return nil
}

func (s *Schema) parseColumnConstraint(p *sqltext.Parser, column int) error {
	c := &s.Columns[column]
	name := constraintName(p)
	switch {
	case p.Accept("NOT NULL"):
		if parseEnforced(p) && !s.origin.isDisabled(name, false) {
			c.NotNull = true
		}
	case p.Accept("CHECK"):
		return s.parseCheck(p, name, column)
	case p.Accept("PRIMARY KEY"):
		s.parseKey(p, name, "PRIMARY KEY", []string{c.Name})
	case p.Accept("UNIQUE KEY", "UNIQUE"):
		s.parseKey(p, name, "UNIQUE", []string{c.Name})
	case p.Accept("FOREIGN KEY REFERENCES", "REFERENCES"):
		s.parseReference(p, name, []string{c.Name})
	case p.Accept("FOREIGN KEY"):
		return errors.New("FOREIGN KEY needs REFERENCES")
	}
	return nil
}

// parseEnforced reads the words that may follow a constraint, and reports
// whether they leave it in force. One that is only NOT VALID or NOVALIDATE
// still holds for new rows.
func parseEnforced(p *sqltext.Parser) bool {
	enforced := true
	for {
		switch {
		case p.Accept("DISABLE", "NOT ENFORCED"):
			enforced = false
		case p.Accept("USING INDEX"): // and how Oracle stores it
			p.SkipTo("ENABLE", "DISABLE", "NOT NULL", "DEFAULT", "CHECK", "CONSTRAINT", "REFERENCES", ",", ";", "ALTER")
		case p.Accept("ENABLE", "ENFORCED", "VALIDATE", "NOVALIDATE", "RELY", "NORELY", "NOT VALID", "NO INHERIT",
			"NOT DEFERRABLE", "DEFERRABLE", "INITIALLY DEFERRED", "INITIALLY IMMEDIATE"):
		default:
			return enforced
		}
	}
}

// columnList consumes up to a list of columns in parentheses, and returns their
// names, or nil if one of them is an expression or is missing.
func columnList(p *sqltext.Parser) []string {
	p.SkipTo("(")
	var names []string
	for _, item := range p.Group().Items() {
		if item.At("(") || item.Done() {
			return nil
		}
		names = append(names, item.Next().Text)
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

// parseKey reads what follows a PRIMARY KEY or UNIQUE. A key on an expression
// is passed over, as SQLite's tables have none.
func (s *Schema) parseKey(p *sqltext.Parser, name, kind string, columns []string) {
	if parseEnforced(p) && !s.origin.isDisabled(name, false) && columns != nil {
		s.Keys = append(s.Keys, kind+" "+nameList(columns))
	}
}

// parseReference reads what follows REFERENCES.
func (s *Schema) parseReference(p *sqltext.Parser, name string, columns []string) {
	key := []string{"FOREIGN KEY", nameList(columns), "REFERENCES", Name(p.Name())}
	if p.At("(") {
		if parentColumns := columnList(p); parentColumns != nil {
			key = append(key, nameList(parentColumns))
		}
	}
	for more := true; more; {
		more = p.Accept("MATCH FULL", "MATCH SIMPLE", "NOT DEFERRABLE", "DEFERRABLE", "INITIALLY DEFERRED", "INITIALLY IMMEDIATE")
		for _, event := range []string{"ON DELETE ", "ON UPDATE "} {
			for _, action := range []string{"CASCADE", "RESTRICT", "SET NULL", "SET DEFAULT", "NO ACTION"} {
				if p.Accept(event + action) {
					key = append(key, event+action)
					more = true
				}
			}
		}
	}
	if parseEnforced(p) && !s.origin.isDisabled(name, true) {
		s.Keys = append(s.Keys, strings.Join(key, " "))
	}
}
