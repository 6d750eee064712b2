package shell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab"
)

// layout is the columns that a load reads its files with.
type layout struct {
	names                []string
	columns, constraints []string        // as arguments of a flatfile table
	options              vtab.Definition // that go with them, where the command line is silent
	settled              vtab.Definition // what an earlier load found of its file's values
	given                bool            // they are the user's --schema
	fresh                bool            // they are not taken from the table or its log
	created              bool            // a load made the table
}

func (y *layout) schema(columns []string) string {
	return strings.Join(slices.Concat(columns, y.constraints), ", ")
}

// adopt takes the columns of a table that was declared or inferred.
func (y *layout) adopt(about *vtab.Description) {
	y.columns, y.constraints = about.Definitions[:len(about.Columns)], about.Definitions[len(about.Columns):]
	for _, c := range about.Columns {
		y.names = append(y.names, c.Name)
	}
	y.options = vtab.Definition{"leading_zeros": about.Given["leading_zeros"], "header": about.Given["header"]}
}

// define returns the definition of the table to read one file through, and
// readies the target for it.
func (l *loader) define(d vtab.Definition) (vtab.Definition, error) {
	if l.layout == nil {
		l.layout = &layout{fresh: true}
	}
	y := l.layout
	if y.columns == nil {
		y.given = d.Get("schema") != ""
		err := l.withTable(d, func(_ string, about *vtab.Description) error {
			y.adopt(about)
			l.notes = append(l.notes, about.Notes...)
			if about.Inferred {
				d = about.Spelled // so that the rows are those that a query shows
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	d = d.Set("types").Set("infer")
	for option, values := range y.options {
		if len(d[option]) == 0 {
			d = d.Set(option, values...)
		}
	}
	// First see which of the columns the file has.
	trial := slices.Clone(y.columns)
	for i := 0; i < len(trial) && !y.given; i++ {
		trial[i] += " OPTIONAL"
	}
	var columns []string
	err := l.withTable(d.Set("schema", y.schema(trial)), func(_ string, about *vtab.Description) (err error) {
		if !l.prepared {
			if err := l.prepare(about); err != nil {
				return err
			}
		}
		if d, err = l.reuse(d, about); err == nil {
			columns, err = l.match(about)
		}
		return err
	})
	return d.Set("schema", y.schema(columns)), err
}

// reuse adds to d what an earlier load settled, since a few rejects may not
// settle it again. With --schema, the file's own evidence comes first.
func (l *loader) reuse(d vtab.Definition, about *vtab.Description) (vtab.Definition, error) {
	for option, values := range l.layout.settled {
		shown := about.Spelled.Get(option)
		switch contrary := shown != "" && shown != values[0]; {
		case len(d[option]) > 0 || contrary && l.layout.given:
		case contrary && slices.Contains(about.Decisive, option):
			return nil, fmt.Errorf("%s looks like %s, but the table was last loaded with %s; give the one that is right",
				filesLabel(about.Files), flagFor(option, shown), flagFor(option, values[0]))
		default:
			d = d.Set(option, values...)
		}
	}
	return d, nil
}

// match returns the columns to read a file with, given which of them it has.
func (l *loader) match(about *vtab.Description) (columns []string, err error) {
	var lacking []string
	for _, c := range l.target.columns {
		if !slices.ContainsFunc(about.Columns, func(has vtab.Column) bool { return strings.EqualFold(has.Name, c.name) && !has.Absent }) {
			lacking = append(lacking, plainName(c.name))
		}
	}
	unused := make([]string, len(about.Unused))
	for i, name := range about.Unused {
		unused[i] = plainName(name)
	}
	file := filesLabel(about.Files)
	if len(lacking) > 0 && len(unused) > 0 && !l.layout.given {
		return nil, fmt.Errorf("%s lacks %s but has %s, which may be a rename; give --schema, with FIELD 'name' or without the column",
			file, strings.Join(lacking, ", "), strings.Join(unused, ", "))
	}
	if about.Header == nil && !l.layout.fresh && l.options.Get("header") == "" {
		l.note(fmt.Sprintf("no line of %s names the columns, so its fields were taken in order", file))
	}
	if len(lacking) > 0 {
		l.note(fmt.Sprintf("%s lacks %s, which took the default", file, strings.Join(lacking, ", ")))
	}
	if len(unused) > 0 {
		l.note(fmt.Sprintf("%s has %s, which no column took", file, strings.Join(unused, ", ")))
	}
	for i, c := range about.Columns {
		definition, stored := l.layout.columns[i], l.target.column(c.Name)
		switch {
		case stored == nil:
			return nil, fmt.Errorf("the table %s has no column %s", plainName(l.target.name), plainName(c.Name))
		case c.Absent && len(l.layout.constraints) == 0 && !l.layout.fresh:
			continue // its default may be one that only the table can compute
		case c.Absent:
			definition += " OPTIONAL"
		case stored.key:
			definition += " NOT NULL" // or SQLite would invent a key, or store a NULL one
		}
		columns = append(columns, definition+stored.guard(c))
	}
	return columns, nil
}
