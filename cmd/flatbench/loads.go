package main

import "path/filepath"

// loads lists the jobs that store the file. Ours also keep the rejects and a log,
// and hash the file.
func (in input) loads() []job {
	database := filepath.Join(in.folder, "out.db")
	create := func(key string) string { return "CREATE TABLE t(" + in.schema() + key + ")" }
	importInto := func(table string) string { return ".import --csv --skip 1 " + in.path + " " + table }
	// besideImport returns a job on a database that sqlite3 first sets up, unless there is nothing to set up.
	besideImport := func(name string, setup, ourFlags, peerStatements []string) job {
		j := job{
			name: name, scratch: database,
			ours: in.ours(append([]string{"load", "--db", database}, ourFlags...)...),
			peer: contender{command: append([]string{in.sqlite, database}, peerStatements...)},
		}
		if setup != nil {
			j.setup = append([]string{in.sqlite, database}, setup...)
		}
		// The peer loads the bad rows too, cut or padded to fit.
		j.ours.answer = in.ask(database, "SELECT (SELECT count(*) FROM t) + (SELECT count(*) FROM t_rejects)")
		j.peer.answer = in.ask(database, "SELECT count(*) FROM t")
		return j
	}
	const rowidKey, indexKey = ", PRIMARY KEY (id)", ", PRIMARY KEY (city, id)"
	plainImport := []string{importInto("t")}
	assignments := in.shape.list(", ", func(c column) string { return c.name + " = excluded." + c.name })
	upsert := []string{
		"CREATE TEMP TABLE staged(" + in.schema() + ")", importInto("staged"),
		"INSERT INTO t SELECT * FROM staged WHERE true ON CONFLICT DO UPDATE SET " + assignments,
	}
	upsertAll := besideImport("upsert", []string{create(rowidKey), importInto("t")}, []string{"--append", "--on-conflict", "update"}, upsert)
	upsertAll.ours.answer = in.ask(database, "SELECT updated + rejected FROM flatsift_loads")
	return []job{
		besideImport("load", nil, nil, []string{create(""), importInto("t")}),
		in.loadBesideDuckDB(database),
		besideImport("load existing", []string{create("")}, nil, plainImport),
		besideImport("load rowid key", []string{create(rowidKey)}, nil, plainImport),
		besideImport("load index key", []string{create(indexKey)}, nil, plainImport),
		upsertAll,
		in.parquet(),
	}
}

func (in input) loadBesideDuckDB(database string) job {
	j := job{
		name: "load beside DuckDB", scratch: database,
		ours: in.ours("load", "--db", database),
		peer: contender{command: []string{in.duckdb, database, "-c", "CREATE TABLE t AS SELECT * FROM " + in.readCSV("ignore_errors")}},
	}
	j.ours.answer = in.ask(database, "SELECT count(*) FROM t")
	j.peer.answer = outputOf(in.duckdb, "-csv", database, "-c", "SELECT count(*) FROM t")
	return j
}

func (in input) parquet() job {
	written := filepath.Join(in.folder, "out.parquet")
	j := job{
		name: "parquet", scratch: written,
		ours: in.ours("load", "-o", written, "--rejects", filepath.Join(in.folder, "rejects.csv"), "--force"),
		peer: in.duck("COPY (SELECT * FROM " + in.readCSV("ignore_errors") + ") TO '" + written + "'"),
	}
	j.ours.answer = outputOf(in.duck("SELECT count(*) AS n, sum(qty) AS qty FROM '" + written + "'").command...)
	j.peer.answer = j.ours.answer
	return j
}
