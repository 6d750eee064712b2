package vtab_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/flatsift/flatsift/vtab"
)

func TestManyConnectionsAndCancelledQueries(t *testing.T) {
	path := write(t, "t.csv", numbered(40_000))
	open(t) // for its check of what is left open
	db, err := sql.Open(driverName(), filepath.Join(t.TempDir(), "x.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	exec(t, db, create("t", path, numberedColumns+", CHECK (id > 0)"))
	var users sync.WaitGroup
	for range 6 {
		users.Go(func() {
			expect(t, db, "SELECT count(*), count(_error), sum(qty) FROM t", "40000|400|79200")
			expect(t, db, "SELECT count(*) FROM t a JOIN t b ON a.id = b.id + 1 WHERE a.id < 100", "98")
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			rows, err := db.QueryContext(ctx, "SELECT a.id FROM t a, t b WHERE b.id > 30000")
			if err != nil {
				t.Error(err)
				return
			}
			defer rows.Close()
			for n := 0; rows.Next(); n++ {
				if n == 3000 {
					cancel()
				}
			}
			if rows.Err() == nil {
				t.Error("a cancelled query ended as if it were complete")
			}
		})
	}
	users.Wait()
}

func TestClosingAQueryReleasesItsWorkersAndFile(t *testing.T) {
	db := open(t, create("t", write(t, "t.csv", numbered(200_000)), numberedColumns))
	before := resources()
	expect(t, db, "SELECT id FROM t LIMIT 1 OFFSET 50000", "50001")
	awaitResources(t, before)
}

func TestLimitsFailAScanAtTheirLine(t *testing.T) {
	path := write(t, "t.csv", numbered(50_000)+"1,"+strings.Repeat("x", 5000)+",1\n")
	db := open(t, create("few", path, "max_errors = 300, "+numberedColumns), create("short", path, "max_record = '4KiB', "+numberedColumns),
		create("share", path, "max_errors = '0.5%', "+numberedColumns), create("enough", path, "max_errors = '1%', "+numberedColumns))
	expectError(t, db, "SELECT count(*) FROM few", "t.csv: line 30101:", "301 of 30100 rows", "max_errors = 300")
	expect(t, db, "SELECT id FROM few LIMIT 1 OFFSET 30098", "30099")
	expectError(t, db, "SELECT count(*) FROM short", "t.csv: line 50002:", "max_record = 4.0 KiB")
	expectError(t, db, "SELECT name FROM share GROUP BY name", "max_errors = 0.5%")
	expect(t, db, "SELECT count(*) FROM enough", "50001")
}

func TestInput(t *testing.T) {
	db := open(t, create("t", write(t, "t.csv", "Report\nqty;id\n5;1\nmany;2\n"), "id INTEGER, qty INTEGER CHECK (qty > 0)"))
	expect(t, db, "SELECT f.* FROM t b, t(replace(b._raw, 'many', '7')) f WHERE b._error IS NOT NULL", "2|7")
	expect(t, db, "SELECT f.id FROM t(b._raw) f, t b WHERE f.qty = 5", "1")
	expect(t, db, "SELECT b.id, f.qty FROM t b LEFT JOIN t(b._raw) f ON f._error IS NULL", "1|5 2|")
	expect(t, db, "SELECT rowid, _line, id, _error_kind, _input FROM t('1;2' || char(10, 10) || '0;3')", "1|1|2||1;2\n\n0;3 2|3|3|check_failed|1;2\n\n0;3")
	expect(t, db, "SELECT _raw FROM t(12.5)", "12.5")
	expect(t, db, "SELECT count(*) FROM t(NULL)", "0")
	expect(t, db, "SELECT count(*) FROM t('')", "0")
	expect(t, db, "SELECT count(*) FROM t(replace(hex(zeroblob(300000)), '00', '1;1' || char(10)))", "300000")
	expect(t, db, "SELECT count(*) FROM t('3;4') f, t b WHERE f._file = b._file", "2")
	expect(t, db, "SELECT id FROM t WHERE _input IN ('1;2', '3;4') AND (id = 2 OR qty = 3)", "2 4")
	expectError(t, db, "SELECT * FROM t WHERE (_input = '1;2' AND id = 2) OR (_input = '3;4' AND qty = 3)", "_input is an argument")
	expectError(t, db, "SELECT _input FROM t", "_input is an argument")
	expectError(t, db, "SELECT * FROM t WHERE _input LIKE '1%'", "_input is an argument")
}

func TestInputFromFilesThatDiffer(t *testing.T) {
	db := open(t, fmt.Sprintf("CREATE VIRTUAL TABLE t USING flatfile(filename = ('%s', '%s'), a INTEGER, b INTEGER)",
		write(t, "1.csv", "a,b\n1,x\n"), write(t, "2.csv", "b,a\nx,2\n")))
	const fixed = "SELECT f.* FROM t b, t(replace(b._raw, 'x', '9')) f"
	expectError(t, db, fixed, "f._file = b._file")
	expect(t, db, fixed+" WHERE f._file = b._file", "1|9 2|9")
}

func TestChecksSeeAffinityAndCollation(t *testing.T) {
	db := open(t, "CREATE VIRTUAL TABLE t USING flatfile(data = '10,ABC,{}\n2,abc,{}\n10,x,{}\n10,abc,{', header = no, "+
		"n INTEGER CHECK (n > '9'), s TEXT COLLATE NOCASE, j CHECK (j ->> 'a' IS NULL), CHECK (s = 'abc'))")
	expect(t, db, "SELECT n, s, _error_column, _error_kind FROM t", "10|ABC|| |abc|n|check_failed 10|x||check_failed 10|abc|j|check_failed")
	expectError(t, db, "CREATE VIRTUAL TABLE u USING flatfile(data = '', a CHECK (a IN (SELECT 1)))", "subqueries prohibited")
	expectError(t, db, "CREATE VIRTUAL TABLE u USING flatfile(data = '', a CHECK (b > 0))", "no such column: b")
}

func TestWritesAreRefusedAndRenameWorks(t *testing.T) {
	db := open(t, create("t", write(t, "t.csv", "a\n1\n"), "a INTEGER"))
	for _, statement := range []string{"INSERT INTO t VALUES (2)", "UPDATE t SET a = 2", "DELETE FROM t"} {
		expectError(t, db, statement, "table t may not be modified")
	}
	exec(t, db, "ALTER TABLE t RENAME TO u", "CREATE VIEW stored AS SELECT * FROM u", "CREATE TEMP VIEW passing AS SELECT * FROM u")
	expect(t, db, "SELECT * FROM passing", "1")
	expectError(t, db, "SELECT * FROM stored", "unsafe use")
}

func TestStoredTablesOutliveTheirFile(t *testing.T) {
	path, database := write(t, "t.csv", "a\n1\n"), filepath.Join(t.TempDir(), "x.db")
	exec(t, open(t), "ATTACH '"+database+"' AS x", create("x.declared", path, "a INTEGER"), create("x.inferred", path, "header = yes"), "DETACH x")
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	db := open(t, "ATTACH '"+database+"' AS x")
	expectError(t, db, "SELECT a FROM declared", "t.csv")
	expectError(t, db, "SELECT * FROM inferred", "t.csv")
	exec(t, db, "DROP TABLE declared", "DROP TABLE inferred")
}

// registered holds the files of each module that a test has added.
var registered = map[string]fs.FS{}

// registerFS returns the name of a new module.
func registerFS(t *testing.T, files fs.FS) string {
	t.Helper()
	name := fmt.Sprint("confined", len(registered))
	registered[name] = files
	if err := vtab.RegisterFS(name, files); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestRegisterFSReadsNothingOutside(t *testing.T) {
	secret := write(t, "secret.csv", "a\nhidden\n")
	inside := filepath.Join(filepath.Dir(secret), "inside")
	if err := errors.Join(os.Mkdir(inside, 0o700), os.WriteFile(filepath.Join(inside, "ok.csv"), []byte("a\nshown\n"), 0o600),
		os.Symlink(secret, filepath.Join(inside, "link.txt"))); err != nil {
		t.Fatal(err)
	}
	root, err := os.OpenRoot(inside)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	module := registerFS(t, root.FS())
	if vtab.RegisterFS(strings.ToUpper(module), root.FS()) == nil {
		t.Error("a name was registered twice")
	}
	db := open(t, "CREATE VIRTUAL TABLE t USING "+module+"(filename = '**/*.csv')")
	expect(t, db, "SELECT a, _file FROM t", "shown|ok.csv")
	for _, name := range []string{secret, "../secret.csv", "../*.csv", "/**/secret.csv", "{..,.}/secret.csv", "*/../../secret.csv", "link.txt", "l*", "-", "/dev/stdin"} {
		if got, err := query(t, db, "CREATE VIRTUAL TABLE u USING "+module+"(filename = '"+name+"')"); err == nil {
			t.Fatalf("%s was opened: %s", name, got)
		}
	}
	expectError(t, db, "SELECT * FROM t('x') WHERE _file = '"+secret+"'", "not one of this table's files")
}

func TestDatesCompareAsMoments(t *testing.T) {
	db := open(t, "CREATE VIRTUAL TABLE t USING flatfile(data = '1,2024-01-31T09:00:00\n2,2024-01-31 00:00\n3,2024-02-01 01:00+02:00', n INT, at DATETIME)")
	expect(t, db, "SELECT n FROM t WHERE at = '2024-01-31T09:00'", "1")
	expect(t, db, "SELECT n FROM t WHERE at <= '2024-01-31' OR n = 9", "2")
	expect(t, db, "SELECT n FROM t WHERE at IN ('2024-01-31T23:00:00Z', '2024-01-31')", "2 3")
	expect(t, db, "SELECT sum(at >= '2024' AND at < '2024-02') FROM t", "3")
	bound := sql.Named("at", time.Date(2024, 1, 31, 10, 0, 0, 0, time.FixedZone("CET", 3600)))
	if got, err := query(t, db, "SELECT n FROM t WHERE at = @at", bound); got != "1" || err != nil {
		t.Errorf("a bound time finds %q, %v", got, err)
	}
}

func TestABooleanIsNeverComparedWithAWord(t *testing.T) {
	db := open(t, "CREATE VIRTUAL TABLE t USING flatfile(data = '1,true\n2,false', n INT, paid BOOLEAN)")
	for _, condition := range []string{"paid = 'true'", "'Y' != paid", "paid IN ('true', 'false')", "paid = 'true' OR n = 9", "paid LIKE 'true'", "paid = lower('TRUE')"} {
		expectError(t, db, "SELECT n FROM t WHERE "+condition, `"paid" is a BOOLEAN`, "without quotes")
	}
	expect(t, db, "SELECT n FROM t WHERE paid = true AND paid = '1'", "1")
}
