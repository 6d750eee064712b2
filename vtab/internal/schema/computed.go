package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// Computed reports whether the column has an expression, and so takes no field.
func (c *Column) Computed() bool { return c.Expression != "" }

// HasComputed reports whether some column is computed.
func (s *Schema) HasComputed() bool {
	for i := range s.Columns {
		if s.Columns[i].Computed() {
			return true
		}
	}
	return false
}

// HasExpressions reports whether reading a row takes SQLite, for a CHECK or a computed column.
func (s *Schema) HasExpressions() bool { return len(s.Checks) > 0 || s.HasComputed() }

// atExpression reports whether the clause AS (expression) comes next.
func atExpression(p *sqltext.Parser) bool { return p.At("AS (", "GENERATED ALWAYS AS (") }

// parseExpression reads the clause AS (expression).
func (c *Column) parseExpression(p *sqltext.Parser) error {
	p.Accept("AS", "GENERATED ALWAYS AS")
	c.Expression = oneLine(p.Group())
	if c.Expression == "" {
		return errors.New("AS needs an expression, as in total AS (qty * price)")
	}
	return nil
}

// Inputs is what the expression of a computed column reads.
type Inputs struct {
	Columns    []int // those of the file, and computed ones that are declared earlier
	Operands   []int // those of them that hold text, and stand beside an operator of arithmetic
	File, Line bool
}

// InputsOf returns what the expression of the column at the given place reads.
func (s *Schema) InputsOf(column int) Inputs {
	expression := s.Columns[column].Expression
	notYetComputed := func(other int) bool { return other >= column && s.Columns[other].Computed() }
	mentions := func(hidden int) bool {
		return slices.ContainsFunc(sqltext.Tokens(expression), func(t sqltext.Token) bool {
			return t.IsName() && strings.EqualFold(t.Text, HiddenNames[hidden])
		})
	}
	return Inputs{
		Columns:  slices.DeleteFunc(s.mentionedIn(expression), notYetComputed),
		Operands: slices.DeleteFunc(s.textOperandsIn(expression), notYetComputed),
		File:     mentions(File),
		Line:     mentions(Line),
	}
}

// textOperandsIn returns the columns of text that an expression does arithmetic on.
func (s *Schema) textOperandsIn(expression string) (columns []int) {
	isOperator := func(p *sqltext.Parser) bool { return p.At("+", "-", "*", "/", "%") && !p.At("- >") }
	afterOperator := false
	for p := (&sqltext.Parser{Tokens: sqltext.Tokens(expression)}); !p.Done(); {
		atOperator := isOperator(p)
		t := p.Next()
		isName := (t.Kind == sqltext.Word || t.Kind == sqltext.QuotedName) && !p.At("(", "- >", "| |")
		if isName && (afterOperator || isOperator(p)) {
			if i := s.Index(t.Text); i >= 0 && s.Columns[i].Affinity() == "TEXT" {
				columns = append(columns, i)
			}
		}
		afterOperator = atOperator
	}
	return columns
}

// TakeExpressions computes the columns that a list of definitions computes, for a
// schema that stands for an existing table. Its columns keep their types.
func (s *Schema) TakeExpressions(list string) error {
	if list == "" {
		return nil
	}
	given, err := ParseColumns(list)
	if err != nil {
		return fmt.Errorf("types: %w", err)
	}
	for _, c := range given.Columns {
		switch i := s.Index(c.Name); {
		case !c.Computed():
		case i < 0:
			s.Columns = append(s.Columns, c)
		default:
			s.Columns[i].Expression = c.Expression
			s.Columns[i].Default = nil
		}
	}
	return nil
}

// SettleComputed gives each computed column without a type that of its expression,
// and notes in Refusal what is wrong with any. It must be called again if the
// other columns get new types.
func (s *Schema) SettleComputed() {
	if !s.HasComputed() {
		return
	}
	s.Columns = slices.Clone(s.Columns) // they may be shared with the schema that s was copied from
	for i := range s.Columns {
		c := &s.Columns[i]
		if !c.Computed() {
			continue
		}
		c.Refusal = nil
		switch {
		case c.Field > 0 || c.FieldName != "" || c.From > 0 || c.Terminator != "" || c.Overflow || c.Default != nil:
			c.Refusal = errors.New("a computed column takes no field, and so has no FIELD, POSITION, TERMINATED BY, OVERFLOW or DEFAULT")
			c.Expression = "" // a table that is already stored reads it from the file
		case c.untyped:
			c.Refusal = s.inferType(c)
		}
	}
}

// WithoutComputed returns the schema as detection sees it: with only the columns
// that take a field.
func (s *Schema) WithoutComputed() *Schema {
	if !s.HasComputed() {
		return s
	}
	bare := *s
	bare.Columns = slices.DeleteFunc(slices.Clone(s.Columns), func(c Column) bool { return c.Computed() })
	bare.Checks = nil // they refer to columns by their places
	return &bare
}

// WithComputedOf undoes WithoutComputed, and keeps what has been detected since.
func (s *Schema) WithComputedOf(declared *Schema) *Schema {
	whole := *s
	whole.Checks = declared.Checks
	whole.Columns = slices.Clone(s.Columns)
	for i, c := range declared.Columns {
		if c.Computed() {
			whole.Columns = slices.Insert(whole.Columns, i, c)
		}
	}
	return &whole
}

// NameTakenError returns the error for an item of the option types that would
// compute a column of the file.
func NameTakenError(name string) error {
	return fmt.Errorf("column %q is read from the file, so give the computed column another name", name)
}
