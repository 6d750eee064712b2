package schema

import (
	"slices"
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

// Type returns what follows the column's name in a CREATE TABLE.
func (d Declared) Type() string {
	if d.Collation == "" {
		return d.Affinity
	}
	return d.Affinity + " COLLATE " + Name(d.Collation)
}

// AffinityOf returns the affinity of a column that SQLite is told has a type. See
// https://sqlite.org/datatype3.html#determination_of_column_affinity.
func AffinityOf(declaredType string) string {
	declaredType = strings.ToUpper(declaredType)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(declaredType, part) })
	}
	switch {
	case has("INT"):
		return "INTEGER"
	case has("CHAR", "CLOB", "TEXT"):
		return "TEXT"
	case has("BLOB") || declaredType == "":
		return "BLOB"
	case has("REAL", "FLOA", "DOUB"):
		return "REAL"
	}
	return "NUMERIC"
}

// Declaration returns the table as SQLite is told of it. It has no NOT NULL,
// since SQLite would then answer IS NULL without asking the table.
func (s *Schema) Declaration() string {
	list := make([]string, Hidden+len(s.Columns))
	for place := range list {
		column := s.Declared(place)
		list[place] = Name(column.Name) + " " + column.Type()
		if place < Hidden {
			list[place] += " HIDDEN"
		}
	}
	return "CREATE TABLE x(" + strings.Join(list, ", ") + ")"
}
