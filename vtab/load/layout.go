package load

import (
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/session"
)

// layout is the columns that a load reads its files with.
type layout struct {
	columns []column // nil until they are known
	checks  []schema.Check
	keys    []string

	options     session.Definition // that go with the columns, unless the user gives others
	lastChoices session.Definition // what the last load detected of its file's values

	declared      bool // the columns are those of the option schema
	fromTable     bool // they were taken from the table and its log
	createdByLoad bool // a load made the table
	recreate      bool // the table is to be made again, with these columns
	bareUTC       bool // the table's times in UTC do not end in +00:00
}

// column is a column together with the checks that stand on it.
type column struct {
	schema.Column
	checks []schema.Check
}

// setColumns takes the columns and the constraints of a schema.
func (y *layout) setColumns(s *schema.Schema) {
	y.columns, y.checks, y.keys = make([]column, len(s.Columns)), nil, s.Keys
	for i, c := range s.Columns {
		y.columns[i].Column = c
	}
	for _, check := range s.Checks {
		if check.Column < 0 {
			y.checks = append(y.checks, check)
		} else {
			owner := &y.columns[check.Column]
			owner.checks = append(owner.checks, check)
		}
	}
}

// hasConstraints reports whether a check, a key or a computed column may name any of the columns.
func (y *layout) hasConstraints() bool {
	return len(y.checks)+len(y.keys) > 0 || slices.ContainsFunc(y.columns, func(c column) bool { return c.Computed() })
}

// definitions returns the given columns, and then the layout's constraints, as
// arguments of a flatfile table. Only here do columns become text.
func (y *layout) definitions(columns []column) []string {
	s := schema.Schema{Checks: slices.Clone(y.checks), Keys: y.keys}
	for place, c := range columns {
		s.Columns = append(s.Columns, c.Column)
		for _, check := range c.checks {
			check.Column = place
			s.Checks = append(s.Checks, check)
		}
	}
	return s.Definitions()
}

// withColumns returns d with the given columns and the layout's constraints.
func (y *layout) withColumns(d session.Definition, columns []column) session.Definition {
	return d.Set("schema", strings.Join(y.definitions(columns), ", "))
}

// probe returns the definition that shows which of the columns a file has.
func (y *layout) probe(d session.Definition) session.Definition {
	d = d.Set("types").Set("infer")
	for option, values := range y.options {
		if len(d[option]) == 0 {
			d = d.Set(option, values...)
		}
	}
	columns := slices.Clone(y.columns)
	if !y.declared {
		for i := range columns {
			columns[i].Optional = true
		}
	}
	return y.withColumns(d, columns)
}

// layoutOfExistingTable chooses between the table's columns and new ones. If they
// are to be new, the layout has none yet.
func (l *loader) layoutOfExistingTable() (*layout, error) {
	last, err := l.lastLoad()
	if err != nil {
		return nil, err
	}
	y := &layout{}
	if l.keepsRows() { // new rows must agree with those that stay
		for _, c := range last.columns {
			y.bareUTC = !c.MarksUTC
			l.currencies[strings.ToLower(c.Name)] = c.Currency
		}
	}
	kept := slices.DeleteFunc(slices.Clone(last.columns), func(c loggedColumn) bool {
		stored := l.table.column(c.Name)
		return stored == nil || stored.Type != c.Stored
	})
	altered := len(kept) < len(last.columns)
	y.createdByLoad = last.created && !altered && len(kept) == len(l.table.Columns)

	// A table that a load made follows a new schema. Any other keeps its own.
	replacesOwnTable := l.options.Mode == Replace && y.createdByLoad
	retyped := replacesOwnTable && (l.tableOptions.Get("types") != "" || l.tableOptions.Get("infer") != "")
	placeholder := y.createdByLoad && !l.hadRows && last.hasOnlyPlaceholders()
	if l.tableOptions.Get("schema") != "" || retyped || placeholder {
		y.recreate = replacesOwnTable || placeholder
		if l.options.Mode != Replace && !placeholder {
			y.lastChoices = last.choices
		}
		return y, nil
	}

	y.fromTable, y.options, y.lastChoices = true, last.options, last.choices
	definitions := l.existingColumns(kept)
	if len(definitions) == 0 {
		return y, nil
	}
	if !altered {
		definitions = append(definitions, last.constraints...)
	}
	parsed, err := parseColumns(definitions...)
	if err != nil {
		return nil, err
	}
	if err := parsed.TakeExpressions(l.tableOptions.Get("types")); err != nil {
		return nil, err
	}
	y.setColumns(parsed)
	return y, nil
}

// existingColumns defines the table's columns: as its last load did for those that
// it has kept, and as the table declares them for the rest.
func (l *loader) existingColumns(kept []loggedColumn) (definitions []string) {
	logged := map[string]bool{}
	for _, c := range kept {
		definitions = append(definitions, c.Definition)
		logged[l.table.column(c.Name).Name] = true
	}
	for _, c := range l.table.Columns {
		if !logged[c.Name] && !schema.IsHidden(c.Name) {
			definitions = append(definitions, c.definition())
		}
	}
	return definitions
}

// definition returns the column's declaration in the words of a flatfile table.
// Its type and its default are SQL, which only the schema's parser can read.
func (c TableColumn) definition() string {
	text := session.Name(c.Name) + " " + c.ReadAs
	if c.NotNull {
		text += " NOT NULL"
	}
	if c.Default != "" {
		text += " DEFAULT (" + c.Default + ")"
	}
	return text
}

// parseColumns reads definitions that come from the target or its log.
func parseColumns(definitions ...string) (*schema.Schema, error) {
	parsed, err := schema.ParseColumns(strings.Join(definitions, ", "))
	if err != nil {
		return nil, err
	}
	for _, check := range parsed.Checks {
		if check.Refusal != nil {
			return nil, check.Refusal
		}
	}
	return parsed, nil
}
