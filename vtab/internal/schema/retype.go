package schema

import (
	"fmt"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// applyTypes changes the declared columns that the option types names: each
// takes the new type and the new clauses, and keeps its other constraints. A
// computed column is added. The option is then removed, as the columns say it all. With no declared columns
// it is left for inference.
func (s *Schema) applyTypes() error {
	if len(s.Columns) == 0 || !s.Settings.Has("types") {
		return nil
	}
	p, err := sqltext.NewParser(s.Types)
	if err != nil {
		return fmt.Errorf("types: %w", err)
	}
	// These may be shared with the schema that s was copied from.
	s.Columns = slices.Clone(s.Columns)
	s.Checks = slices.Clone(s.Checks)
	s.Keys = slices.Clone(s.Keys)
	for _, item := range p.Unwrapped().Items() {
		if item.Done() {
			continue // after a trailing comma
		}
		if err := s.retype(item); err != nil {
			return fmt.Errorf("types: %w", err)
		}
	}
	delete(s.Settings, "types")
	s.Types = ""
	return nil
}

// retype reads one item of the option types.
func (s *Schema) retype(p *sqltext.Parser) error {
	name := p.Peek().Text
	column := s.Index(name)
	clause := *p
	clause.SkipTo("AS (")
	computes := !clause.Done()
	switch {
	case column < 0 && computes:
		return s.defineColumn(p)
	case column < 0:
		return fmt.Errorf("there is no column %q; did you mean %s?", name, s.Nearest(name))
	case computes && !s.Columns[column].Computed():
		return NameTakenError(name)
	}
	p.Next()
	c := &s.Columns[column]
	declared := c.Default
	c.Default = nil
	err := s.parseColumn(p, column)
	if err == nil && c.Default == nil && declared != nil {
		err = c.setDefault(declared.written)
	}
	if err != nil {
		return fmt.Errorf("column %q: %w", name, err)
	}
	return nil
}

// keepFormatAndUnit carries a FORMAT, a UNIT or a PICTURE over from the column's former type,
// if it suits the new one.
func (c *Column) keepFormatAndUnit(former value.Type) {
	if c.Class == former.Class {
		c.Format = former.Format
	}
	if c.Class.IsNumber() {
		c.Unit = former.Unit
		c.AnyUnit = former.AnyUnit
		c.Picture = former.Picture
	}
}
