package sqlite

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// watchedTarget tells whether the destination that a Target first opens is the one that commits.
type watchedTarget struct {
	Target
	load.Destination
	beforeCommit func()
	committed    bool
}

func (w *watchedTarget) Open(ctx context.Context) (_ load.Destination, err error) {
	w.Destination, err = w.Target.Open(ctx)
	return w, err
}

func (w *watchedTarget) Session() *session.Session { return w.Destination.Session() }

func (w *watchedTarget) Commit() error {
	if w.beforeCommit != nil {
		w.beforeCommit()
	}
	err := w.Destination.Commit()
	w.committed = err == nil
	return err
}

func mustLoad(t *testing.T, source load.Source, target load.Target) load.Result {
	t.Helper()
	result, err := load.Run(t.Context(), source, target, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// askStock runs statements in the stock sqlite3, and returns what it prints.
func askStock(t *testing.T, database string, statements ...string) string {
	t.Helper()
	stock, err := exec.LookPath("sqlite3")
	if err != nil {
		t.Skip("sqlite3 is not installed")
	}
	command := exec.CommandContext(t.Context(), stock, "-bail", "-quote", "-init", os.DevNull, database)
	command.Stdin = strings.NewReader(strings.Join(statements, ";\n") + ";\n")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %.500s", err, output)
	}
	return string(output)
}

// columnKinds holds declarations, each with values that fit it, and last one that may not.
var columnKinds = [][]string{
	{"INTEGER", "0", "1", "-1", "128", "-32769", "9223372036854775807", "", "x"},
	{"REAL", "1.5", "-0.0", "100", "1e300", "", "9007199254740993"},
	{"TEXT", "a", "007", `"two, ""words"""`, "é", `""`, "", strings.Repeat("long ", 5000), "b"},
	{"VARCHAR(3) NOT NULL", "abc", "12", ""},
	{"DECIMAL(6,2) DEFAULT 0", "9.99", "10", "", "1.234"},
	{"DECIMAL(30,2) EXACT", "1234567890123456789012.50", "3", "x"},
	{"INTEGER OR REAL", "1", "2.0", "3.5", "x"},
	{"TEXT DEFAULT 5 COLLATE NOCASE", "", "a", "b"},
	{"DATE", "2024-01-31", "", "2023-02-29"},
	{"TIMESTAMP", "2024-01-31T00:10:00+02:00", "noon"},
	{"BOOLEAN", "true", "N", "maybe"},
}

// generatedSource returns some files of one random table, which have bad rows.
func generatedSource(t *testing.T, r *rand.Rand, width, rows int) load.Source {
	t.Helper()
	var kinds [][]string
	var names, definitions []string
	for i := range width {
		kind := columnKinds[r.IntN(len(columnKinds))]
		kinds = append(kinds, kind[1:])
		names = append(names, fmt.Sprint("c", i))
		definitions = append(definitions, names[i]+" "+kind[0])
	}
	source := load.Source{Options: session.Definition{"schema": {strings.Join(definitions, ", ")}, "delimiter": {","}, "header": {"yes"}}}
	for number := range 1 + min(rows, r.IntN(2)) {
		lines := []string{strings.Join(names, ",")}
		for row := range rows + number {
			var fields []string
			for _, values := range kinds {
				choices := len(values) - 1
				if row > 0 && r.IntN(5*width) == 0 {
					choices++
				}
				value := values[r.IntN(choices)]
				if len(value) > 100 {
					value = value[:r.IntN(len(value))>>r.IntN(12)]
				}
				fields = append(fields, value)
			}
			lines = append(lines, strings.Join(fields, ","))
		}
		path := filepath.Join(t.TempDir(), "generated.csv")
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		source.Files = append(source.Files, path)
	}
	return source
}

func TestANewDatabaseEqualsOneThatSQLiteFills(t *testing.T) {
	content := []string{
		"PRAGMA integrity_check", "SELECT * FROM sqlite_schema ORDER BY name", "SELECT rowid FROM t", "SELECT * FROM t",
		"SELECT rowid, " + load.RejectFields + ", length(_loaded_at) FROM t_rejects",
		"SELECT id, " + strings.Replace(logFields, "loaded_at", "length(loaded_at)", 1) + " FROM flatsift_loads",
	}
	changes := []string{"INSERT INTO t SELECT * FROM t WHERE rowid % 3 = 0", "DELETE FROM t WHERE rowid % 2 = 0", "DELETE FROM t_rejects WHERE rowid % 2"}
	for seed, size := range [][2]int{{2, 0}, {2, 1}, {3, 30_000}, {8, 3000}, {12, 500}, {20, 200}, {130, 50}, {1991, 4}} {
		t.Run(fmt.Sprintf("%d columns and %d rows", size[0], size[1]), func(t *testing.T) {
			source := generatedSource(t, rand.New(rand.NewPCG(uint64(seed), 0)), size[0], size[1])
			ours := &watchedTarget{Target: Target{Path: filepath.Join(t.TempDir(), "ours.db"), Table: "t"}}
			theirs := throughSQLite{Target{Path: filepath.Join(t.TempDir(), "theirs.db"), Table: "t"}}
			mustLoad(t, source, ours)
			mustLoad(t, source, theirs)
			if !ours.committed {
				t.Error("the load went through SQLite")
			}
			for _, first := range [][]string{nil, changes, {"VACUUM"}} {
				got := askStock(t, ours.Path, append(first, content...)...)
				want := askStock(t, theirs.Path, append(first, content...)...)
				if got != want || !strings.HasPrefix(got, "'ok'\n") {
					t.Fatalf("after %q the databases differ:\n%.2000s\n%.2000s", first, got, want)
				}
			}
		})
	}
}

func sourceOf(schema, data string) load.Source {
	return load.Source{Options: session.Definition{"schema": {schema}, "data": {data}}}
}

func TestATableThatIsMoreThanItsValuesGoesThroughSQLite(t *testing.T) {
	for schema, want := range map[string]string{
		"a INTEGER PRIMARY KEY, b TEXT":                        "1,'x'\n",
		"a INTEGER, b TEXT UNIQUE":                             "1,'x'\n1,'y'\n",
		"a INTEGER, b TEXT CHECK (b < 'y')":                    "1,'x'\n",
		"a INTEGER, b TEXT, c TEXT OPTIONAL DEFAULT 'default'": "1,'x','default'\n1,'y','default'\n",
	} {
		target := &watchedTarget{Target: Target{Path: filepath.Join(t.TempDir(), "new.db"), Table: "t"}}
		mustLoad(t, sourceOf(schema, "a,b\n1,x\n1,y\n"), target)
		got := askStock(t, target.Path, "SELECT * FROM t", "PRAGMA integrity_check")
		if target.committed || got != want+"'ok'\n" {
			t.Errorf("%s: pages were written: %v; the table is %q", schema, target.committed, got)
		}
	}
}

func TestComputedColumnsAreWrittenAsPages(t *testing.T) {
	target := &watchedTarget{Target: Target{Path: filepath.Join(t.TempDir(), "new.db"), Table: "t"}}
	mustLoad(t, sourceOf("a INTEGER, twice INTEGER AS (2 * a), line INTEGER AS (_line)", "a\n"+strings.Repeat("7\n", 200_000)), target)
	got := askStock(t, target.Path, "SELECT count(*) FROM t WHERE twice = 14 AND line = rowid + 1")
	if !target.committed || got != "200000\n" {
		t.Errorf("pages were written: %v; %s rows are right", target.committed, got)
	}
}

func TestADatabaseThatAnotherLoadMakesMeanwhileIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new.db")
	target := &watchedTarget{Target: Target{Path: path, Table: "t"}}
	target.beforeCommit = func() { mustLoad(t, sourceOf("a INTEGER", "a\n1\n"), Target{Path: path, Table: "other"}) }
	result := mustLoad(t, sourceOf("a INTEGER", "a\n2\n"), target)
	got := askStock(t, path, "SELECT * FROM other, t", "SELECT count(*) FROM flatsift_loads")
	if result.Loaded != 1 || got != "1,2\n2\n" {
		t.Errorf("%d rows were loaded, and the database has %q", result.Loaded, got)
	}
}
