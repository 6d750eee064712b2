package sqlite

import (
	"errors"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/pagefile"
	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/outfile"
	"github.com/flatsift/flatsift/vtab/session"
)

// freshDatabase is the destination for a database that does not exist yet.
//
// SQLite creates the tables and keeps the log, in memory. Package pagefile then
// writes the rows, several times faster than SQLite would, into a file that gets
// the database's name only when it is complete. So a fault here cannot reach data
// that was there before. Whatever pagefile does not wholly understand makes the
// load start over through SQLite.
type freshDatabase struct {
	*destination // in memory

	file          *outfile.Fresh
	pages         *pagefile.Writer
	rows, rejects *pageTable
}

// startOver returns the error that has the load run through SQLite.
func (d *freshDatabase) startOver() error {
	target := d.target
	target.Beside = d.db.Session
	return &load.StartOver{Target: throughSQLite{target}}
}

// Prepare accepts only a table for which a row is no more than its values.
func (d *freshDatabase) Prepare(p load.Preparation) (load.Table, error) {
	description, err := d.destination.Prepare(p)
	if err != nil {
		return description, err
	}
	if len(p.Schema.Keys) > 0 || len(p.Schema.Checks) > 0 || d.table.indexed || len(d.table.generated) > 0 {
		return description, d.startOver()
	}
	return description, nil
}

func (d *freshDatabase) Write(writeFiles func() error) error {
	if err := d.db.execAll("COMMIT"); err != nil {
		return err
	}
	empty, err := d.db.Serialize()
	if err != nil {
		return err
	}
	const permissions = 0o644 // as SQLite gives a database
	d.file, err = outfile.CreateFresh(d.target.Path, permissions)
	if err != nil {
		return d.startOver() // SQLite may manage, or else says why not
	}
	d.pages, err = pagefile.NewWriter(d.file, empty)
	if err != nil {
		return err
	}
	d.rows, err = newPageTable(d.db, d.pages, d.table.name)
	if err != nil {
		return err
	}
	d.rejects, err = newPageTable(d.db, d.pages, d.table.rejects())
	if err != nil {
		return err
	}
	return writeFiles()
}

func (d *freshDatabase) WriteFile(file *load.File) error {
	places, plain := file.Places()
	fillsAll := slices.EqualFunc(file.Columns, d.table.columns, func(name string, c tableColumn) bool { return name == c.name })
	if !plain || !fillsAll {
		return d.startOver()
	}
	loadedAt := session.String(d.preparation.LoadedAt)
	err := file.Pack(load.Packing{
		Places:    places,
		NewPacker: func() func([]byte, *session.Block) ([]byte, error) { return d.rows.packer(places) },
		Write:     d.rows.Append,
		BadRow:    func(fields []session.Value) error { return d.rejects.appendRow(append(fields, loadedAt)) },
	})
	if errors.Is(err, pagefile.ErrNeedsSQLite) {
		return d.startOver()
	}
	return err
}

func (d *freshDatabase) Commit() error {
	if err := d.copyLog(); err != nil {
		return err
	}
	if err := d.pages.Finish(); err != nil {
		return err
	}
	if err := d.file.Sync(); err != nil {
		return err
	}
	// If another process has made the database meanwhile, the load goes into that.
	if !session.IsUnused(d.target.Path) || d.file.Link() != nil {
		d.file.Discard()
		return d.startOver()
	}
	return nil
}

// copyLog writes the log that SQLite has kept.
func (d *freshDatabase) copyLog() error {
	log, err := newPageTable(d.db, d.pages, load.LogTable)
	if err != nil {
		return err
	}
	return d.db.Each("SELECT * FROM "+logTable+" ORDER BY id", nil, func(row []session.Value) error {
		row[0] = session.Value{} // id is the rowid, and so is not in the record
		return log.appendRow(row)
	})
}

func (d *freshDatabase) Close() {
	if d.file != nil {
		d.file.Discard()
	}
	d.destination.Close()
}
