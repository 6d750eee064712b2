package main

import "path/filepath"

func (in input) loads() []job {
	database := filepath.Join(in.folder, "out.db")
	load := job{
		name: "load", scratch: database,
		ours: in.ours("load", "--db", database),
		peer: contender{command: []string{in.sqlite, database, "CREATE TABLE t(" + in.schema() + ")", ".import --csv --skip 1 " + in.path + " t"}},
	}
	// The peer loads the bad rows too, cut or padded to fit.
	load.ours.answer = in.ask(database, "SELECT (SELECT count(*) FROM t) + (SELECT count(*) FROM t_rejects)")
	load.peer.answer = in.ask(database, "SELECT count(*) FROM t")
	return []job{load}
}
