package schema

import (
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/moment"
)

// Declared is a column as SQLite is told of it.
type Declared struct {
	Name      string
	Affinity  string
	Collation string // "" for BINARY
}

// Declared returns the column at a place in the table, where the hidden ones come first.
func (s *Schema) Declared(place int) Declared {
	switch {
	case place == Line:
		return Declared{Name: HiddenNames[place], Affinity: "INTEGER"}
	case place < Hidden:
		return Declared{Name: HiddenNames[place], Affinity: "TEXT"}
	}
	c := &s.Columns[place-Hidden]
	declared := Declared{Name: c.Name, Affinity: c.Affinity(), Collation: c.Collation}
	if c.Class.IsTemporal() && c.Collation == "" {
		declared.Collation = moment.Collation
	}
	return declared
}

// Definition returns the column as it stands in a CREATE TABLE.
func (d Declared) Definition() string {
	text := Name(d.Name) + " " + d.Affinity
	if d.Collation != "" {
		text += " COLLATE " + Name(d.Collation)
	}
	return text
}

// Declaration returns the table as SQLite is told of it. It has no NOT NULL,
// since SQLite would then answer IS NULL without asking the table.
func (s *Schema) Declaration() string {
	list := make([]string, Hidden+len(s.Columns))
	for place := range list {
		list[place] = s.Declared(place).Definition()
		if place < Hidden {
			list[place] += " HIDDEN"
		}
	}
	return "CREATE TABLE x(" + strings.Join(list, ", ") + ")"
}
