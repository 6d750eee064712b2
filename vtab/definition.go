package vtab

import (
	"maps"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/source"
)

// Option describes an option of the table.
type Option = schema.Option

// Options lists the table's options.
func Options() []Option { return slices.Clone(schema.Table) }

// Definition holds the values of a table's options by name, as a user writes
// them. Its columns are the option schema.
type Definition map[string][]string

// Set returns a copy of d in which the option has the given values, or none.
func (d Definition) Set(option string, values ...string) Definition {
	c := Definition{option: values}
	for name, given := range d {
		if name != option {
			c[name] = given
		}
	}
	maps.DeleteFunc(c, func(_ string, values []string) bool { return len(values) == 0 })
	return c
}

// Get returns the first value of an option, or "".
func (d Definition) Get(option string) string {
	if len(d[option]) == 0 {
		return ""
	}
	return d[option][0]
}

// Arguments returns the options as arguments of the table.
func (d Definition) Arguments() []string {
	var arguments []string
	for _, option := range schema.Table {
		if values := d[option.Name]; len(values) > 0 {
			arguments = append(arguments, schema.Argument(option.Name, values))
		}
	}
	return arguments
}

// CheckErrors returns an error if so many bad rows among so many are past max_errors.
func (d Definition) CheckErrors(bad, rows int64) error {
	if d.Get("max_errors") == "" {
		return nil
	}
	limit, err := schema.ParseErrorLimit(d.Get("max_errors"))
	if err != nil {
		return err
	}
	return limit.Check(bad, rows)
}

// Create makes a temporary flatfile table.
func (s *Session) Create(name string, d Definition) error {
	return s.Exec("CREATE VIRTUAL TABLE temp." + Name(name) + " USING " + moduleName + "(" + strings.Join(d.Arguments(), ", ") + ")")
}

// Name returns a name as a quoted SQL identifier.
func Name(name string) string { return schema.Name(name) }

// IsType reports whether a column can be declared with the type.
func IsType(name string) bool { return schema.IsType(name) }

// Stem returns a file's name without its folder, archive suffix and extension.
func Stem(file string) string { return source.Stem(file) }

// HiddenColumns lists the names of the hidden columns.
func HiddenColumns() []string { return slices.Clone(schema.HiddenNames[:]) }

// IsArchive reports whether a file's name says that it is compressed.
func IsArchive(file string) bool { return source.IsArchive(file) }
