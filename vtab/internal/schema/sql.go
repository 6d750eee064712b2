package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// String returns text as an SQL string.
func String(text string) string { return sqltext.String(text) }

// Name returns name as a quoted SQL identifier.
func Name(name string) string { return sqltext.Name(name) }

// stringList returns texts as SQL strings in parentheses.
func stringList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = String(text)
	}
	return "(" + strings.Join(quoted, ", ") + ")"
}

// Definitions returns the columns and constraints as table arguments, which
// Parse reads back as the same.
func (s *Schema) Definitions() []string {
	return s.list((*Column).Definition, s.Checks, Check.definition)
}

// StoredDefinitions returns the columns and constraints of an ordinary table
// that holds the good rows unchanged. It leaves out the checks that such a table
// cannot hold; the flatfile table has enforced them already.
func (s *Schema) StoredDefinitions() []string {
	define := func(c *Column) string { return Name(c.Name) + " " + c.Affinity() + c.constraints() }
	return s.list(define, slices.DeleteFunc(slices.Clone(s.Checks), Check.needsMoreThanSQLite), Check.storedDefinition)
}

func (s *Schema) list(define func(*Column) string, checks []Check, defineCheck func(Check) string) []string {
	var list []string
	for i := range s.Columns {
		list = append(list, define(&s.Columns[i]))
	}
	for _, check := range checks {
		clause := defineCheck(check)
		if check.Column >= 0 {
			list[check.Column] += " " + clause
		} else {
			list = append(list, clause)
		}
	}
	return slices.Concat(list, s.Keys)
}

// Collate returns the column's COLLATE clause after a space, or "".
func (c *Column) Collate() string {
	if c.Collation == "" {
		return ""
	}
	return " COLLATE " + Name(c.Collation)
}

func (c *Column) constraints() string {
	text := ""
	if c.NotNull {
		text += " NOT NULL"
	}
	if c.Default != nil {
		text += " DEFAULT " + c.Default.SQL
	}
	return text + c.Collate()
}

// Definition returns the column as a table argument, without its checks.
func (c *Column) Definition() string {
	text := Name(c.Name) + " " + c.TypeName
	add := func(present bool, clause string) {
		if present {
			text += " " + clause
		}
	}
	add(c.Fractions, "OR REAL")
	add(c.WithTimeZone && !slices.Contains(zonedTypes, c.TypeName), "WITH TIME ZONE")
	if c.Format != nil {
		text += " FORMAT " + String(c.Format.Layout)
	}
	if c.Picture != nil {
		text += " PICTURE " + String(c.Picture.Text)
	}
	add(c.Unit != "", "UNIT "+String(c.Unit))
	add(c.AnyUnit && c.Unit == "", "UNIT ANY")
	words := c.NullIf
	if hasUsualWords(words) {
		text += " NULL IF MISSING"
		words = unusualWords(words)
	}
	add(len(words) > 0, "NULL IF "+stringList(words))
	add(c.Computed(), "AS ("+c.Expression+")")
	text += c.constraints()
	add(c.ExactText, "EXACT")
	add(c.Zerofill, "ZEROFILL")
	add(c.Field > 0, fmt.Sprint("FIELD ", c.Field))
	add(c.FieldName != "", "FIELD "+String(c.FieldName))
	add(c.From > 0, fmt.Sprintf("POSITION(%d:%d)", c.From, c.To))
	add(c.Terminator != "", "TERMINATED BY "+String(escape(c.Terminator)))
	add(c.Optional, "OPTIONAL")
	add(c.Overflow, "OVERFLOW")
	return text
}
