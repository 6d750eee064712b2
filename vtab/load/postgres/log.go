package postgres

import (
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/load"
)

// Users' databases hold the log, so a change to it needs a migration.
const logColumns = `
	id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, target text NOT NULL, file text, loaded_at timestamptz NOT NULL,
	lines bigint NOT NULL, rows bigint NOT NULL, loaded bigint NOT NULL, updated bigint NOT NULL, ignored bigint NOT NULL,
	rejected bigint NOT NULL, repaired bigint NOT NULL, sha256 text, fresh boolean NOT NULL,
	columns json NOT NULL, constraints json NOT NULL, options json NOT NULL, created boolean NOT NULL`

// logFields are the columns of the log that are read as they are written.
const logFields = "file, lines, rows, loaded, updated, ignored, rejected, repaired, sha256, fresh, columns, constraints, options, created"

func (d *destination) logName() tableName { return tableName{d.table.schema, load.LogTable} }

// prepareLog creates the log if there is none. Loads of other tables share it, and so take a lock.
func (d *destination) prepareLog() error {
	log, err := d.db.readTable(d.logName())
	if err != nil || log.exists {
		return err
	}
	if err := d.db.lock(log.tableName); err != nil {
		return err
	}
	return d.db.exec("CREATE TABLE IF NOT EXISTS " + log.sql() + " (" + logColumns + ")")
}

func (d *destination) Log(e load.LogEntry) error {
	if d.hierarchy.isStaging() { // the counts are not known yet
		return nil
	}
	values := []string{
		d.table.name, e.LoadedAt + "+00", string(appendPrintable(nil, []byte(e.File))),
		fmt.Sprint(e.Lines), fmt.Sprint(e.Rows), fmt.Sprint(e.Loaded), fmt.Sprint(e.Updated), fmt.Sprint(e.Ignored),
		fmt.Sprint(e.Rejected), fmt.Sprint(e.Repaired), e.Hash, fmt.Sprint(e.Fresh),
		e.Columns, e.Constraints, e.Options, fmt.Sprint(e.Created),
	}
	parameters := make([]string, len(values))
	for i := range values {
		parameters[i] = fmt.Sprint("$", i+1)
	}
	insert := "INSERT INTO " + d.logName().sql() + " (target, loaded_at, " + logFields + ") VALUES (" + strings.Join(parameters, ", ") + ")"
	_, err := d.db.query(insert, values...)
	return err
}

func (d *destination) LastLoad() (*load.LogEntry, error) {
	entry, err := d.latestEntry("true")
	d.madeByLoad = entry != nil && entry.Created
	return entry, err
}

func (d *destination) FindLoad(hash string) (*load.LogEntry, error) {
	lastFresh := "SELECT coalesce(max(id), 0) FROM " + d.logName().sql() + " WHERE target = $1 AND fresh"
	return d.latestEntry("sha256 = $2 AND loaded + updated > 0 AND id >= ("+lastFresh+")", hash)
}

// latestEntry returns the table's latest entry that meets a condition, or nil. The
// table's name is the parameter $1, and the arguments follow.
func (d *destination) latestEntry(condition string, arguments ...string) (*load.LogEntry, error) {
	log, err := d.db.readTable(d.logName())
	if err != nil || !log.exists {
		return nil, err
	}
	query := "SELECT loaded_at AT TIME ZONE 'UTC', " + logFields + " FROM " + log.sql() +
		" WHERE target = $1 AND " + condition + " ORDER BY id DESC LIMIT 1"
	rows, err := d.db.query(query, append([]string{d.table.name}, arguments...)...)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	row := rows[0]
	return &load.LogEntry{
		Target: d.description.Name, LoadedAt: row[0], File: row[1],
		Lines: integer(row[2]), Rows: integer(row[3]), Loaded: integer(row[4]), Updated: integer(row[5]), Ignored: integer(row[6]),
		Rejected: integer(row[7]), Repaired: integer(row[8]), Hash: row[9], Fresh: row[10] == "t",
		Columns: row[11], Constraints: row[12], Options: row[13], Created: row[14] == "t",
	}, nil
}
