package shell

import (
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

const rejectsColumns = "_file TEXT, _line INTEGER, _error_kind TEXT, _error_column TEXT, _error TEXT, _raw TEXT, _loaded_at TEXT"

// inspect finds the target as it is, and the columns that it asks for.
func (l *loader) inspect() (err error) {
	if strings.EqualFold(l.Into, logTable) {
		return fmt.Errorf("%s is the log of loads; name another table with --into", logTable)
	}
	l.layout = &layout{fresh: true}
	l.target, err = readTarget(l.db, l.Into)
	if err != nil || !l.target.exists {
		return err
	}
	filled, err := l.number("SELECT 1 FROM " + l.target.quoted() + " LIMIT 1")
	if err != nil {
		return err
	}
	l.hadRows = filled == 1
	if l.hadRows && !l.Append && !l.Replace {
		return fmt.Errorf("the table %s has rows; give --append or --replace", plainName(l.target.name))
	}
	return l.recall()
}

// prepare makes the target and its rejects table, or clears them for --replace.
func (l *loader) prepare(about *session.Description) error {
	if err := l.prepareRejects(); err != nil {
		return err
	}
	create := "CREATE TABLE " + l.target.quoted() + "(\n  " + strings.Join(about.StoredDefinitions, ",\n  ") + "\n)"
	var err error
	if l.target.exists {
		err = l.prepareExisting(create)
	} else {
		l.layout.created = true
		err = l.db.execAll(create)
	}
	if err != nil {
		return err
	}
	l.prepared = true
	l.target, err = readTarget(l.db, l.target.name)
	return err
}

func (l *loader) prepareRejects() error {
	rejects, err := readTarget(l.db, l.target.rejects())
	if err != nil {
		return err
	}
	for column := range strings.SplitSeq(rejectsColumns, ", ") {
		name, _, _ := strings.Cut(column, " ")
		if rejects.exists && rejects.column(name) == nil {
			return fmt.Errorf("the table %s is not a table of rejects, and is in the way; name another target with --into", plainName(rejects.name))
		}
	}
	statements := []string{"CREATE TABLE IF NOT EXISTS " + l.target.rejectsSQL() + "(" + rejectsColumns + ")", createLog}
	if l.Replace {
		statements = append(statements, "DELETE FROM "+l.target.rejectsSQL())
	}
	return l.db.execAll(statements...)
}

// prepareExisting empties the target for --replace, and makes it again if need be.
func (l *loader) prepareExisting(create string) error {
	keys, err := l.db.foreignKeys()
	if err != nil {
		return err
	}
	if isReferredTo(l.target.name, keys) {
		l.db.EnforceForeignKeys(false)
		defer l.db.EnforceForeignKeys(true)
		l.children, err = guardChildren(l.db, &l.target, keys, l.Replace)
		if err != nil {
			return err
		}
	}
	var statements []string
	if l.Replace {
		statements = append(statements, "DELETE FROM "+l.target.quoted())
	}
	if l.layout.remake {
		dependents, err := l.strings("SELECT sql FROM main.sqlite_schema WHERE tbl_name = ? COLLATE NOCASE AND type != 'table' AND sql IS NOT NULL", session.String(l.target.name))
		if err != nil {
			return err
		}
		statements = append(statements, "DROP TABLE "+l.target.quoted(), create)
		statements = append(statements, dependents...)
	}
	if err := l.db.execAll(statements...); err != nil {
		return err
	}
	if l.db.OwesForeignKeys() {
		return fmt.Errorf("emptying %s fires triggers that break a foreign key", plainName(l.target.name))
	}
	return nil
}
