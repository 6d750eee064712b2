package sqlite

import (
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
	"github.com/flatsift/flatsift/vtab/session"
)

// keyWatch finds the rows that a load writes without a parent. SQLite only keeps
// a count of violations, which names no row and no key, and in which a row that
// mends one violation hides another.
//
// Temporary triggers list each such row in a temporary table. The list is checked
// again later, since the parent may have come by then.
type keyWatch struct {
	statements *statementCache
	list       string // the temporary table, quoted
	keys       []foreignKey
	recheck    []string // for each key, a query for the entries that still violate it
	cleanup    []string // statements that remove the table and the triggers
}

// violation is an entry of a keyWatch's list.
type violation struct {
	entry int64 // entries are numbered in the order of their making
	key   *foreignKey
}

// watchKeys starts a watch under a name of its own. With abort, a row that has no
// parent is not listed: its statement fails at once.
func watchKeys(statements *statementCache, name string, keys []foreignKey, abort bool) (*keyWatch, error) {
	w := &keyWatch{statements: statements, list: session.Name(name), keys: keys}
	if len(keys) == 0 {
		return w, nil
	}
	var setup, listColumns []string
	for number, key := range keys {
		child, err := readTable(statements.db, key.child)
		if err != nil {
			return nil, err
		}
		identity := child.identity()
		for len(listColumns) < len(identity) {
			listColumns = append(listColumns, fmt.Sprint("id", len(listColumns)))
		}
		stored := listColumns[:len(identity)]
		action := fmt.Sprintf("INSERT INTO %s(key, %s) VALUES (%d, %s)",
			w.list, strings.Join(stored, ", "), number, strings.Join(qualified("new", identity), ", "))
		if abort {
			action = "SELECT RAISE(ABORT, " + sqltext.String(key.failure()) + ")"
		}
		changed := fmt.Sprintf("(%s) IS NOT (%s) AND ", strings.Join(qualified("new", key.columns), ", "), strings.Join(qualified("old", key.columns), ", "))
		for event, condition := range map[string]string{"INSERT": "", "UPDATE": changed} {
			trigger := session.Name(fmt.Sprintf("%s %d %s", name, number, event))
			setup = append(setup, fmt.Sprintf("CREATE TEMP TRIGGER %s AFTER %s ON %s WHEN %s BEGIN %s; END",
				trigger, event, child.quoted(), condition+key.violatedBy("new"), action))
			w.cleanup = append(w.cleanup, "DROP TRIGGER temp."+trigger)
		}
		w.recheck = append(w.recheck, fmt.Sprintf("SELECT list.rowid FROM temp.%s AS list CROSS JOIN %s AS child ON (%s) = (+%s) WHERE list.key = %d AND %s",
			w.list, child.quoted(), strings.Join(qualified("child", identity), ", "), strings.Join(qualified("list", stored), ", +"), number, key.violatedBy("child")))
	}
	setup = append(setup, "CREATE TEMP TABLE "+w.list+"(key, "+strings.Join(listColumns, ", ")+")")
	w.cleanup = append(w.cleanup, "DROP TABLE temp."+w.list)
	return w, statements.db.execAll(setup...)
}

// lastEntry returns the number of the newest entry, or 0 if the list is empty.
func (w *keyWatch) lastEntry() (entry int64, err error) {
	if len(w.keys) == 0 {
		return 0, nil
	}
	err = w.statements.each("SELECT max(rowid) FROM temp."+w.list, nil, func(row []session.Value) { entry = row[0].Int() })
	return entry, err
}

// take empties the list, and returns the entries whose parent is still missing.
func (w *keyWatch) take() ([]violation, error) {
	last, err := w.lastEntry()
	if err != nil || last == 0 {
		return nil, err
	}
	var found []violation
	for i, query := range w.recheck {
		err := w.statements.each(query, nil, func(row []session.Value) {
			found = append(found, violation{entry: row[0].Int(), key: &w.keys[i]})
		})
		if err != nil {
			return nil, err
		}
	}
	return found, w.statements.exec("DELETE FROM temp." + w.list)
}

// stop removes the watch, which may be nil, from the connection.
func (w *keyWatch) stop() error {
	if w == nil {
		return nil
	}
	return w.statements.db.execAll(w.cleanup...)
}
