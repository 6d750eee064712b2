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
	"github.com/flatsift/flatsift/vtab/outfile"
	"github.com/flatsift/flatsift/vtab/session"
)

// Target is a table of a SQLite database. Both are created if need be.
type Target struct {
	Path  string
	Table string
	// Session, if it is not nil, is the open connection to use, and Path only names
	// it in messages. Like package session, it may change in any release.
	Session *session.Session
	// Beside, if it is not nil, is a session whose pipes the load can read, and that
	// reports its progress. It too may change in any release.
	Beside *session.Session
}

// Open implements [load.Target].
func (t Target) Open(ctx context.Context) (load.Destination, error) {
	isFileName := t.Path != "" && t.Path != ":memory:" && !strings.HasPrefix(t.Path, "file:")
	if t.Session != nil || !isFileName || !session.IsUnused(t.Path) {
		return throughSQLite{t}.Open(ctx)
	}
	inMemory, err := t.open(ctx, "")
	if err != nil {
		return nil, err
	}
	inMemory.db.StandFor(t.Path)
	return &freshDatabase{destination: inMemory}, nil
}

// throughSQLite is a Target that SQLite alone writes, even if its database is new.
type throughSQLite struct{ Target }

// Open implements [load.Target].
func (t throughSQLite) Open(ctx context.Context) (load.Destination, error) {
	if t.Session == nil && t.Path == "" {
		return nil, errors.New("the database to load has no path")
	}
	_, missing := os.Lstat(t.Path)
	d, err := t.open(ctx, t.Path)
	if err != nil {
		return nil, err
	}
	d.createdFile = errors.Is(missing, fs.ErrNotExist)
	return d, nil
}

// open connects to the database at path, or to one in memory, unless t has a Session.
func (t Target) open(ctx context.Context, path string) (*destination, error) {
	connection := t.Session
	var err error
	switch {
	case t.Table == "":
		err = errors.New("the table to load has no name")
	case t.Session == nil && t.Beside == nil:
		connection, err = session.OpenDatabase(path, os.Stdin)
	case t.Session == nil:
		connection, err = t.Beside.OpenBeside(path)
	case t.Session.InTransaction():
		err = errors.New("a load is a transaction of its own; COMMIT or ROLLBACK first")
	}
	if err != nil {
		return nil, err
	}
	return &destination{target: t, db: database{Session: connection, ctx: ctx}}, nil
}

// destination is a Target during one load.
type destination struct {
	target Target
	db     database

	createdFile    bool // the database did not exist before
	begun          bool
	enforcedBefore bool // whether the connection enforced foreign keys before the load

	table       table
	preparation load.Preparation
	updates     int64       // the calls of countUpdate
	children    *childGuard // nil unless rows refer to the table
	writer      *tableWriter

	earlierLoads map[string]int64 // the id of each hash's latest entry in the log; nil until FindLoad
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
	if d.target.Session != nil {
		return
	}
	d.db.Close()
	if d.createdFile {
		outfile.RemoveEmptyDatabase(d.target.Path)
	}
}
