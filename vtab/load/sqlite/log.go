package sqlite

import (
	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// Users' databases hold the log, so a change to it needs a migration.
const createLog = `CREATE TABLE IF NOT EXISTS main.` + load.LogTable + `(
  id INTEGER PRIMARY KEY, target TEXT NOT NULL COLLATE NOCASE, file TEXT, loaded_at TEXT NOT NULL,
  lines INTEGER NOT NULL, rows INTEGER NOT NULL, loaded INTEGER NOT NULL, rejected INTEGER NOT NULL, repaired INTEGER NOT NULL,
  columns TEXT NOT NULL, constraints TEXT NOT NULL, options TEXT NOT NULL, created INTEGER NOT NULL
)`

// logFields are the columns of the log in the order of a load.LogEntry.
const logFields = "target, file, loaded_at, lines, rows, loaded, rejected, repaired, columns, constraints, options, created"

func (d *destination) Log(e load.LogEntry) error {
	var created int64
	if e.Created {
		created = 1
	}
	return d.db.Exec("INSERT INTO main."+load.LogTable+"("+logFields+") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		session.String(e.Target), session.String(e.File), session.String(e.LoadedAt),
		session.Int(e.Lines), session.Int(e.Rows), session.Int(e.Loaded), session.Int(e.Rejected), session.Int(e.Repaired),
		session.String(e.Columns), session.String(e.Constraints), session.String(e.Options), session.Int(created))
}

func (d *destination) LastLoad() (*load.LogEntry, error) {
	log, err := readTable(d.db, load.LogTable)
	if err != nil || !log.exists {
		return nil, err
	}
	var last *load.LogEntry
	query := "SELECT " + logFields + " FROM main." + load.LogTable + " WHERE target = ? ORDER BY id DESC LIMIT 1"
	err = d.db.queryByTable(d.table.name, query, func(row []session.Value) {
		last = &load.LogEntry{
			Target: row[0].String(), File: row[1].String(), LoadedAt: row[2].String(),
			Lines: row[3].Int(), Rows: row[4].Int(), Loaded: row[5].Int(), Rejected: row[6].Int(), Repaired: row[7].Int(),
			Columns: row[8].String(), Constraints: row[9].String(), Options: row[10].String(), Created: row[11].Int() != 0,
		}
	})
	return last, err
}
