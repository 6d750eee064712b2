package postgres

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// upsert writes the SQL of load.UpdateConflicts.
type upsert struct {
	*fileWriter
	keys       [][]string
	keyColumns []*encoder // of the first key
}

func (w *fileWriter) newUpsert() (upsert, error) {
	u := upsert{fileWriter: w, keys: w.keysWithin(w.file.Columns)}
	if len(u.keys) == 0 {
		return u, errors.New("--on-conflict update needs a key whose columns the file has, and that is not deferrable, partial or on an expression")
	}
	for _, name := range u.keys[0] {
		u.keyColumns = append(u.keyColumns, w.encoderOf(name))
	}
	return u, nil
}

// byAnyKey returns statements that update the row which has any key of a staged row,
// or else run insert. ON CONFLICT takes only one key. They need a run of one row.
// If two rows match, the update gives both the same keys, and the server refuses it.
func (u upsert) byAnyKey(insert string) string {
	var matches, assignments, conditions []string
	for _, key := range u.keys {
		var equal []string
		for _, name := range key {
			equal = append(equal, "t."+quoteName(name)+" = "+u.encoderOf(name).value())
		}
		matches = append(matches, strings.Join(equal, " AND "))
	}
	conditions = append(conditions, "("+strings.Join(matches, " OR ")+")")
	for _, e := range u.encoders {
		if e.identity {
			conditions = append(conditions, "t."+quoteName(e.name)+" = "+e.value())
		} else {
			assignments = append(assignments, quoteName(e.name)+" = "+e.value())
		}
	}
	return fmt.Sprintf(`UPDATE %s t SET %s FROM %s AND %s;
		IF FOUND THEN total_updated := total_updated + 1; ELSE %s END IF;`,
		u.table.sql(), strings.Join(assignments, ", "), run, strings.Join(conditions, " AND "), insert)
}

func (w *fileWriter) encoderOf(column string) *encoder {
	return w.encoders[slices.Index(w.file.Columns, column)]
}

// key returns the staged values of the key.
func (u upsert) key() string {
	var values []string
	for _, e := range u.keyColumns {
		values = append(values, e.value())
	}
	return strings.Join(values, ", ")
}

// countNew counts the keys of a run that the table does not have yet.
func (u upsert) countNew() string {
	var equal []string
	for _, e := range u.keyColumns {
		equal = append(equal, "t."+quoteName(e.name)+" = "+e.value())
	}
	counted := "*"
	if u.mayMerge() {
		counted = "DISTINCT (" + u.key() + ")"
	}
	// OFFSET keeps this a look-up of each key, where a join might read the whole table for each run.
	return fmt.Sprintf("SELECT count(%s) INTO run_new FROM %s AND NOT EXISTS (SELECT FROM %s t WHERE %s OFFSET 0);",
		counted, run, u.table.sql(), strings.Join(equal, " AND "))
}

func (u upsert) clause() string {
	var key, assignments []string
	for _, e := range u.keyColumns {
		key = append(key, e.name)
	}
	for _, e := range u.encoders {
		if !e.identity {
			assignments = append(assignments, quoteName(e.name)+" = EXCLUDED."+quoteName(e.name))
		}
	}
	if len(assignments) == 0 {
		return "ON CONFLICT (" + nameList(key) + ") DO NOTHING"
	}
	return "ON CONFLICT (" + nameList(key) + ") DO UPDATE SET " + strings.Join(assignments, ", ")
}

// mayMerge reports whether the server could refuse no row, so that it needs only the
// last with each key. Every update of a row in one transaction slows the next.
func (u upsert) mayMerge() bool {
	if u.table.hasTriggers || u.table.rowSecurity || len(u.constraints) > 1 {
		return false
	}
	for i, e := range u.encoders {
		mayBeNull := !u.file.Types[i].NotNull
		if e.serverJudges() || mayBeNull && (e.notNull || slices.Contains(u.keyColumns, e)) {
			return false
		}
	}
	return true
}
