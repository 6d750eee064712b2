package sqlite

import (
	"errors"
	"strings"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// insertion copies the rows of one file.
type insertion struct {
	*tableWriter
	file *load.File

	// An INSERT into the target is verb, destination, the rows, and upsert.
	verb, destination, upsert string
	insertReject              string

	duplicates int64 // that atOnce has rejected
}

// writeFile stores a file's rows with one statement if it can, and otherwise one by one.
func (w *tableWriter) writeFile(file *load.File) error {
	n := &insertion{tableWriter: w, file: file}
	n.insertReject = "INSERT INTO " + w.target.rejectsSQL() + "(" + load.RejectFields + ", _loaded_at) VALUES (?, ?, ?, ?, ?, ?, ?)"
	if err := n.chooseStatement(); err != nil {
		return err
	}
	if w.finder == nil {
		done, err := n.atOnce()
		if err != nil || done {
			return err
		}
	}
	if err := w.watchOutwardKeys(); err != nil {
		return err
	}
	return n.oneByOne()
}

// chooseStatement overrides the table's ON CONFLICT clauses, if it has any.
func (n *insertion) chooseStatement() error {
	names := make([]string, len(n.file.Columns))
	for i, name := range n.file.Columns {
		names[i] = session.Name(name)
	}
	list := "(" + strings.Join(names, ", ") + ") "
	n.verb, n.destination = "INSERT", " INTO "+n.target.quoted()+list
	resolves, err := n.db.resolvesConflicts(n.target.quoted(), list+n.oneRow())
	switch {
	case resolves && n.hasTriggers: // OR ABORT would override the triggers' own OR IGNORE too
		n.upsert = doNothing
	case resolves:
		n.verb = "INSERT OR ABORT"
	}
	switch n.file.OnConflict {
	case load.UpdateConflicts:
		n.upsert = doUpdate(n.columnsToUpdate())
	case load.IgnoreConflicts:
		n.upsert = doNothing
	case load.RejectConflicts:
	}
	return err
}

func (n *insertion) oneRow() string {
	return "VALUES (" + strings.Join(parameters(len(n.file.Columns)), ", ") + ")"
}

// storeReject adds a row to the table of rejects, by its load.RejectFields.
func (n *insertion) storeReject(fields []session.Value) error {
	return n.statements.exec(n.insertReject, append(fields, n.loadedAt)...)
}

// atOnce inserts all the good rows with one statement. If the target refuses any
// of them, but for a duplicate that is caught, it undoes the rest and reports false.
func (n *insertion) atOnce() (done bool, err error) {
	if err := n.db.execAll("SAVEPOINT at_once"); err != nil {
		return false, err
	}
	lastOldReject, err := n.db.QueryInt("SELECT max(rowid) FROM " + n.target.rejectsSQL())
	if err != nil {
		return false, err
	}
	goodRows := "SELECT " + strings.Join(n.file.Values, ", ") + " FROM " + n.file.SourceTable + " WHERE _error IS NULL"
	updatesBefore := *n.updates
	insert := n.verb + n.destination + goodRows + n.upsert
	onDuplicate, err := n.catchDuplicates(insert)
	if err != nil {
		return false, err
	}
	tally, err := n.file.Exec(insert+onDuplicate, n.storeReject)
	if err != nil && !n.isRefusal(err) {
		return false, err
	}
	leftOut := tally.Rows - tally.Bad - n.duplicates - n.db.Changes()
	// A trigger can leave a row out too, and must leave no trace of one that is ignored.
	onlyConflicts := n.file.OnConflict == load.IgnoreConflicts && !n.hasTriggers
	done = err == nil && (leftOut == 0 || onlyConflicts)
	if done {
		reason, err := n.unmetKey()
		if err != nil {
			return false, err
		}
		done = reason == ""
	}
	if !done {
		return false, n.db.execAll("ROLLBACK TO at_once", "RELEASE at_once")
	}
	if err := n.db.execAll("RELEASE at_once"); err != nil {
		return false, err
	}
	n.file.CountUpdated(*n.updates - updatesBefore)
	n.file.CountIgnored(leftOut)
	if !n.file.NeedsBadRows() && n.duplicates == 0 {
		return true, nil
	}
	return true, n.noteRejectsAfter(lastOldReject)
}

// noteRejectsAfter tells the load of the rejects that were stored, now that they will stay.
func (n *insertion) noteRejectsAfter(lastOld int64) error {
	query := "SELECT " + load.RejectFields + " FROM " + n.target.rejectsSQL() + " WHERE rowid > ?"
	return n.db.Each(query, []session.Value{session.Int(lastOld)}, func(row []session.Value) error {
		n.noteReject(row)
		return nil
	})
}

// isRefusal reports whether an error may be about a row, and has left the
// transaction open. A function in a CHECK or a trigger fails with ErrGeneric. So
// does a source that cannot be read, which then fails again row by row.
func (n *insertion) isRefusal(err error) bool {
	for _, refusal := range []error{session.ErrConstraint, session.ErrMismatch, session.ErrGeneric, session.ErrTooBig} {
		if errors.Is(err, refusal) {
			return n.db.InTransaction()
		}
	}
	return false
}

// unmetKey returns the failure of a key to another table that the last statement
// has left unmet, or "".
func (n *insertion) unmetKey() (string, error) {
	if n.outward != nil && n.hasTriggers {
		violations, err := n.outward.take()
		if err != nil {
			return "", err
		}
		if len(violations) > 0 {
			return violations[0].key.failure(), nil
		}
	}
	if n.db.OwesForeignKeys() {
		return foreignKeyFailure, nil
	}
	return "", nil
}
