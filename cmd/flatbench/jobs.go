package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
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
	scratch    string   // a file that each run makes anew
	setup      []string // a command that comes before each run, and is not timed
}

// input is a generated file, and the tools that read it.
type input struct {
	*bench
	shape shape
	path  string
}

// jobs lists the work on one file.
func (b *bench) jobs(s shape, path string) []job {
	in := input{b, s, path}
	return slices.Concat(in.scans(), in.everyday(), in.exports(), in.loads())
}

func (in input) schema() string {
	return in.shape.list(", ", func(c column) string { return c.name + " " + c.flatType })
}

// flatsiftWith runs the command on the file, as the table t of the given columns.
func (in input) flatsiftWith(schema string, arguments ...string) contender {
	return contender{command: slices.Concat([]string{in.flatsift}, arguments, []string{"t=" + in.path, "--schema", schema, "--delimiter", ",", "--header", "yes"})}
}

func (in input) ours(arguments ...string) contender {
	return in.flatsiftWith(in.schema(), arguments...)
}

// readCSV is the file as a table of DuckDB's, with an option for its bad rows.
func (in input) readCSV(option string) string {
	columns := in.shape.list(", ", func(c column) string { return "'" + c.name + "': '" + c.duckType + "'" })
	return fmt.Sprintf(`read_csv('%s', auto_detect = false, header = true, delim = ',', quote = '"', escape = '"', columns = {%s}, %s = true)`,
		in.path, columns, option)
}

func (in input) duck(statements ...string) contender {
	command := []string{in.duckdb, "-csv"}
	for _, sql := range statements {
		command = append(command, "-c", sql)
	}
	return contender{command: command}
}

// scans lists the jobs that tell good rows from bad ones. DuckDB checks only the
// columns that a query reads, so here each of its queries counts all the typed ones.
func (in input) scans() []job {
	var counts []string
	for _, c := range in.shape.columns {
		if c.flatType != "TEXT" {
			counts = append(counts, "count("+c.name+")")
		}
	}
	good := "least(" + strings.Join(counts, ", ") + ")"
	query := func(name, results, filter, rest string) job {
		return job{
			name: name,
			ours: in.ours("-c", "SELECT count(*) AS n"+results+" FROM t WHERE _error IS NULL AND "+filter+rest),
			peer: in.duck("SELECT " + good + " AS n" + results + " FROM " + in.readCSV("ignore_errors") + " WHERE " + filter + rest),
		}
	}
	bad := job{
		name: "bad rows",
		ours: in.ours("-c", "SELECT count(*) AS n, min(length(_raw) > 0 AND length(_error) > 0) IS NOT NULL AS read FROM t WHERE _error IS NOT NULL"),
		peer: in.duck("CREATE TEMP TABLE counts AS SELECT "+good+" FROM "+in.readCSV("store_rejects"),
			"SELECT count(DISTINCT line) AS n, CAST(min(length(csv_line) > 0 AND length(error_message) > 0) IS NOT NULL AS INTEGER) AS read FROM reject_errors"),
	}
	const sums = ", sum(qty) AS qty, CAST(round(sum(price) / 100) AS BIGINT) AS price"
	return []job{
		query("count", "", "true", ""), bad,
		query("filter", sums, "qty < 10 AND price > 100", ""), query("sum", sums, "true", ""),
		query("group", ", city"+sums, "true", " GROUP BY city ORDER BY city"),
	}
}

// everyday lists the everyday queries. DuckDB checks only what they read, and qty,
// which is the one column that has bad values.
func (in input) everyday() (jobs []job) {
	moment := slices.IndexFunc(in.shape.columns, func(c column) bool { return strings.HasPrefix(c.flatType, "DATE") })
	if moment < 0 {
		return nil
	}
	for _, q := range everydayQueries(in.shape, in.shape.columns[moment].name) {
		ours, peer := fill(q.sql, "t", "_error IS NULL"), fill(cmp.Or(q.peer, q.sql), in.readCSV("ignore_errors"), "qty IS NOT NULL")
		j := job{name: q.name, ours: in.ours("-c", ours), peer: in.duck(peer)}
		if strings.Contains(q.sql, "$joined") {
			j.ours, j.peer = in.ours("-c", createRegions(), "-c", ours), in.duck(createRegions(), peer)
		}
		jobs = append(jobs, j)
	}
	return jobs
}

func (in input) exports() []job {
	exported := filepath.Join(in.folder, "out.csv")
	export := func(name, order string) job {
		j := job{
			name: name, scratch: exported,
			ours: in.ours("-o", exported, "-c", "SELECT * FROM t WHERE _error IS NULL"+order),
			peer: in.duck("COPY (SELECT * FROM " + in.readCSV("ignore_errors") + order + ") TO '" + exported + "'"),
		}
		j.ours.answer = func() (string, error) { return countLines(exported) }
		j.peer.answer = j.ours.answer
		return j
	}
	return []job{export("export", ""), export("sorted export", " ORDER BY price")}
}

func (b *bench) ask(database, sql string) func() (string, error) {
	return outputOf(b.sqlite, database, sql)
}

func outputOf(command ...string) func() (string, error) {
	return func() (string, error) {
		r, err := run(command)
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
