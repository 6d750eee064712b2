package shell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab"
	"github.com/flatsift/flatsift/vtab/bridge"
)

// target is the table that a load fills.
type target struct {
	name    string
	sql     string // its definition; "" if it does not exist
	columns []targetColumn
}

type targetColumn struct {
	name, declared string
	defaultSQL     string
	notNull, key   bool
}

func (t *target) quoted() string     { return "main." + vtab.Name(t.name) }
func (t *target) rejects() string    { return t.name + "_rejects" }
func (t *target) rejectsSQL() string { return "main." + vtab.Name(t.rejects()) }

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
	if declared == "" || declared == "ANY" {
		return "BLOB"
	}
	return "NUMERIC"
}

// definition returns the column as an argument of a flatfile table.
func (c *targetColumn) definition() string {
	kind := c.declared
	if affinity := c.affinity(); !vtab.IsType(kind) {
		if kind = affinity; affinity == "NUMERIC" {
			kind = "TEXT"
		}
	}
	text := vtab.Name(c.name) + " " + kind
	if c.notNull {
		text += " NOT NULL"
	}
	if c.defaultSQL != "" {
		text += " DEFAULT (" + c.defaultSQL + ")"
	}
	return text
}

// guard returns a CHECK that fails the values of a column which this one would change, or "".
func (c *targetColumn) guard(from vtab.Column) string {
	switch affinity := c.affinity(); {
	case from.Text && affinity != "TEXT" && affinity != "BLOB": // 007 would become 7
		return fmt.Sprintf(" CHECK (%[1]s != CAST(%[1]s AS NUMERIC) OR %[1]s = CAST(CAST(%[1]s AS NUMERIC) AS TEXT))", vtab.Name(from.Name))
	case from.Affinity == "INTEGER" && affinity == "REAL": // a long one would be rounded
		return fmt.Sprintf(" CHECK (%[1]s = CAST(%[1]s AS REAL))", vtab.Name(from.Name))
	}
	return ""
}

// readTarget looks up a table, which need not exist.
func (l *loader) readTarget(name string) (t target, err error) {
	t.name = name
	err = l.session.Each("SELECT name, sql FROM main.sqlite_schema WHERE name = ? COLLATE NOCASE AND type != 'trigger'", []bridge.Value{bridge.String(name)},
		func(row []bridge.Value) error {
			if t.name, t.sql = row[0].String(), row[1].String(); !strings.HasPrefix(t.sql, "CREATE TABLE") {
				return fmt.Errorf("%s is not an ordinary table; name another with --into", plainName(t.name))
			}
			return nil
		})
	if err != nil || t.sql == "" {
		return t, err
	}
	err = l.session.Each(`SELECT name, type, dflt_value, "notnull", pk FROM pragma_table_xinfo(?, 'main') WHERE hidden = 0`, []bridge.Value{bridge.String(name)},
		func(row []bridge.Value) error {
			t.columns = append(t.columns, targetColumn{row[0].String(), row[1].String(), row[2].String(), row[3].Int() != 0, row[4].Int() != 0})
			return nil
		})
	return t, err
}

// inspect finds the target as it is, and the columns that it asks for.
func (l *loader) inspect() (err error) {
	if strings.EqualFold(l.Into, logTable) {
		return fmt.Errorf("%s is the log of loads; name another table with --into", logTable)
	}
	if l.target, err = l.readTarget(l.Into); err != nil || l.target.sql == "" {
		return err
	}
	filled, err := l.number("SELECT 1 FROM " + l.target.quoted() + " LIMIT 1")
	if err != nil {
		return err
	}
	if l.hadRows = filled == 1; l.hadRows && !l.Append && !l.Replace {
		return fmt.Errorf("the table %s has rows; give --append or --replace", plainName(l.target.name))
	}
	return l.recall()
}

const rejectsColumns = "_file TEXT, _line INTEGER, _error_kind TEXT, _error_column TEXT, _error TEXT, _raw TEXT, _loaded_at TEXT"

// prepare makes the target and its rejects table, or clears them for --replace.
func (l *loader) prepare(about *vtab.Description) error {
	rejects, err := l.readTarget(l.target.rejects())
	if err != nil {
		return err
	}
	for column := range strings.SplitSeq(rejectsColumns, ", ") {
		if name, _, _ := strings.Cut(column, " "); rejects.sql != "" && rejects.column(name) == nil {
			return fmt.Errorf("the table %s is not a table of rejects, and is in the way; name another target with --into", plainName(rejects.name))
		}
	}
	statements := []string{"CREATE TABLE IF NOT EXISTS " + l.target.rejectsSQL() + "(" + rejectsColumns + ")", createLog}
	body := "(\n  " + strings.Join(about.Stored, ",\n  ") + "\n)"
	// A table that a load made follows a new schema. Any other keeps its own.
	remake := l.Replace && l.layout.created && l.layout.fresh && !strings.HasSuffix(l.target.sql, body)
	if l.Replace && l.target.sql != "" {
		if err := l.refuseCascade(); err != nil {
			return err
		}
		statements = append(statements, "DELETE FROM "+l.target.quoted())
	}
	if l.Replace {
		statements = append(statements, "DELETE FROM "+l.target.rejectsSQL())
	}
	var dependents []string
	if remake {
		statements = append(statements, "DROP TABLE "+l.target.quoted())
		if dependents, err = l.strings("SELECT sql FROM main.sqlite_schema WHERE tbl_name = ? COLLATE NOCASE AND type != 'table' AND sql IS NOT NULL", bridge.String(l.target.name)); err != nil {
			return err
		}
	}
	if remake || l.target.sql == "" {
		statements, l.layout.created = append(statements, "CREATE TABLE "+l.target.quoted()+body), true
	}
	if err := l.execAll(append(statements, dependents...)...); err != nil {
		return err
	}
	l.prepared = true
	l.target, err = l.readTarget(l.target.name)
	return err
}

// refuseCascade fails if emptying the target would change the rows of another table.
func (l *loader) refuseCascade() error {
	children, err := l.strings(`SELECT DISTINCT t.name FROM main.sqlite_schema t, pragma_foreign_key_list(t.name, 'main') k
		WHERE t.type = 'table' AND t.sql NOT LIKE 'CREATE VIRTUAL%' AND t.name != ?1 COLLATE NOCASE AND k."table" = ?1 COLLATE NOCASE
		AND k.on_delete NOT IN ('NO ACTION', 'RESTRICT')`, bridge.String(l.target.name))
	for _, child := range children {
		if filled, err := l.number("SELECT 1 FROM main." + vtab.Name(child) + " LIMIT 1"); err != nil || filled == 1 {
			return cmp.Or(err, fmt.Errorf("--replace would also change the rows of %s, which refer to %s", plainName(child), plainName(l.target.name)))
		}
	}
	return err
}
