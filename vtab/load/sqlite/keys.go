package sqlite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

const foreignKeyFailure = "FOREIGN KEY constraint failed"

// foreignKey says that columns of the table child refer to those of the table parent.
type foreignKey struct {
	child, parent          string
	columns, parentColumns []string
}

// foreignKeys returns all the foreign keys of the main database.
func (db database) foreignKeys() ([]foreignKey, error) {
	// A key that names no columns of its parent means the parent's primary key.
	const query = `SELECT t.name, k."table", k.seq, k."from",
		coalesce(k."to", (SELECT name FROM pragma_table_info(k."table", 'main') WHERE pk = k.seq + 1))
		FROM main.sqlite_schema t, pragma_foreign_key_list(t.name, 'main') k
		WHERE t.type = 'table' AND t.rootpage > 0 ORDER BY t.name, k.id DESC, k.seq`
	var keys []foreignKey
	err := db.Each(query, nil, func(row []session.Value) error {
		if row[2].Int() == 0 {
			keys = append(keys, foreignKey{child: row[0].String(), parent: row[1].String()})
		}
		key := &keys[len(keys)-1]
		key.columns = append(key.columns, row[3].String())
		key.parentColumns = append(key.parentColumns, row[4].String())
		return nil
	})
	return keys, err
}

// failure words a violation of the key as SQLite words one of a UNIQUE constraint.
func (k foreignKey) failure() string {
	return foreignKeyFailure + ": " + k.child + "." + strings.Join(k.columns, ", "+k.child+".")
}

// parentRow returns the FROM and WHERE clauses that find the row, named parent,
// which the given SQL values refer to. As in a foreign key, the affinity and the
// collation are the parent's: the plus sign takes away the value's own affinity.
func (k foreignKey) parentRow(values []string) string {
	terms := qualified("parent", k.parentColumns)
	for i, value := range values {
		terms[i] += " = +" + value
	}
	return "FROM main." + session.Name(k.parent) + " AS parent WHERE " + strings.Join(terms, " AND ")
}

// violatedBy returns an SQL condition: the child's row of this name has no parent.
func (k foreignKey) violatedBy(row string) string {
	values := qualified(row, k.columns)
	return strings.Join(values, " IS NOT NULL AND ") + " IS NOT NULL AND NOT EXISTS (SELECT 1 " + k.parentRow(values) + ")"
}

// qualified returns columns as SQL, each after the name of its row.
func qualified(row string, columns []string) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = row + "." + session.Name(column)
	}
	return names
}

// literalList returns an SQL expression that writes the values as literals, as in 1, 'a'.
func literalList(values []string) string {
	return "quote(" + strings.Join(values, ") || ', ' || quote(") + ")"
}

// parameters returns ?1, ?2 and so on.
func parameters(count int) []string {
	list := make([]string, count)
	for i := range list {
		list[i] = fmt.Sprint("?", i+1)
	}
	return list
}

func containsName(names []string, name string) bool { return indexOfName(names, name) >= 0 }

func indexOfName(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

// isReferredTo reports whether a table is the parent of one of the keys.
func isReferredTo(table string, keys []foreignKey) bool {
	return slices.ContainsFunc(keys, func(k foreignKey) bool { return strings.EqualFold(k.parent, table) })
}
