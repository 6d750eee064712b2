package sqlite

import (
	"cmp"
	"maps"
	"strings"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// indexCache is the page cache, in KiB, for a table whose indexes are written out of order.
const indexCache = "PRAGMA main.cache_size = -12000"

// tableWriter puts the rows of a load into a table and its rejects. It follows
// three rules:
//
//   - Rows are inserted in order, so of two duplicates the first stays, or the
//     second updates it.
//   - A row is rejected if the table refuses it, or if it or its triggers refer
//     to a row that another table lacks. It then leaves no trace.
//   - A reference to the target itself may be met by any row of the load. If some
//     are not, the load is undone and repeated without the rows at fault.
type tableWriter struct {
	db         database
	statements *statementCache
	target     *table
	loadedAt   session.Value
	updates    *int64 // the calls of countUpdate so far

	hasTriggers bool
	outwardKeys []foreignKey // of the tables that are written, to any but the target
	selfKeys    []foreignKey // of the target, to itself
	outward     *keyWatch    // on outwardKeys; nil until it is needed
	inward      *keyWatch    // on the keys of the tables that are written, to the target

	orphans map[rowPlace]string // rows that earlier passes ruled out, and why
	finder  *orphanFinder       // nil unless this pass traces its rows
}

// newTableWriter needs a transaction that enforces foreign keys, which it may turn
// off. If p emptied the table, it did so without regard to them.
func newTableWriter(db database, t *table, p load.Preparation, updates *int64) (*tableWriter, error) {
	insert, err := db.explain(t.anyInsert(p.OnConflict))
	if err != nil {
		return nil, err
	}
	keys, err := db.foreignKeys()
	if err != nil {
		return nil, err
	}
	w := &tableWriter{
		db: db, statements: newStatementCache(db), target: t, loadedAt: session.String(p.LoadedAt), updates: updates,
		hasTriggers: insert.subprograms > 0, orphans: map[rowPlace]string{},
	}
	var inwardKeys []foreignKey
	for _, key := range keys {
		switch {
		case !containsName(insert.written, key.child):
		case !strings.EqualFold(key.parent, t.name):
			w.outwardKeys = append(w.outwardKeys, key)
		case key.child == t.name:
			w.selfKeys = append(w.selfKeys, key)
			inwardKeys = append(inwardKeys, key)
		default:
			inwardKeys = append(inwardKeys, key)
		}
	}
	w.inward, err = watchKeys(w.statements, "flatsift keys to the target", inwardKeys, false)
	if err != nil {
		return nil, err
	}
	if isReferredTo(t.name, keys) {
		// While any key is unmet, SQLite searches all the children for each new
		// parent, which takes quadratic time. So the watches do its work.
		db.EnforceForeignKeys(false)
		unenforced, err := db.explain(t.anyInsert(p.OnConflict))
		if err != nil {
			return nil, err
		}
		// But only SQLite can run an action, such as CASCADE, that a trigger sets off.
		// It can do so where no key to the target is unmet between two rows.
		needsActions := unenforced.subprograms < insert.subprograms
		db.EnforceForeignKeys(needsActions && !p.Empty && len(inwardKeys) == 0)
		if err := w.watchOutwardKeys(); err != nil {
			return nil, err
		}
	}
	if t.indexed {
		return w, db.execAll(indexCache)
	}
	return w, nil
}

// watchOutwardKeys starts the watch, unless it is running.
func (w *tableWriter) watchOutwardKeys() (err error) {
	if w.outward != nil {
		return nil
	}
	// Without triggers, nothing can supply the parent before the statement ends.
	abortAtOnce := !w.hasTriggers
	w.outward, err = watchKeys(w.statements, "flatsift keys to other tables", w.outwardKeys, abortAtOnce)
	return err
}

// write calls writeFiles, which is to call writeFile for each file. It may undo
// all that writeFiles did in the database, and call it again.
func (w *tableWriter) write(writeFiles func() error) error {
	defer w.statements.close()
	var err error
	if len(w.inward.keys) == 0 {
		err = writeFiles()
	} else {
		err = w.repeatUntilKeysAreMet(writeFiles)
	}
	if err != nil {
		return err
	}
	return cmp.Or(w.inward.stop(), w.outward.stop())
}

// repeatUntilKeysAreMet usually takes one pass, or three if there are orphans: the
// second traces the rows, and the third leaves the orphans out.
func (w *tableWriter) repeatUntilKeysAreMet(writeFiles func() error) error {
	if err := w.db.execAll("SAVEPOINT all_files"); err != nil {
		return err
	}
	for {
		if err := writeFiles(); err != nil {
			return err
		}
		violations, err := w.inward.take()
		if err != nil {
			return err
		}
		if len(violations) == 0 {
			return w.db.execAll("RELEASE all_files")
		}
		if w.finder != nil {
			orphans, err := w.finder.find(violations)
			if err != nil {
				return err
			}
			maps.Copy(w.orphans, orphans)
		}
		w.finder = newOrphanFinder(w.statements, w.selfKeys)
		if err := w.db.execAll("ROLLBACK TO all_files"); err != nil {
			return err
		}
	}
}
