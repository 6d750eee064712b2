package postgres

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// serverVariable names a throwaway server on which the user is a superuser.
const serverVariable = "FLATSIFT_TEST_POSTGRES"

var skipNotice = "skipping the tests that need PostgreSQL: " + serverVariable + " is not set; .ci/postgres starts a server"

func TestMain(m *testing.M) {
	if os.Getenv(serverVariable) == "" {
		fmt.Println(skipNotice)
	}
	m.Run()
}

// fixture is a schema of its own on the test server, and the table t in it.
type fixture struct {
	*testing.T
	schema string
	url    *url.URL
	db     *connection
	target Target
}

func newFixture(t *testing.T, setUp ...string) *fixture {
	t.Helper()
	if os.Getenv(serverVariable) == "" {
		t.Skip(skipNotice)
	}
	address, err := url.Parse(os.Getenv(serverVariable))
	if err != nil || address.Hostname() == "" || address.Port() == "" {
		t.Fatalf("%s must be a URL with a host and a port", serverVariable)
	}
	t.Setenv("PGTZ", "")
	f := &fixture{T: t, schema: "test_" + strings.ToLower(rand.Text()), url: address, target: Target{Table: "t"}}
	f.setParameter("search_path", f.schema)
	pg, err := pgconn.Connect(t.Context(), f.target.URL)
	if err != nil {
		t.Fatal(err)
	}
	f.db = &connection{ctx: context.WithoutCancel(t.Context()), pg: pg}
	f.exec("CREATE SCHEMA "+f.schema, "SET timezone = UTC")
	t.Cleanup(func() {
		f.exec("DROP SCHEMA " + f.schema + " CASCADE")
		_ = pg.Close(f.db.ctx)
	})
	f.exec(setUp...)
	return f
}

func (f *fixture) setParameter(name, value string) {
	parameters := f.url.Query()
	parameters.Set(name, value)
	f.url.RawQuery = parameters.Encode()
	f.target.URL = f.url.String()
}

func (f *fixture) exec(statements ...string) {
	f.Helper()
	if err := f.db.exec(statements...); err != nil {
		f.Fatal(err)
	}
}

// rows returns a query's rows, each as its values with | between them.
func (f *fixture) rows(sql string) []string {
	f.Helper()
	rows, err := f.db.query(sql)
	if err != nil {
		f.Fatal(err)
	}
	var lines []string
	for _, row := range rows {
		lines = append(lines, strings.Join(row, "|"))
	}
	return lines
}

// rowsIfAny is rows of a table that need not exist.
func (f *fixture) rowsIfAny(columns, table string) []string {
	if f.rows("SELECT to_regclass('" + table + "')")[0] == "" {
		return nil
	}
	return f.rows("SELECT " + columns + " FROM " + table)
}

func (f *fixture) want(sql string, want ...string) {
	f.Helper()
	if got := f.rows(sql); !slices.Equal(got, want) {
		f.Errorf("%s\n got %q\nwant %q", sql, got, want)
	}
}

// wantRejects takes each as _line|_error_kind|_error_column.
func (f *fixture) wantRejects(want ...string) {
	f.Helper()
	f.want("SELECT _line, _error_kind, _error_column FROM t_rejects ORDER BY _file, _line", want...)
}

// wantTypes takes the types of the columns of t.
func (f *fixture) wantTypes(want ...string) {
	f.Helper()
	f.want("SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum", want...)
}

// source writes a file for each of the contents. The schema may be "".
func (f *fixture) source(schema string, contents ...string) load.Source {
	f.Helper()
	source := load.Source{Options: session.Definition{}}
	if schema != "" {
		source.Options["schema"] = []string{schema}
	}
	folder := f.TempDir()
	for i, content := range contents {
		name := filepath.Join(folder, fmt.Sprint(i, ".csv"))
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			f.Fatal(err)
		}
		source.Files = append(source.Files, name)
	}
	return source
}

// load runs a load that must succeed with these rows loaded, updated, ignored and rejected.
func (f *fixture) load(source load.Source, options load.Options, want ...int64) {
	f.Helper()
	result, err := load.Run(f.Context(), source, f.target, options)
	if err != nil {
		f.Fatal(err)
	}
	if got := []int64{result.Loaded, result.Updated, result.Ignored, result.Rejected}; !slices.Equal(got, want) {
		rejects := f.rowsIfAny("_line, _error", "t_rejects")
		f.Errorf("the loaded, updated, ignored and rejected are %v, want %v; the first rejects are %q",
			got, want, rejects[:min(10, len(rejects))])
	}
}

// fail runs a load that must fail with the given words, and change no row.
func (f *fixture) fail(source load.Source, options load.Options, words string) {
	f.Helper()
	before := f.rowsIfAny("*", "t")
	_, err := load.Run(f.Context(), source, f.target, options)
	if err == nil || !strings.Contains(err.Error(), words) {
		f.Errorf("the error is %v, want one with %q", err, words)
	}
	if after := f.rowsIfAny("*", "t"); !slices.Equal(before, after) {
		f.Errorf("the rows were %q, and are now %q", before, after)
	}
}

// lines joins the lines of a file.
func lines(each ...string) string { return strings.Join(each, "\n") + "\n" }

var (
	fresh     = load.Options{}
	appending = load.Options{Mode: load.Append}
	replacing = load.Options{Mode: load.Replace}
	updating  = load.Options{Mode: load.Append, OnConflict: load.UpdateConflicts}
	ignoring  = load.Options{Mode: load.Append, OnConflict: load.IgnoreConflicts}
)
