// Package schema turns the arguments of a flatfile table, options and column
// definitions alike, into one Schema value, and a Schema back into SQL.
package schema

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
	"github.com/flatsift/flatsift/vtab/internal/translate"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// The hidden columns, by their place in the table. They come before the declared
// ones because SQLite says exactly which of the first 63 columns a query reads.
const (
	Input = iota
	Raw
	Error
	ErrorKind
	ErrorColumn
	Line
	File
	Fields
	Repair
	Hidden // how many there are, and so the place of the first declared column
)

// IsError reports whether a column is one of those that are NULL in every good row.
func IsError(column int) bool { return Error <= column && column <= ErrorColumn }

// HiddenNames holds the names of the hidden columns.
var HiddenNames = [Hidden]string{
	"_input", "_raw", "_error", "_error_kind", "_error_column", "_line", "_file", "_fields", "_repair",
}

// MaxColumns is SQLite's limit on the columns of a table, less the hidden ones.
const MaxColumns = 2000 - Hidden

// Schema is what was declared about a table. It is not changed once it is built.
type Schema struct {
	Options
	Settings Settings // the options as they were given
	Columns  []Column // empty if they are to be inferred
	Checks   []Check
	Keys     []string // PRIMARY KEY, UNIQUE and FOREIGN KEY constraints, in SQLite's dialect

	origin origin // what is known of the SQL that the columns were read from
}

// Column is one declared column.
type Column struct {
	value.Type
	Name      string
	TypeName  string // as it is shown in messages
	NotNull   bool
	Default   *Literal
	Collation string   // "" for BINARY
	NullIf    []string // words that are NULL in this column

	WithTimeZone bool // a time or timestamp was declared WITH TIME ZONE

	Expression string // what a computed column is computed from, or ""
	// Refusal says why a new table cannot have the column's expression. It is no
	// error of Parse, since a stored table must still open.
	Refusal error
	untyped bool // it is computed, and takes the type of its expression

	Optional   bool
	Overflow   bool
	Zerofill   bool   // leading zeros are padding, whatever leading_zeros says
	Field      int    // position from 1, or 0
	FieldName  string // header name, if it is not Name
	Terminator string
	From, To   int // characters of a fixed-width line, from 1; 0 in a delimited file

	// What a pasted CHECK needs to know of the column as it was declared.
	declaredType      string // "" unless TypeName hides it: VARCHAR, ARRAY or userType
	declaredCollation string
}

// Parse reads the arguments of CREATE VIRTUAL TABLE.
func Parse(arguments []string) (*Schema, error) {
	s := &Schema{Settings: Settings{}}
	for _, argument := range arguments {
		p, err := sqltext.NewParser(argument)
		switch {
		case err != nil:
			return nil, err
		case p.Done():
		case p.Ahead(1).Is("="):
			err = s.Settings.parse(p)
		default:
			s.origin.dialect = cmp.Or(s.origin.dialect, translate.Detect(*p))
			err = s.define(p)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := s.fill(s.Settings); err != nil {
		return nil, err
	}
	if s.Settings.Has("schema") {
		if len(s.Columns) > 0 {
			return nil, errors.New("give either schema or column definitions, not both")
		}
		if err := s.defineAll(s.Settings["schema"][0]); err != nil {
			return nil, err
		}
		delete(s.Settings, "schema")
	}
	if err := s.applyTypes(); err != nil {
		return nil, err
	}
	s.SettleComputed()
	s.translateChecks()
	return s, s.validate()
}

// ParseColumns reads a list of column definitions.
func ParseColumns(list string) (*Schema, error) {
	s := &Schema{}
	err := s.defineAll(list)
	s.translateChecks()
	return s, err
}

// With returns a copy of s in which the given settings replace its own. A
// setting without values is removed.
func (s *Schema) With(changes Settings) (*Schema, error) {
	c := *s
	c.Settings = maps.Clone(s.Settings)
	maps.Copy(c.Settings, changes)
	maps.DeleteFunc(c.Settings, func(_ string, values []string) bool { return len(values) == 0 })
	if err := c.fill(c.Settings); err != nil {
		return nil, err
	}
	if changes.Has("types") {
		if err := c.applyTypes(); err != nil {
			return nil, err
		}
	}
	c.SettleComputed()
	if changes.Has("types") {
		c.translateChecks()
	}
	return &c, c.validate()
}

// Fixed reports whether the file has fixed-width lines.
func (s *Schema) Fixed() bool {
	for i := range s.Columns {
		if !s.Columns[i].Computed() {
			return s.Columns[i].From > 0
		}
	}
	return false
}

// Index returns the place of the column with the given name, or -1.
func (s *Schema) Index(name string) int {
	return slices.IndexFunc(s.Columns, func(c Column) bool { return strings.EqualFold(c.Name, name) })
}

// IsHidden reports whether name is that of a hidden column.
func IsHidden(name string) bool { return slices.Contains(HiddenNames[:], strings.ToLower(name)) }

func (s *Schema) validate() error {
	switch {
	case s.Settings.Has("filename") == s.Settings.Has("data"):
		return errors.New("give one of filename = '...' and data = '...'")
	case len(s.Columns) > MaxColumns:
		return fmt.Errorf("%d columns are past the limit of %d", len(s.Columns), MaxColumns)
	case len(s.Columns) > 0 && len(s.WithoutComputed().Columns) == 0:
		return errors.New("every column is computed; declare those of the file too, or give the computed ones in types")
	case s.Settings.Has("width") && !s.Fixed():
		return errors.New("width needs columns with a POSITION")
	case s.Fixed() && s.Settings.Has("delimiter"):
		return errors.New("give either a delimiter or columns with a POSITION, not both")
	}
	seen, overflows := map[string]bool{}, 0
	for i := range s.Columns {
		c := &s.Columns[i]
		if c.Overflow {
			overflows++
		}
		name := strings.ToLower(c.Name)
		if problem := s.conflict(c, seen[name], overflows); problem != "" {
			return fmt.Errorf("column %q %s", c.Name, problem)
		}
		seen[name] = true
	}
	return s.validateShape()
}

// conflict says what keeps a column from standing in this table.
func (s *Schema) conflict(c *Column, repeated bool, overflows int) string {
	switch {
	case repeated:
		return "is declared twice"
	case IsHidden(c.Name):
		return "has the name of a hidden column; give it another, with FIELD " + String(c.Name)
	case c.Computed():
	case (c.From > 0) != s.Fixed():
		return "and the first differ: give every column a POSITION, or none"
	case c.From > 0 && (c.Field > 0 || c.FieldName != "" || c.Terminator != "" || c.Overflow):
		return "has a POSITION, and so no FIELD, TERMINATED BY or OVERFLOW"
	case s.Width > 0 && c.To > s.Width:
		return fmt.Sprintf("ends past width = %d", s.Width)
	case c.Picture != nil && c.From > 0 && c.To-c.From+1 != c.Picture.Digits && c.To-c.From != c.Picture.Digits:
		return fmt.Sprintf("has a PICTURE of %d digits in a POSITION of %d; packed numbers cannot be read", c.Picture.Digits, c.To-c.From+1)
	case s.RecordLength > 0 && c.To > s.RecordLength:
		return fmt.Sprintf("ends past record_length = %d", s.RecordLength)
	case s.FieldCount > 0 && c.Field > s.FieldCount:
		return fmt.Sprintf("takes FIELD %d, past columns = %d", c.Field, s.FieldCount)
	case c.Overflow && (c.Class != value.Text || overflows > 1):
		return "cannot have OVERFLOW, which is for one text column"
	}
	return ""
}

// Nearest returns the name of the column that is spelled most like name.
func (s *Schema) Nearest(name string) string {
	names := make([]string, len(s.Columns))
	for i, c := range s.Columns {
		names[i] = c.Name
	}
	return nearest(name, names)
}
