package load

import (
	"cmp"
	"errors"
	"io"

	"github.com/flatsift/flatsift/vtab/session"
)

// rejectList keeps rejects for a RejectsFormat, which wants them in order. They may
// come in any order and number, so they go into a temporary database.
type rejectList struct {
	format RejectsFormat
	db     *session.Session
	insert *session.Stmt
	err    error // the first, which write returns
}

func newRejectList(format RejectsFormat) (*rejectList, error) {
	db, err := session.OpenScratch("CREATE TABLE rejects(place, file, line, kind, column, error, raw)")
	if err != nil {
		return nil, err
	}
	insert, err := db.Prepare("INSERT INTO rejects VALUES (?, ?, ?, ?, ?, ?, ?)")
	if err != nil {
		db.Close()
		return nil, err
	}
	return &rejectList{format: format, db: db, insert: insert}, nil
}

// add takes a reject of the file at a place among the load's files.
func (l *rejectList) add(place int, r Reject) {
	values := []session.Value{
		session.Int(int64(place)), session.String(r.File), session.Int(r.Line),
		session.String(r.Kind), session.String(r.Column), session.String(r.Error), session.String(r.Raw),
	}
	l.err = cmp.Or(l.err, l.insert.Each(values, nil))
}

func (l *rejectList) clear() { l.err = cmp.Or(l.err, l.db.Exec("DELETE FROM rejects")) }

func (l *rejectList) write(w io.Writer) error {
	if l.err != nil {
		return l.err
	}
	const query = "SELECT file, line, kind, column, error, raw FROM rejects ORDER BY place, line, rowid"
	errEnough := errors.New("the format takes no more")
	formatErr := l.format(w, func(yield func(Reject) bool) {
		err := l.db.Each(query, nil, func(row []session.Value) error {
			if !yield(rejectOf(row)) {
				return errEnough
			}
			return nil
		})
		if !errors.Is(err, errEnough) {
			l.err = cmp.Or(l.err, err)
		}
	})
	return cmp.Or(l.err, formatErr)
}

func (l *rejectList) close() {
	l.insert.Close()
	l.db.Close()
}

// rejectOf copies a row of RejectFields.
func rejectOf(row []session.Value) Reject {
	return Reject{
		File: row[FileField].String(), Line: row[LineField].Int(), Kind: row[ErrorKindField].String(),
		Column: row[ErrorColumnField].String(), Error: row[ErrorField].String(), Raw: row[RawField].String(),
	}
}
