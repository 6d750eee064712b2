package table

import (
	"maps"

	"github.com/flatsift/flatsift/vtab/internal/schema"
)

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
