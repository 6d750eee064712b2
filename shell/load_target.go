package shell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

// target is the table that a load fills.
type target struct {
	name         string
	exists       bool
	indexed      bool
	withoutRowid bool
	columns      []targetColumn // that take values
	generated    []targetColumn
}

type targetColumn struct {
	name, declared string
	defaultSQL     string
	notNull, key   bool
	strict         bool // its table is STRICT
}

func (t *target) quoted() string     { return "main." + session.Name(t.name) }
func (t *target) rejects() string    { return t.name + "_rejects" }
func (t *target) rejectsSQL() string { return "main." + session.Name(t.rejects()) }

// anyInsert returns a statement that compiles to all that an insertion can set off.
func (t *target) anyInsert() string { return "INSERT INTO " + t.quoted() + " DEFAULT VALUES" }

func (t *target) column(name string) *targetColumn {
	if i := slices.IndexFunc(t.columns, func(c targetColumn) bool { return strings.EqualFold(c.name, name) }); i >= 0 {
		return &t.columns[i]
	}
	return nil
}

// affinity applies SQLite's rules to the declared type.
func (c *targetColumn) affinity() string {
	declared := strings.ToUpper(c.declared)
	for _, rule := range [...][2]string{
		{"INT", "INTEGER"}, {"CHAR", "TEXT"}, {"CLOB", "TEXT"}, {"TEXT", "TEXT"}, {"BLOB", "BLOB"},
		{"REAL", "REAL"}, {"FLOA", "REAL"}, {"DOUB", "REAL"},
	} {
		if strings.Contains(declared, rule[0]) {
			return rule[1]
		}
	}
	if declared == "" || declared == "ANY" && c.strict {
		return "BLOB"
	}
	return "NUMERIC"
}

// definition returns the column as an argument of a flatfile table.
func (c *targetColumn) definition() string {
	kind := c.declared
	if !session.IsType(kind) {
		kind = c.affinity()
		if kind == "NUMERIC" {
			kind = "TEXT"
		}
	}
	text := session.Name(c.name) + " " + kind
	if c.notNull {
		text += " NOT NULL"
	}
	if c.defaultSQL != "" {
		text += " DEFAULT (" + c.defaultSQL + ")"
	}
	return text
}

// guard returns a CHECK that fails the values of a column which this one would change, or "".
func (c *targetColumn) guard(from session.Column) string {
	switch affinity := c.affinity(); {
	case from.Text && affinity != "TEXT" && affinity != "BLOB": // 007 would become 7
		return fmt.Sprintf(" CHECK (%[1]s != CAST(%[1]s AS NUMERIC) OR %[1]s = CAST(CAST(%[1]s AS NUMERIC) AS TEXT))", session.Name(from.Name))
	case (from.Affinity == "INTEGER" || from.Affinity == "NUMERIC") && affinity == "REAL": // a long one would be rounded
		return fmt.Sprintf(" CHECK (%[1]s = CAST(%[1]s AS REAL))", session.Name(from.Name))
	}
	return ""
}

// identity returns the columns that tell the table's rows apart.
func (t *target) identity() []string {
	var names, primaryKey []string
	for _, c := range slices.Concat(t.columns, t.generated) {
		names = append(names, c.name)
		if c.key {
			primaryKey = append(primaryKey, c.name)
		}
	}
	for _, rowid := range []string{"rowid", "_rowid_", "oid"} {
		if !t.withoutRowid && !containsName(names, rowid) {
			return []string{rowid}
		}
	}
	if len(primaryKey) == 0 {
		return names
	}
	return primaryKey
}

// readTarget looks up a table, which need not exist.
func readTarget(db loadDatabase, name string) (target, error) {
	t := target{name: name}
	var kind string
	var strict bool
	const tableQuery = `SELECT name, type, wr, strict, EXISTS (SELECT 1 FROM pragma_index_list(?1, 'main'))
		FROM pragma_table_list(?1) WHERE schema = 'main'`
	err := db.eachAbout(name, tableQuery, func(row []session.Value) {
		t = target{name: row[0].String(), exists: true, withoutRowid: row[2].Int() != 0, indexed: row[4].Int() != 0}
		kind, strict = row[1].String(), row[3].Int() != 0
	})
	if err != nil || !t.exists {
		return t, err
	}
	if kind != "table" {
		return t, fmt.Errorf("%s is not an ordinary table; name another with --into", plainName(t.name))
	}
	err = db.eachAbout(name, `SELECT name, type, dflt_value, "notnull", pk, hidden FROM pragma_table_xinfo(?, 'main')`, func(row []session.Value) {
		c := targetColumn{
			name: row[0].String(), declared: row[1].String(), defaultSQL: row[2].String(),
			notNull: row[3].Int() != 0, key: row[4].Int() != 0, strict: strict,
		}
		if row[5].Int() == 0 {
			t.columns = append(t.columns, c)
		} else {
			t.generated = append(t.generated, c)
		}
	})
	return t, err
}
