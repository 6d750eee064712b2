package schema

import "strings"

// Declaration returns the table as SQLite is told of it. It has no NOT NULL,
// since SQLite would then answer IS NULL without asking the table.
func (s *Schema) Declaration() string {
	var list []string
	for i, name := range HiddenNames {
		affinity := "TEXT"
		if i == Line {
			affinity = "INTEGER"
		}
		list = append(list, name+" "+affinity+" HIDDEN")
	}
	for _, c := range s.Columns {
		list = append(list, Name(c.Name)+" "+c.Affinity()+c.Collate())
	}
	return "CREATE TABLE x(" + strings.Join(list, ", ") + ")"
}
