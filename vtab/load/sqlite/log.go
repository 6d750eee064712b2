package sqlite

import (
	"strings"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

const logTable = "main." + load.LogTable

// createLog makes the log of the first release. Users' databases hold it, so it
// changes only through addedLogColumns.
const createLog = `CREATE TABLE IF NOT EXISTS ` + logTable + `(
  id INTEGER PRIMARY KEY, target TEXT NOT NULL COLLATE NOCASE, file TEXT, loaded_at TEXT NOT NULL,
  lines INTEGER NOT NULL, rows INTEGER NOT NULL, loaded INTEGER NOT NULL, rejected INTEGER NOT NULL, repaired INTEGER NOT NULL,
  columns TEXT NOT NULL, constraints TEXT NOT NULL, options TEXT NOT NULL, created INTEGER NOT NULL
)`

// addedLogColumns came later. Each has a default, so an earlier release can still write the log.
var addedLogColumns = []struct{ name, declared string }{
	{"updated", "INTEGER NOT NULL DEFAULT 0"},
	{"ignored", "INTEGER NOT NULL DEFAULT 0"},
	{"sha256", "TEXT"},
	{"fresh", "INTEGER NOT NULL DEFAULT 0"},
}

// logFields are the columns of the log in the order in which they are written and read.
const logFields = "target, file, loaded_at, lines, rows, loaded, rejected, repaired, columns, constraints, options, created, updated, ignored, sha256, fresh"

// prepareLog creates the log, or adds the columns that an older one lacks.
func (d *destination) prepareLog() error {
	if err := d.db.execAll(createLog); err != nil {
		return err
	}
	log, err := readTable(d.db, load.LogTable)
	if err != nil {
		return err
	}
	var statements []string
	for _, c := range addedLogColumns {
		if !log.hasColumn(c.name) {
			statements = append(statements, "ALTER TABLE "+logTable+" ADD COLUMN "+c.name+" "+c.declared)
		}
	}
	return d.db.execAll(statements...)
}

func (d *destination) Log(e load.LogEntry) error {
	values := []session.Value{
		session.String(e.Target), session.String(e.File), session.String(e.LoadedAt),
		session.Int(e.Lines), session.Int(e.Rows), session.Int(e.Loaded), session.Int(e.Rejected), session.Int(e.Repaired),
		session.String(e.Columns), session.String(e.Constraints), session.String(e.Options), boolean(e.Created),
		session.Int(e.Updated), session.Int(e.Ignored), session.String(e.Hash), boolean(e.Fresh),
	}
	return d.db.Exec("INSERT INTO "+logTable+"("+logFields+") VALUES ("+strings.Join(parameters(len(values)), ", ")+")", values...)
}

func boolean(b bool) session.Value {
	if b {
		return session.Int(1)
	}
	return session.Int(0)
}

func (d *destination) LastLoad() (*load.LogEntry, error) { return d.latestEntry("true") }

func (d *destination) FindLoad(hash string) (*load.LogEntry, error) {
	if d.earlierLoads == nil {
		if err := d.readEarlierLoads(); err != nil {
			return nil, err
		}
	}
	id, found := d.earlierLoads[hash]
	if !found {
		return nil, nil
	}
	return d.latestEntry("id = ?2", session.Int(id))
}

// readEarlierLoads reads the log once, and not once for each of a load's files.
func (d *destination) readEarlierLoads() error {
	const lastFresh = "SELECT coalesce(max(id), 0) FROM " + logTable + " WHERE target = ?1 AND fresh"
	const query = "SELECT sha256, id FROM " + logTable + " WHERE target = ?1 AND loaded + updated > 0 AND id >= (" + lastFresh + ") ORDER BY id"
	d.earlierLoads = map[string]int64{}
	return d.db.queryByTable(d.table.name, query, func(row []session.Value) { d.earlierLoads[row[0].String()] = row[1].Int() })
}

// latestEntry returns the table's latest entry that meets a condition, or nil. The
// table's name is the parameter ?1, and the arguments follow.
func (d *destination) latestEntry(condition string, arguments ...session.Value) (*load.LogEntry, error) {
	var entry *load.LogEntry
	query := "SELECT " + logFields + " FROM " + logTable + " WHERE target = ?1 AND " + condition + " ORDER BY id DESC LIMIT 1"
	arguments = append([]session.Value{session.String(d.table.name)}, arguments...)
	err := d.db.Each(query, arguments, func(row []session.Value) error {
		entry = &load.LogEntry{
			Target: row[0].String(), File: row[1].String(), LoadedAt: row[2].String(),
			Lines: row[3].Int(), Rows: row[4].Int(), Loaded: row[5].Int(), Rejected: row[6].Int(), Repaired: row[7].Int(),
			Columns: row[8].String(), Constraints: row[9].String(), Options: row[10].String(), Created: row[11].Int() != 0,
			Updated: row[12].Int(), Ignored: row[13].Int(), Hash: string(row[14].Bytes()), Fresh: row[15].Int() != 0,
		}
		return nil
	})
	return entry, err
}
