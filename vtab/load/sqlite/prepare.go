package sqlite

import (
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

var rejectsColumns = []struct{ name, declared string }{
	{"_file", "TEXT"}, {"_line", "INTEGER"}, {"_error_kind", "TEXT"}, {"_error_column", "TEXT"},
	{"_error", "TEXT"}, {"_raw", "TEXT"}, {"_loaded_at", "TEXT"},
}

// Prepare also makes the table of rejects.
func (d *destination) Prepare(p load.Preparation) (load.Table, error) {
	d.preparation = p
	if p.OnConflict == load.UpdateConflicts {
		if err := d.db.countUpdates(&d.updates); err != nil {
			return load.Table{}, err
		}
	}
	if err := d.prepareRejects(); err != nil {
		return load.Table{}, err
	}
	create := "CREATE TABLE " + d.table.quoted() + "(\n  " + strings.Join(p.Schema.StoredDefinitions(), ",\n  ") + "\n)"
	var err error
	if d.table.exists {
		err = d.prepareExisting(p, create)
	} else {
		err = d.db.execAll(create)
	}
	if err != nil {
		return load.Table{}, err
	}
	return d.describeTable()
}

func (d *destination) prepareRejects() error {
	rejects, err := readTable(d.db, d.table.rejects())
	if err != nil {
		return err
	}
	var definitions []string
	for _, c := range rejectsColumns {
		if rejects.exists && !rejects.hasColumn(c.name) {
			return fmt.Errorf("the table %s is not a table of rejects, and is in the way; name another target with --into", session.PlainName(rejects.name))
		}
		definitions = append(definitions, c.name+" "+c.declared)
	}
	statements := []string{"CREATE TABLE IF NOT EXISTS " + d.table.rejectsSQL() + "(" + strings.Join(definitions, ", ") + ")"}
	if d.preparation.Empty {
		statements = append(statements, "DELETE FROM "+d.table.rejectsSQL())
	}
	return d.db.execAll(statements...)
}

// prepareExisting empties the table and makes it again, as far as p asks for that.
func (d *destination) prepareExisting(p load.Preparation, create string) error {
	keys, err := d.db.foreignKeys()
	if err != nil {
		return err
	}
	if isReferredTo(d.table.name, keys) {
		d.db.EnforceForeignKeys(false)
		defer d.db.EnforceForeignKeys(true)
		d.children, err = guardChildren(d.db, &d.table, keys, p)
		if err != nil {
			return err
		}
	}
	var statements []string
	if p.Empty {
		statements = append(statements, "DELETE FROM "+d.table.quoted())
	}
	if p.Recreate {
		const query = "SELECT sql FROM main.sqlite_schema WHERE tbl_name = ? COLLATE NOCASE AND type != 'table' AND sql IS NOT NULL"
		indexesAndTriggers, err := d.db.QueryStrings(query, session.String(d.table.name))
		if err != nil {
			return err
		}
		statements = append(statements, "DROP TABLE "+d.table.quoted(), create)
		statements = append(statements, indexesAndTriggers...)
	}
	if err := d.db.execAll(statements...); err != nil {
		return err
	}
	if d.db.OwesForeignKeys() {
		return fmt.Errorf("emptying %s fires triggers that break a foreign key", session.PlainName(d.table.name))
	}
	return nil
}
