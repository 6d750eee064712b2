package sqlite

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/session"
)

// program is what SQLite compiles a statement to. It shows what no pragma does:
// what the statement's triggers write, and how it treats a conflict.
//
// See https://sqlite.org/opcode.html.
type program struct {
	instructions []instruction // of the statement itself, without its triggers
	subprograms  int           // calls of triggers, and of foreign-key actions such as CASCADE
	written      []string      // the tables of main that it or its triggers write
}

type instruction struct {
	opcode string
	p1, p2 int64
}

// explain compiles a statement without running it.
func (db database) explain(sql string) (program, error) {
	var p program
	var rootPages []int64
	inTrigger := false
	err := db.Each("EXPLAIN "+sql, nil, func(row []session.Value) error {
		address, p3 := row[0].Int(), row[4].Int()
		next := instruction{opcode: row[1].String(), p1: row[2].Int(), p2: row[3].Int()}
		// The programs of triggers follow, each numbered from 0 again.
		if address == 0 && len(p.instructions) > 0 {
			inTrigger = true
		}
		if !inTrigger {
			p.instructions = append(p.instructions, next)
		}
		const mainDatabase = 0
		switch {
		case next.opcode == "Program":
			p.subprograms++
		case next.opcode == "OpenWrite" && p3 == mainDatabase:
			rootPages = append(rootPages, next.p2)
		case next.opcode == "Clear" && next.p2 == mainDatabase:
			rootPages = append(rootPages, next.p1)
		}
		return nil
	})
	if err != nil {
		return p, err
	}
	err = db.Each("SELECT rootpage, tbl_name FROM main.sqlite_schema", nil, func(row []session.Value) error {
		if slices.Contains(rootPages, row[0].Int()) {
			p.written = append(p.written, row[1].String())
		}
		return nil
	})
	return p, err
}

// resolvesConflicts reports whether a table has a clause such as ON CONFLICT
// REPLACE, under which an INSERT could lose a row in silence.
func (db database) resolvesConflicts(table, columnsAndValues string) (bool, error) {
	plain, err := db.explain("INSERT INTO " + table + columnsAndValues)
	if err != nil {
		return false, err
	}
	aborting, err := db.explain("INSERT OR ABORT INTO " + table + columnsAndValues)
	return !slices.Equal(plain.instructions, aborting.instructions), err
}
