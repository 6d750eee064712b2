package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// contender is one tool's way to do a job.
type contender struct {
	command []string
	// answer returns what the run found, if that is not what it printed.
	answer func() (string, error)
}

// job is the same work for flatsift and for its peer.
type job struct {
	name       string
	ours, peer contender
	scratch    string // a file that each run makes anew
}

// jobs lists the work on one file.
func (b *bench) jobs(s shape, path string) []job {
	schema := s.list(", ", func(c column) string { return c.name + " " + c.flatType })
	table := []string{"t=" + path, "--schema", schema, "--delimiter", ",", "--header", "yes"}
	ours := func(arguments ...string) contender {
		return contender{command: append(append([]string{b.flatsift}, table...), arguments...)}
	}
	read := func(option string) string {
		return fmt.Sprintf(`read_csv('%s', auto_detect = false, header = true, delim = ',', quote = '"', escape = '"', columns = {%s}, %s = true)`,
			path, s.list(", ", func(c column) string { return "'" + c.name + "': '" + c.duckType + "'" }), option)
	}
	duck := func(statements ...string) contender {
		command := []string{b.duckdb, "-csv"}
		for _, sql := range statements {
			command = append(command, "-c", sql)
		}
		return contender{command: command}
	}
	// DuckDB checks only the columns that a query reads, so each query counts all the typed ones.
	counts := strings.Trim(s.list("", func(c column) string {
		if c.flatType == "TEXT" {
			return ""
		}
		return "count(" + c.name + "), "
	}), ", ")
	good := "least(" + counts + ")"
	query := func(name, results, filter, rest string) job {
		return job{
			name: name,
			ours: ours("-c", "SELECT count(*) AS n"+results+" FROM t WHERE _error IS NULL AND "+filter+rest),
			peer: duck("SELECT " + good + " AS n" + results + " FROM " + read("ignore_errors") + " WHERE " + filter + rest),
		}
	}
	sums := ", sum(qty) AS qty, CAST(round(sum(price) / 100) AS BIGINT) AS price"
	exported, database := filepath.Join(b.folder, "out.csv"), filepath.Join(b.folder, "out.db")
	export := job{
		name: "export", scratch: exported,
		ours: ours("-o", exported, "-c", "SELECT * FROM t WHERE _error IS NULL"),
		peer: duck("COPY (SELECT * FROM " + read("ignore_errors") + ") TO '" + exported + "'"),
	}
	export.ours.answer = func() (string, error) { return countLines(exported) }
	export.peer.answer = export.ours.answer
	load := job{
		name: "load", scratch: database,
		ours: contender{command: append([]string{b.flatsift, "load", "--db", database}, table...)},
		peer: contender{command: []string{b.sqlite, database, "CREATE TABLE t(" + schema + ")", ".import --csv --skip 1 " + path + " t"}},
	}
	// The peer loads the bad rows too, cut or padded to fit.
	load.ours.answer = b.ask(database, "SELECT (SELECT count(*) FROM t) + (SELECT count(*) FROM t_rejects)")
	load.peer.answer = b.ask(database, "SELECT count(*) FROM t")
	bad := job{
		name: "bad rows",
		ours: ours("-c", "SELECT count(*) AS n, min(length(_raw) > 0 AND length(_error) > 0) IS NOT NULL AS read FROM t WHERE _error IS NOT NULL"),
		peer: duck("CREATE TEMP TABLE counts AS SELECT "+good+" FROM "+read("store_rejects"),
			"SELECT count(DISTINCT line) AS n, CAST(min(length(csv_line) > 0 AND length(error_message) > 0) IS NOT NULL AS INTEGER) AS read FROM reject_errors"),
	}
	return []job{
		query("count", "", "true", ""), bad,
		query("filter", sums, "qty < 10 AND price > 100", ""), query("sum", sums, "true", ""),
		query("group", ", city"+sums, "true", " GROUP BY city ORDER BY city"), export, load,
	}
}

func (b *bench) ask(database, sql string) func() (string, error) {
	return func() (string, error) {
		r, err := run([]string{b.sqlite, database, sql})
		return r.output, err
	}
}

func countLines(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	lines, buffer := 0, make([]byte, 64<<10)
	for err == nil {
		var n int
		n, err = file.Read(buffer)
		lines += bytes.Count(buffer[:n], []byte("\n"))
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return fmt.Sprint(lines), err
}
