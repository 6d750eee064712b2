package sqlite

import (
	"cmp"
	"strings"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

const uniqueFailure = "UNIQUE constraint failed"

// keyIsTaken is the reason for a row that is left out under load.IgnoreConflicts.
const keyIsTaken = uniqueFailure + ", which is ignored"

// rowWriter inserts single rows.
type rowWriter struct {
	*insertion
	insertRow *session.Stmt
	returned  []session.Value // by the last insertRow, for the orphanFinder
}

// oneByOne inserts each row by itself, so that one that is refused can be rejected.
func (n *insertion) oneByOne() error {
	w := &rowWriter{insertion: n}
	sql := n.verb + n.destination + n.oneRow() + n.upsert
	if n.finder != nil && len(n.finder.columns) > 0 {
		sql += " RETURNING " + strings.Join(qualified(session.Name(n.target.name), n.finder.columns), ", ")
	}
	// A statement that does not compile is no fault of a row.
	insertRow, err := n.statements.prepare(sql)
	if err != nil {
		return err
	}
	w.insertRow = insertRow
	place := rowPlace{file: n.file.Index}
	return n.file.Rows(func(row []session.Value) error {
		place.row++
		return w.writeRow(place, row)
	})
}

func (w *rowWriter) writeRow(place rowPlace, row []session.Value) error {
	if row[load.ErrorField].Kind != session.Null {
		return w.storeReject(row[:load.FirstValue])
	}
	if reason, orphan := w.orphans[place]; orphan {
		return w.refuse(row, reason)
	}
	updatesBefore := *w.updates
	reason, err := w.insertOrUndo(row[load.FirstValue:])
	if err != nil {
		return err
	}
	updated := reason == "" && *w.updates > updatesBefore
	if err := w.trace(place, row[load.FirstValue:], reason, updated); err != nil {
		return err
	}
	switch {
	case reason == keyIsTaken:
		w.file.CountIgnored(1)
	case reason != "":
		return w.refuse(row, reason)
	case updated:
		w.file.CountUpdated(1)
	}
	return nil
}

// insertOrUndo returns why the target refused a row, or "" if it took the row.
func (w *rowWriter) insertOrUndo(values []session.Value) (reason string, err error) {
	if !w.hasTriggers { // a statement that fails undoes itself
		return w.insert(values)
	}
	if err := w.statements.exec("SAVEPOINT one_row"); err != nil {
		return "", err
	}
	reason, err = w.insert(values)
	if err == nil && reason != "" {
		err = w.statements.exec("ROLLBACK TO one_row")
	}
	return reason, cmp.Or(err, w.statements.exec("RELEASE one_row"))
}

func (w *rowWriter) insert(values []session.Value) (reason string, err error) {
	w.returned = nil
	err = w.insertRow.Each(values, func(row []session.Value) error {
		for _, value := range row {
			w.returned = append(w.returned, value.Clone())
		}
		return nil
	})
	ignored := err == nil && w.db.Changes() == 0
	if ignored && w.upsert == doNothing && w.hasTriggers { // have SQLite say whether it was a key, and which
		if err := w.statements.exec("ROLLBACK TO one_row"); err != nil {
			return "", err
		}
		err = w.statements.exec("INSERT OR ABORT"+w.destination+w.oneRow(), values...)
	}
	metKey := ignored && (!w.hasTriggers || w.isRefusal(err))
	switch {
	case metKey && w.file.OnConflict == load.IgnoreConflicts:
		return keyIsTaken, nil
	case w.isRefusal(err):
		return err.Error(), nil
	case err != nil:
		return "", err
	case ignored:
		return "a trigger of the table ignored the row", nil
	case w.hasTriggers:
		return w.unmetKey()
	}
	return "", nil
}

// trace tells the orphanFinder, if there is one, of a row that was stored or is a duplicate.
func (w *rowWriter) trace(place rowPlace, values []session.Value, reason string, updated bool) (err error) {
	duplicate := strings.HasPrefix(reason, uniqueFailure)
	if w.finder == nil || reason != "" && !duplicate {
		return nil
	}
	row := tracedRow{place: place, duplicate: duplicate || updated, values: w.returned}
	if duplicate {
		row.values = make([]session.Value, len(w.finder.columns))
		for i, name := range w.finder.columns {
			if column := indexOfName(w.file.Columns, name); column >= 0 {
				row.values[i] = values[column].Clone()
			}
		}
	}
	row.lastEntry, err = w.inward.lastEntry()
	w.finder.rows = append(w.finder.rows, row)
	return err
}

// refuse rejects a good row that the target does not take.
func (w *rowWriter) refuse(row []session.Value, reason string) error {
	fields := w.asRefused(row, reason)
	w.noteReject(fields)
	return w.storeReject(fields)
}
