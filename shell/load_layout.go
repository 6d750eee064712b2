package shell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

// layout is the columns that a load reads its files with.
type layout struct {
	names                []string
	columns, constraints []string           // as arguments of a flatfile table
	options              session.Definition // that go with them, where the command line is silent
	settled              session.Definition // what an earlier load found of its file's values
	given                bool               // they are the user's --schema
	fresh                bool               // they are not taken from the table or its log
	created              bool               // a load made the table
	remake               bool               // the table is to be made again, with these columns
	bareUTC              bool               // the table's times in UTC do not end in +00:00
}

// fileReading is how one file is read into the target.
type fileReading struct {
	definition session.Definition // of the flatfile table
	columns    columnMap
}

func (y *layout) schema(columns []string) string {
	return strings.Join(slices.Concat(columns, y.constraints), ", ")
}

// adopt takes the columns of a table that was declared or inferred.
func (y *layout) adopt(about *session.Description) {
	y.columns, y.constraints = about.Definitions[:len(about.Columns)], about.Definitions[len(about.Columns):]
	for _, c := range about.Columns {
		y.names = append(y.names, c.Name)
	}
	y.options = session.Definition{"leading_zeros": about.Shared["leading_zeros"], "header": about.Shared["header"]}
}

// trial returns the definition that shows which of the columns a file has.
func (y *layout) trial(d session.Definition) session.Definition {
	d = d.Set("types").Set("infer")
	for option, values := range y.options {
		if len(d[option]) == 0 {
			d = d.Set(option, values...)
		}
	}
	columns := slices.Clone(y.columns)
	if !y.given {
		for i := range columns {
			columns[i] += " OPTIONAL"
		}
	}
	return d.Set("schema", y.schema(columns))
}

// planReadings decides how each file is read, and readies the target for them.
func (l *loader) planReadings(definitions []session.Definition) ([]fileReading, error) {
	l.layout.given = l.options.Get("schema") != ""
	files, err := l.survey(definitions)
	if err != nil {
		return nil, err
	}
	for _, option := range conventions {
		// Without --schema, all the files follow the table's last load.
		if l.layout.given || l.layout.settled.Get(option) == "" {
			files.share(option, definitions)
		}
	}
	if l.layout.columns == nil {
		err := l.withTable(definitions[files.model], func(_ string, about *session.Description) error {
			l.layout.adopt(about)
			l.notes = append(l.notes, about.Notes...)
			if about.Inferred {
				definitions[files.model] = about.Detected // so that the rows are those that a query shows
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	readings := make([]fileReading, len(definitions))
	for i, d := range definitions {
		reading, err := l.planReading(l.layout.trial(d), files)
		if err != nil {
			return nil, err
		}
		readings[i] = reading
	}
	return readings, nil
}

func (l *loader) planReading(trial session.Definition, files *survey) (reading fileReading, err error) {
	err = l.withTable(trial, func(_ string, about *session.Description) error {
		if !l.prepared {
			if err := l.prepare(about); err != nil {
				return err
			}
		}
		d, err := l.reuse(trial, about)
		if err != nil {
			return err
		}
		if err := files.refuseToGuess(d, about); err != nil {
			return err
		}
		definitions, err := l.matchColumns(about, &reading.columns)
		if err != nil {
			return err
		}
		definitions = append(definitions, l.matchHiddenNames(about, &reading.columns)...)
		reading.definition = d.Set("schema", l.layout.schema(definitions))
		return l.reportUnmatched(about, reading.columns.names)
	})
	return reading, err
}

// matchColumns maps the columns that a file has, and returns the definitions to read it with.
func (l *loader) matchColumns(about *session.Description, mapped *columnMap) (definitions []string, err error) {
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
		if shown := about.Currency(i); shown != "" {
			definition += " UNIT " + sqlString(l.currencyOf(stored.name, shown))
		}
		definitions = append(definitions, definition+stored.guard(c))
		value := session.Name(c.Name)
		// Two spellings of one moment would get past a unique key, and not be equal in a join.
		if l.layout.bareUTC && !c.Text && c.Affinity == "TEXT" {
			value = "replace(" + value + ", '+00:00', '')"
		}
		if !c.Absent {
			mapped.add(stored.name, value)
		}
	}
	return definitions, nil
}

// matchHiddenNames maps the target's columns that are named like hidden ones, which
// a flatfile table cannot declare. Each takes the file's field of its name, under
// an alias whose definition is returned. Failing that and a default, _file, _line
// and _raw say where the row came from.
func (l *loader) matchHiddenNames(about *session.Description, mapped *columnMap) (definitions []string) {
	for _, c := range l.target.columns {
		field := indexOfName(about.Unused, c.name)
		switch {
		case !containsName(session.HiddenColumns(), c.name):
		case field >= 0:
			alias := c
			alias.name = "the field " + c.name
			definitions = append(definitions, alias.definition()+" FIELD "+sqlString(about.Unused[field]))
			mapped.add(c.name, session.Name(alias.name))
		case c.defaultSQL == "" && containsName([]string{"_file", "_line", "_raw"}, c.name):
			mapped.add(c.name, c.name)
		}
	}
	return definitions
}

// reportUnmatched notes the columns and fields that have no counterpart, and fails
// if they look like a rename.
func (l *loader) reportUnmatched(about *session.Description, mapped []string) error {
	var lacking, unused []string
	for _, c := range l.target.columns {
		if !containsName(mapped, c.name) {
			lacking = append(lacking, plainName(c.name))
		}
	}
	for _, name := range about.Unused {
		if !containsName(mapped, name) || !containsName(session.HiddenColumns(), name) {
			unused = append(unused, plainName(name))
		}
	}
	file := filesLabel(about.Files)
	if len(lacking) > 0 && len(unused) > 0 && !l.layout.given {
		return fmt.Errorf("%s lacks %s but has %s, which may be a rename; give --schema, with FIELD 'name' or without the column",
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
	return nil
}
