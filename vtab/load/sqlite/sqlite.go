// Package sqlite is the target that loads a table of a SQLite database. The rows
// that it rejects go into the table NAME_rejects, and each file is recorded in the
// table flatsift_loads.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// Target is a table of a SQLite database. Both are created if need be.
type Target struct {
	Path  string
	Table string
	// Session, if it is not nil, is the open connection to use, and Path only names
	// it in messages. Like package session, it may change in any release.
	Session *session.Session
}

// Open implements [load.Target].
func (t Target) Open(ctx context.Context) (load.Destination, error) {
	d := &destination{target: t}
	switch {
	case t.Table == "":
		return nil, errors.New("the table to load has no name")
	case t.Session == nil:
		if err := d.connect(); err != nil {
			return nil, err
		}
	case t.Session.InTransaction():
		return nil, errors.New("a load is a transaction of its own; COMMIT or ROLLBACK first")
	}
	d.db = database{Session: d.target.Session, ctx: ctx}
	return d, nil
}

// destination is a Target during one load.
type destination struct {
	target Target
	db     database

	ownsSession    bool
	createdFile    bool // the database did not exist before
	begun          bool
	enforcedBefore bool // whether the connection enforced foreign keys before the load

	table       table
	preparation load.Preparation
	updates     int64       // the calls of countUpdate
	children    *childGuard // nil unless rows refer to the table
	writer      *tableWriter
}

func (d *destination) connect() error {
	if d.target.Path == "" {
		return errors.New("the database to load has no path")
	}
	_, err := os.Lstat(d.target.Path)
	d.createdFile = errors.Is(err, fs.ErrNotExist)
	d.ownsSession = true
	d.target.Session, err = session.OpenDatabase(d.target.Path, os.Stdin)
	return err
}

func (d *destination) Session() *session.Session { return d.db.Session }

// Begin has foreign keys enforced at the commit, until a later step turns them off.
func (d *destination) Begin() (load.Table, error) {
	enforced, err := d.db.QueryInt("PRAGMA foreign_keys")
	if err != nil {
		return load.Table{}, err
	}
	d.begun, d.enforcedBefore = true, enforced != 0
	d.db.EnforceForeignKeys(true)
	// The page size takes effect only in a database that is still empty.
	if err := d.db.execAll("PRAGMA page_size = 16384", "BEGIN IMMEDIATE", "PRAGMA defer_foreign_keys = ON"); err != nil {
		return load.Table{}, fmt.Errorf("%s: %w", d.target.Path, err)
	}
	if strings.EqualFold(d.target.Table, load.LogTable) {
		return load.Table{}, fmt.Errorf("%s is the log of loads; name another table with --into", load.LogTable)
	}
	if err := d.prepareLog(); err != nil {
		return load.Table{}, err
	}
	return d.describeTable()
}

// describeTable reads the table's definition anew.
func (d *destination) describeTable() (load.Table, error) {
	t, err := readTable(d.db, d.target.Table)
	if err != nil {
		return load.Table{}, err
	}
	d.table = t
	description := load.Table{Name: t.name, RejectsName: t.rejects(), Exists: t.exists, HasUniqueKey: t.uniqueKeys > 0}
	if !t.exists {
		return description, nil
	}
	for _, c := range t.columns {
		description.Columns = append(description.Columns, c.describe())
	}
	rows, err := d.db.QueryInt("SELECT 1 FROM " + t.quoted() + " LIMIT 1")
	description.HasRows = rows > 0
	return description, err
}

func (d *destination) Write(writeFiles func() error) error {
	writer, err := newTableWriter(d.db, &d.table, d.preparation, &d.updates)
	if err != nil {
		return err
	}
	d.writer = writer
	return writer.write(writeFiles)
}

func (d *destination) WriteFile(file *load.File) error { return d.writer.writeFile(file) }

func (d *destination) Verify() error { return d.children.check() }

func (d *destination) Commit() error { return d.db.execAll("COMMIT") }

func (d *destination) Close() {
	if d.begun {
		if d.db.InTransaction() {
			_ = d.db.Exec("ROLLBACK") // if this fails, the journal undoes it at the next open
		}
		d.db.EnforceForeignKeys(d.enforcedBefore)
	}
	if !d.ownsSession {
		return
	}
	d.db.Close()
	info, err := os.Stat(d.target.Path)
	_, journalErr := os.Stat(d.target.Path + "-journal") // which shows that another load is filling it
	if d.createdFile && err == nil && info.Size() == 0 && journalErr != nil {
		_ = os.Remove(d.target.Path) // an empty file is no loss if it stays
	}
}
