package sqlite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// table is a table of the main database.
type table struct {
	name         string
	exists       bool
	indexed      bool
	withoutRowid bool
	uniqueKeys   int64
	onlyKey      []keyPart     // nil unless it has one unique key, which is of plain columns
	columns      []tableColumn // that take values
	generated    []tableColumn
}

// keyPart is a column of a unique key.
type keyPart struct {
	column string
	exact  bool // values that the key takes as equal are the same
}

type tableColumn struct {
	name, declared string
	defaultSQL     string
	notNull, key   bool
	strict         bool // its table is STRICT
}

func (t *table) quoted() string     { return "main." + session.Name(t.name) }
func (t *table) rejects() string    { return t.name + "_rejects" }
func (t *table) rejectsSQL() string { return "main." + session.Name(t.rejects()) }

// anyInsert returns a statement that compiles to all that an insertion can set off.
func (t *table) anyInsert(onConflict load.OnConflict) string {
	if onConflict != load.UpdateConflicts || t.uniqueKeys == 0 {
		return "INSERT INTO " + t.quoted() + " DEFAULT VALUES"
	}
	var names []string
	for _, c := range t.columns {
		names = append(names, c.name)
	}
	return "INSERT INTO " + t.quoted() + " VALUES (" + strings.Join(parameters(len(names)), ", ") + ")" + doUpdate(names)
}

func (t *table) hasColumn(name string) bool {
	return slices.ContainsFunc(t.columns, func(c tableColumn) bool { return strings.EqualFold(c.name, name) })
}

// affinity applies SQLite's rules to the declared type.
func (c *tableColumn) affinity() string {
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

// readAs returns the type of a flatfile table that reads values for the column.
func (c *tableColumn) readAs() string {
	switch {
	case session.IsType(c.declared):
		return c.declared
	case c.affinity() == "NUMERIC": // an unknown type, which need not be a number
		return "TEXT"
	default:
		return c.affinity()
	}
}

func (c *tableColumn) describe() load.TableColumn {
	return load.TableColumn{
		Name:     c.name,
		Type:     c.declared,
		ReadAs:   c.readAs(),
		Default:  c.defaultSQL,
		NotNull:  c.notNull,
		Key:      c.key,
		Affinity: c.affinity(),
	}
}

// identity returns the columns that tell the table's rows apart.
func (t *table) identity() []string {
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

// readTable looks up a table, which need not exist.
func readTable(db database, name string) (table, error) {
	t := table{name: name}
	var kind string
	var strict bool
	const tableQuery = `SELECT name, type, wr, strict, EXISTS (SELECT 1 FROM pragma_index_list(?1, 'main'))
		FROM pragma_table_list(?1) WHERE schema = 'main'`
	err := db.queryByTable(name, tableQuery, func(row []session.Value) {
		t = table{name: row[0].String(), exists: true, withoutRowid: row[2].Int() != 0, indexed: row[4].Int() != 0}
		kind, strict = row[1].String(), row[3].Int() != 0
	})
	if err != nil || !t.exists {
		return t, err
	}
	if kind != "table" {
		return t, fmt.Errorf("%s is not an ordinary table; name another with --into", session.PlainName(t.name))
	}
	// An INTEGER PRIMARY KEY has no index.
	const keysQuery = `SELECT (SELECT count(*) FROM pragma_index_list(?1, 'main') WHERE "unique" AND origin != 'pk')
		+ EXISTS (SELECT 1 FROM pragma_table_info(?1, 'main') WHERE pk)`
	t.uniqueKeys, err = db.QueryInt(keysQuery, session.String(name))
	if err != nil {
		return t, err
	}
	err = db.queryByTable(name, `SELECT name, type, dflt_value, "notnull", pk, hidden FROM pragma_table_xinfo(?, 'main')`, func(row []session.Value) {
		c := tableColumn{
			name: row[0].String(), declared: row[1].String(), defaultSQL: row[2].String(),
			notNull: row[3].Int() != 0, key: row[4].Int() != 0, strict: strict,
		}
		if row[5].Int() == 0 {
			t.columns = append(t.columns, c)
		} else {
			t.generated = append(t.generated, c)
		}
	})
	if err == nil && t.uniqueKeys == 1 {
		err = t.readOnlyKey(db)
	}
	return t, err
}

func (t *table) readOnlyKey(db database) error {
	// An INTEGER PRIMARY KEY has no index, and an expression has no name.
	const query = `WITH parts AS (SELECT part.name, part.coll FROM pragma_index_list(?1, 'main') AS list, pragma_index_xinfo(list.name, 'main') AS part
			WHERE list."unique" AND part.key ORDER BY part.seqno)
		SELECT * FROM parts UNION ALL SELECT name, 'BINARY' FROM pragma_table_info(?1, 'main') WHERE pk AND NOT EXISTS (SELECT 1 FROM parts)`
	plain := true
	err := db.queryByTable(t.name, query, func(row []session.Value) {
		i := slices.IndexFunc(t.columns, func(c tableColumn) bool { return c.name == row[0].String() })
		plain = plain && i >= 0 && row[0].Kind != session.Null
		if plain {
			exact := strings.EqualFold(row[1].String(), "BINARY") && t.columns[i].affinity() != "BLOB"
			t.onlyKey = append(t.onlyKey, keyPart{column: t.columns[i].name, exact: exact})
		}
	})
	if !plain {
		t.onlyKey = nil
	}
	return err
}
