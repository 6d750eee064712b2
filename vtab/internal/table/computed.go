package table

import (
	"errors"
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/function"
	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// computation is the statement that gives a computed column's value.
type computation struct {
	statement *modernc.Stmt
	inputs    schema.Inputs
}

// prepareComputations prepares a statement for each computed column.
func (c *checker) prepareComputations(s *schema.Schema) error {
	if !s.HasComputed() {
		return nil
	}
	if err := c.conn.CreateFunctions(function.All()...); err != nil {
		return err
	}
	for i := range s.Columns {
		column := &s.Columns[i]
		if !column.Computed() {
			continue
		}
		inputs := s.InputsOf(i)
		from := parametersFor(s, inputs.Columns)
		if inputs.File {
			from += ", CAST(? AS TEXT) AS _file"
		}
		if inputs.Line {
			from += ", CAST(? AS INTEGER) AS _line"
		}
		result := "(" + column.Expression + ")"
		if column.Class == value.Text { // a number is spelled as SQLite spells it
			result = "CAST(" + result + " AS TEXT)"
		}
		statement, err := c.conn.Prepare(fmt.Sprintf("SELECT %s FROM (SELECT %s)", result, from))
		if err != nil {
			return expressionError(s, column, err)
		}
		c.computations = append(c.computations, computation{statement, inputs})
	}
	return nil
}

// expressionError words SQLite's refusal of a computed column's expression.
func expressionError(s *schema.Schema, column *schema.Column, err error) error {
	reason := err.Error()
	if name, ok := strings.CutPrefix(reason, "no such column: "); ok && s.Index(name) >= 0 {
		reason = "it can use only the computed columns before it, and " + name + " is not one"
	}
	return fmt.Errorf("column %q: AS (%s): %s", column.Name, column.Expression, reason)
}

// validateComputations refuses what SQLite allows in a query but not in a generated
// column, such as a subquery or random().
func (c *checker) validateComputations(s *schema.Schema) error {
	for i := range s.Columns {
		column := &s.Columns[i]
		if !column.Computed() {
			continue
		}
		if err := c.validateExpression(s, i); err != nil {
			return expressionError(s, column, err)
		}
	}
	return nil
}

func (c *checker) validateExpression(s *schema.Schema, column int) error {
	expression := s.Columns[column].Expression
	if schema.ReadsClock(expression) {
		return errors.New("it depends on the time or the time zone, so each scan could give another value")
	}
	if err := validatePatterns(expression); err != nil {
		return err
	}
	definitions := []string{"_file", "_line"}
	for _, input := range s.InputsOf(column).Columns {
		definitions = append(definitions, schema.Name(s.Columns[input].Name))
	}
	definitions = append(definitions, schema.Name(s.Columns[column].Name)+" AS ("+expression+")")
	if err := c.conn.Exec("CREATE TABLE computed(" + strings.Join(definitions, ", ") + ")"); err != nil {
		return err
	}
	return c.conn.Exec("DROP TABLE computed")
}

// Compute is part of record.Checker.
func (c *checker) Compute(place int, values []cell.Value, origin record.Origin) (cell.Value, error) {
	computation := &c.computations[place]
	c.setArguments(values, computation.inputs.Columns)
	if computation.inputs.File {
		var file cell.Value
		if origin.File != "" {
			file = cell.OfString(origin.File)
		}
		c.arguments = append(c.arguments, file)
	}
	if computation.inputs.Line {
		c.arguments = append(c.arguments, cell.OfInt(origin.Line))
	}
	statement := computation.statement
	statement.Reset() // only now, as the last result borrowed from it
	if err := statement.Bind(c.arguments); err != nil {
		return cell.Value{}, err
	}
	row, err := statement.Step()
	if row == nil {
		return cell.Value{}, err
	}
	return row[0], nil
}
