// Package postgres is the target that loads a table of a PostgreSQL database. The
// rows that it rejects go into the table NAME_rejects, and each file is recorded
// in the table flatsift_loads, both in the table's schema.
//
// Rows go to the server in chunks, each a binary COPY in a savepoint. A chunk that
// the server refuses goes into a temporary table instead, from which a function
// inserts its rows and tells which were refused. Upserts always go that way.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// Target is a table of a PostgreSQL database. The table is created if need be.
type Target struct {
	// URL is like postgres://user@host:5432/database. What it leaves out is taken from
	// the PG* variables and .pgpass. Its parameter timezone, or else PGTZ, names the
	// zone of times that have no offset.
	URL string
	// Table is table or schema.table, with quotes as in SQL.
	Table string
}

// Open implements [load.Target].
func (t Target) Open(ctx context.Context) (load.Destination, error) {
	if t.Table == "" {
		return nil, errors.New("the table to load has no name")
	}
	config, err := parseURL(t.URL)
	if err != nil {
		return nil, err
	}
	d := &destination{givenName: t.Table}
	if name := config.RuntimeParams["timezone"]; name != "" {
		d.zone, err = time.LoadLocation(name)
		if err != nil {
			return nil, fmt.Errorf("the time zone must be a name such as Europe/Oslo or UTC: %w", err)
		}
	}
	pg, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	d.db = &connection{ctx: ctx, pg: pg}
	d.session, err = session.OpenDatabase("", os.Stdin)
	if err != nil {
		d.disconnect()
		return nil, err
	}
	return d, nil
}

// destination is a Target during one load.
type destination struct {
	givenName string
	zone      *time.Location // of times that have no offset, or nil
	db        *connection
	session   *session.Session

	table       *table
	constraints []constraint
	description load.Table
	madeByLoad  bool
	loadedAt    string
	moneyScale  int

	restoreChildren []string   // statements that put back the foreign keys which refer to the table
	hasStage        bool       // the temporary table exists
	hierarchy       *hierarchy // nil unless the table refers to itself
}

func (d *destination) Session() *session.Session { return d.session }

// Begin reads what is committed, so that a load which waited for another sees what that one did.
func (d *destination) Begin() (load.Table, error) {
	if err := d.db.exec("BEGIN ISOLATION LEVEL READ COMMITTED", "SET LOCAL DateStyle = ISO"); err != nil {
		return load.Table{}, err
	}
	name, err := d.db.resolve(d.givenName)
	if err != nil {
		return load.Table{}, err
	}
	if name.name == load.LogTable {
		return load.Table{}, fmt.Errorf("%s is the log of loads; name another table with --into", load.LogTable)
	}
	if err := checkLength(rejectsName(name).name); err != nil {
		return load.Table{}, err
	}
	if err := d.db.lock(name); err != nil {
		return load.Table{}, err
	}
	return d.describeTable(name)
}

// describeTable reads the table's definition anew.
func (d *destination) describeTable(name tableName) (load.Table, error) {
	t, err := d.db.readTable(name)
	if err != nil {
		return load.Table{}, err
	}
	d.table = t
	shown := name.name
	if given, _ := parseTableName(d.givenName); given.schema != "" {
		shown = name.schema + "." + name.name
	}
	d.description = load.Table{Name: shown, RejectsName: shown + rejectsSuffix, Exists: t.exists}
	if !t.exists {
		return d.description, nil
	}
	seen := map[string]bool{}
	for _, c := range t.columns {
		if seen[strings.ToLower(c.name)] {
			return load.Table{}, fmt.Errorf("%s has two columns that differ only in letter case, one of them %s", shown, quoteName(c.name))
		}
		seen[strings.ToLower(c.name)] = true
		d.description.Columns = append(d.description.Columns, c.describe())
	}
	d.constraints, err = d.db.readConstraints(t)
	if err != nil {
		return load.Table{}, err
	}
	for _, c := range d.constraints {
		d.description.HasUniqueKey = d.description.HasUniqueKey || c.isKey()
	}
	rows, err := d.db.query("SELECT 1 FROM " + t.sql() + " LIMIT 1")
	d.description.HasRows = len(rows) > 0
	return d.description, err
}

func (d *destination) Write(writeFiles func() error) error {
	scale, err := d.db.list("SELECT scale(0::money::numeric)")
	if err != nil {
		return err
	}
	d.moneyScale = int(integer(scale[0]))
	// The server plans its look-ups of keys once. A plan that suits the table while it
	// is empty would read all of it for each later row.
	statements := []string{"SET LOCAL enable_seqscan = off", "SET LOCAL jit = off"}
	// A deferred key would fail the commit, and not tell the row.
	for _, c := range d.constraints {
		if c.deferrable && c.kind != constraintTrigger {
			statements = append(statements, "SET CONSTRAINTS "+c.sql()+" IMMEDIATE")
		}
	}
	if err := d.db.exec(statements...); err != nil {
		return err
	}
	if d.hierarchy = newHierarchy(d); d.hierarchy != nil {
		return d.hierarchy.write(writeFiles)
	}
	return writeFiles()
}

func (d *destination) WriteFile(file *load.File) error { return newFileWriter(d, file).write() }

// Verify runs the deferred triggers, and checks the rows that refer to a replaced table.
func (d *destination) Verify() error {
	if err := d.db.exec("SET LOCAL enable_seqscan TO DEFAULT", "SET CONSTRAINTS ALL IMMEDIATE"); err != nil {
		return fmt.Errorf("a deferred constraint refuses the load as a whole: %w", err)
	}
	err := d.db.exec(d.restoreChildren...)
	if raised, ok := errors.AsType[*pgconn.PgError](err); ok && raised.Code == foreignKeyViolation {
		return fmt.Errorf("--replace would leave rows of %s without their parent: %s", quoteName(raised.TableName), raised.Detail)
	}
	return err
}

// Commit is not cancelled, which would leave it unclear what happened.
func (d *destination) Commit() error {
	err := d.db.pg.Exec(context.WithoutCancel(d.db.ctx), "COMMIT").Close()
	if err != nil && d.db.pg.IsClosed() {
		return fmt.Errorf("unless the commit reached the server before the connection was lost, which %s will show: %w", load.LogTable, err)
	}
	return err
}

func (d *destination) Close() {
	d.disconnect()
	d.session.Close()
}

// disconnect makes the server undo a transaction that is still open.
func (d *destination) disconnect() {
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_ = d.db.pg.Close(ctx) // the socket is closed in any case
	// After a cancel, pgconn is still asking the server to stop its statement.
	select {
	case <-d.db.pg.CleanupDone():
	case <-ctx.Done():
	}
}
