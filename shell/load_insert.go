package shell

import (
	"errors"
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

const rejectsFields = "_file, _line, _error_kind, _error_column, _error, _raw"

// columnMap says what goes into which columns of the target.
type columnMap struct {
	names  []string // of the target's columns
	values []string // for each, an SQL expression over the source
}

func (m *columnMap) add(name, value string) {
	m.names = append(m.names, name)
	m.values = append(m.values, value)
}

// insertion copies the rows of one file.
type insertion struct {
	*tableWriter
	file    int    // its place in the load
	source  string // the flatfile table, quoted
	columns columnMap

	// An INSERT into the target is verb, destination, the rows, and upsert.
	verb, destination, upsert string
}

// writeFile stores the rows of a temporary flatfile table. It returns how many
// good ones the target refused.
func (w *tableWriter) writeFile(file int, source string, columns columnMap) (tally session.Tally, refused int64, err error) {
	n := &insertion{tableWriter: w, file: file, source: "temp." + session.Name(source), columns: columns}
	if err := n.chooseStatement(); err != nil {
		return tally, 0, err
	}
	if w.finder == nil {
		tally, done, err := n.atOnce()
		if err != nil || done {
			return tally, 0, err
		}
	}
	if err := w.watchOutwardKeys(); err != nil {
		return tally, 0, err
	}
	return n.oneByOne()
}

// chooseStatement overrides the table's ON CONFLICT clauses, if it has any.
func (n *insertion) chooseStatement() error {
	names := make([]string, len(n.columns.names))
	for i, name := range n.columns.names {
		names[i] = session.Name(name)
	}
	list := "(" + strings.Join(names, ", ") + ") "
	n.verb, n.destination = "INSERT", " INTO "+n.target.quoted()+list
	resolves, err := n.db.resolvesConflicts(n.target.quoted(), list+n.oneRow())
	switch {
	case resolves && n.hasTriggers: // OR ABORT would override the triggers' own OR IGNORE too
		n.upsert = " ON CONFLICT DO NOTHING"
	case resolves:
		n.verb = "INSERT OR ABORT"
	}
	return err
}

func (n *insertion) oneRow() string {
	return "VALUES (" + strings.Join(parameters(len(n.columns.names)), ", ") + ")"
}

func (n *insertion) intoRejects() string {
	return "INSERT INTO " + n.target.rejectsSQL() + "(" + rejectsFields + ", _loaded_at) "
}

// atOnce inserts all the good rows with one statement. If the target refuses any
// of them, it undoes the rest and reports false.
func (n *insertion) atOnce() (tally session.Tally, done bool, err error) {
	if err := n.db.execAll("SAVEPOINT at_once"); err != nil {
		return tally, false, err
	}
	goodRows := "SELECT " + strings.Join(n.columns.values, ", ") + " FROM " + n.source + " WHERE _error IS NULL"
	tally, err = n.db.scan(n.verb+n.destination+goodRows+n.upsert, nil)
	if err != nil && !n.isRefusal(err) {
		return tally, false, err
	}
	done = err == nil && n.db.Changes() == tally.Rows-tally.Bad
	if done {
		reason, err := n.unmetKey()
		if err != nil {
			return tally, false, err
		}
		done = reason == ""
	}
	if !done {
		return tally, false, n.db.execAll("ROLLBACK TO at_once", "RELEASE at_once")
	}
	err = n.db.execAll("RELEASE at_once")
	if err == nil && tally.Bad > 0 {
		_, err = n.db.scan(n.intoRejects()+"SELECT "+rejectsFields+", ? FROM "+n.source+" WHERE _error IS NOT NULL", nil, n.loadedAt)
	}
	return tally, true, err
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
