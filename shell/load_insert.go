package shell

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab"
	"github.com/flatsift/flatsift/vtab/bridge"
)

const (
	rejectsFields = "_file, _line, _error_kind, _error_column, _error, _raw"
	// indexCache is the page cache, in KiB, for a table whose indexes are written out of order.
	indexCache = "PRAGMA main.cache_size = -24000"
)

// The places of rejectsFields in a row of the source. The target's columns follow them.
const (
	fileField = iota
	lineField
	_
	_
	errorField
	rawField
	firstColumn
)

var onConflict = regexp.MustCompile(`(?i)\bCONFLICT\b`)

// insertion copies the rows of one file.
type insertion struct {
	*loader
	source  string // the flatfile table, quoted
	columns string // that both tables have
	count   int    // of those
	into    string // INSERT INTO the target
	reject  string // INSERT INTO its rejects
}

// insert stores a file's rows. It returns how many good ones the target refused.
func (l *loader) insert(source string, about *vtab.Description) (tally vtab.Tally, refused int64, err error) {
	var names []string
	for _, c := range about.Columns {
		if !c.Absent {
			names = append(names, vtab.Name(c.Name))
		}
	}
	n := &insertion{loader: l, source: "temp." + vtab.Name(source), columns: strings.Join(names, ", "), count: len(names)}
	n.into = "INSERT INTO " + l.target.quoted() + "(" + n.columns + ") "
	// ON CONFLICT could drop a row in silence. OR ABORT overrides it, but also the
	// statements in triggers, so it is used only where it is needed.
	if onConflict.MatchString(l.target.sql) {
		n.into = strings.Replace(n.into, "INSERT", "INSERT OR ABORT", 1)
	}
	n.reject = "INSERT INTO " + l.target.rejectsSQL() + "(" + rejectsFields + ", _loaded_at) "
	indexes, err := l.number("SELECT count(*) FROM pragma_index_list(?, 'main')", bridge.String(l.target.name))
	if err == nil && indexes > 0 {
		err = l.execAll(indexCache)
	}
	if err != nil {
		return tally, 0, err
	}
	tally, done, err := n.atOnce()
	if err != nil || done {
		return tally, 0, err
	}
	return n.oneByOne()
}

// atOnce inserts all the good rows with one statement. If the target refuses any
// of them, it undoes the rest and reports false.
func (n *insertion) atOnce() (tally vtab.Tally, done bool, err error) {
	if err := n.execAll("SAVEPOINT at_once"); err != nil {
		return tally, false, err
	}
	tally, err = n.pass(n.into+"SELECT "+n.columns+" FROM "+n.source+" WHERE _error IS NULL", nil)
	if err != nil && !n.isRefusal(err) {
		return tally, false, err
	}
	if err != nil || n.session.Changes() != tally.Rows-tally.Bad || n.session.OwesForeignKeys() {
		return tally, false, n.execAll("ROLLBACK TO at_once", "RELEASE at_once")
	}
	if err = n.execAll("RELEASE at_once"); err == nil && tally.Bad > 0 {
		_, err = n.pass(n.reject+"SELECT "+rejectsFields+", ? FROM "+n.source+" WHERE _error IS NOT NULL", nil, n.time)
	}
	return tally, true, err
}

// isRefusal reports whether an error is about a row, and has left the transaction open.
func (n *insertion) isRefusal(err error) bool {
	return (errors.Is(err, bridge.ErrConstraint) || errors.Is(err, bridge.ErrMismatch)) && n.session.InTransaction()
}

// rowWriter inserts single rows.
type rowWriter struct {
	*insertion
	insertRow, rejectRow *bridge.Stmt
	save, undo, release  *bridge.Stmt // nil if a failed INSERT always undoes itself
	refused              int64
}

// oneByOne inserts each row by itself, so that one that is refused can be rejected.
func (n *insertion) oneByOne() (tally vtab.Tally, refused int64, err error) {
	w := &rowWriter{insertion: n}
	name := bridge.String(n.target.name)
	guards, err1 := n.number(`SELECT count(*) FROM main.sqlite_schema WHERE tbl_name = ? COLLATE NOCASE AND (type = 'trigger' OR sql LIKE '%DEFERRED%')`, name)
	selfReferences, err2 := n.number(`SELECT count(*) FROM pragma_foreign_key_list(?1, 'main') WHERE "table" = ?1 COLLATE NOCASE`, name)
	statements := map[**bridge.Stmt]string{
		&w.insertRow: n.into + "VALUES (?" + strings.Repeat(", ?", n.count-1) + ")",
		&w.rejectRow: n.reject + "VALUES (?, ?, ?, ?, ?, ?, ?)",
	}
	if guards > 0 {
		statements[&w.save], statements[&w.undo], statements[&w.release] = "SAVEPOINT one", "ROLLBACK TO one", "RELEASE one"
	}
	for statement, sql := range statements {
		if *statement, err = n.session.Prepare(sql); cmp.Or(err1, err2, err) != nil {
			return tally, 0, cmp.Or(err1, err2, err)
		}
		defer (*statement).Close()
	}
	var waiting [][]bridge.Value // rows whose parent may come later in the file
	tally, err = n.pass("SELECT "+rejectsFields+", "+n.columns+" FROM "+n.source, func(row []bridge.Value) error {
		if row[errorField].Kind != bridge.Null {
			return w.rejectRow.Each(append(row[:firstColumn], n.time), nil)
		}
		reason, err := w.try(row)
		if selfReferences > 0 && reason == foreignKeyFailure {
			waiting = append(waiting, cloneRow(row))
			return err
		}
		return cmp.Or(err, w.refuse(row, reason))
	})
	if err == nil {
		err = w.settle(waiting)
	}
	return tally, w.refused, err
}

const foreignKeyFailure = "FOREIGN KEY constraint failed"

// try inserts a row, and returns why the target refused it, or "".
func (w *rowWriter) try(row []bridge.Value) (reason string, err error) {
	if w.save != nil {
		if err := w.save.Each(nil, nil); err != nil {
			return "", err
		}
	}
	switch err := w.insertRow.Each(row[firstColumn:], nil); {
	case w.isRefusal(err):
		reason = err.Error()
	case err != nil:
		return "", err
	case w.session.Changes() == 0:
		reason = "a trigger of the table ignored the row"
	case w.save != nil && w.session.OwesForeignKeys():
		reason = foreignKeyFailure
	}
	if w.save == nil {
		return reason, nil
	}
	if reason != "" {
		err = w.undo.Each(nil, nil)
	}
	return reason, cmp.Or(err, w.release.Each(nil, nil))
}

// refuse rejects a row for a reason, if there is one.
func (w *rowWriter) refuse(row []bridge.Value, reason string) error {
	if reason == "" {
		return nil
	}
	w.refused++
	// The name in "UNIQUE constraint failed: table.column", if that is one column.
	var column bridge.Value
	if _, name, found := strings.Cut(reason, "constraint failed: "+w.target.name+"."); found && w.target.column(name) != nil {
		column = bridge.String(name)
	}
	return w.rejectRow.Each([]bridge.Value{row[fileField], row[lineField], bridge.String("constraint"), column, bridge.String(reason), row[rawField], w.time}, nil)
}

// settle inserts the waiting rows whose parents have come, and rejects the rest.
// It goes back and forth, so that a chain in either order takes one round.
func (w *rowWriter) settle(waiting [][]bridge.Value) (err error) {
	for before := 0; len(waiting) != before && err == nil; {
		before = len(waiting)
		slices.Reverse(waiting)
		waiting = slices.DeleteFunc(waiting, func(row []bridge.Value) bool {
			reason := foreignKeyFailure
			if err == nil {
				reason, err = w.try(row)
			}
			if reason != foreignKeyFailure {
				err = cmp.Or(err, w.refuse(row, reason), w.activity.check())
			}
			return reason != foreignKeyFailure
		})
	}
	slices.SortFunc(waiting, func(a, b []bridge.Value) int { return cmp.Compare(a[lineField].Int(), b[lineField].Int()) })
	for i := 0; i < len(waiting) && err == nil; i++ {
		err = w.refuse(waiting[i], foreignKeyFailure)
	}
	return err
}

func cloneRow(row []bridge.Value) []bridge.Value {
	row = slices.Clone(row)
	for i := range row {
		row[i] = row[i].Clone()
	}
	return row
}
