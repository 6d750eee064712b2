package vtab_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
)

// openDriver is open for the driver "flatsift".
func openDriver(tb testing.TB, name string, statements ...string) *sql.DB {
	tb.Helper()
	before := resources()
	db, err := sql.Open("flatsift", name)
	must(tb, err)
	db.SetMaxOpenConns(1)
	tb.Cleanup(func() {
		must(tb, db.Close())
		awaitResources(tb, before)
	})
	exec(tb, db, statements...)
	return db
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

const createSales = `CREATE VIRTUAL TABLE temp.sales USING flatfile(city TEXT, qty INTEGER, day DATE, at DATETIME, header = no,
data = 'Oslo,1,2024-01-31,2024-01-31 10:00:00
Lima,2,2024-02-01,2024-02-01 00:00:00
Oslo,6,2024-02-02,2024-02-02 10:00:00.5')`

func TestDriverRunsScripts(t *testing.T) {
	db := openDriver(t, ":memory:", "", "-- nothing")
	result, err := db.ExecContext(t.Context(), `
		CREATE TABLE t(id INTEGER PRIMARY KEY, s); CREATE TABLE log(s); ; /* ; */
		CREATE TRIGGER copy AFTER INSERT ON t BEGIN INSERT INTO log VALUES (';'); INSERT INTO log VALUES (new.s); END;
		INSERT INTO t VALUES (?, ?); INSERT INTO t(s) VALUES (?), ('a;b'); CREATE INDEX i ON t(text_upper(s)); -- the end`, 7, "x", "y")
	must(t, err)
	id, _ := result.LastInsertId()
	changes, _ := result.RowsAffected()
	if id != 9 || changes != 3 {
		t.Errorf("the last id is %d, and %d rows changed", id, changes)
	}
	expect(t, db, "DELETE FROM t WHERE id = 8; SELECT * FROM t;", "7|x 9|a;b")
}

func TestDriverBindsArguments(t *testing.T) {
	db := openDriver(t, ":memory:", createSales, "CREATE TABLE stored AS SELECT * FROM sales")
	day := time.Date(2024, 2, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		sql, want string
		arguments []any
	}{
		{"SELECT ?2 || ?1 || ?2", "bab", []any{"a", "b"}},
		{"SELECT $2 || $1", "ba", []any{"a", "b"}},
		{"SELECT :x || @y || $x", "aba", []any{sql.Named("y", "b"), sql.Named("x", "a")}},
		{"SELECT :x || :y || :x", "aba", []any{"a", "b"}},
		{"SELECT quote(?) || quote(?) || quote(?) || quote(?) || quote(?)", "1X'01'X''NULL''", []any{true, []byte{1}, []byte{}, nil, ""}},
		{"SELECT sum(qty) FROM sales WHERE day >= ?", "8", []any{day}},
		{"SELECT sum(qty) FROM stored WHERE day = ?", "2", []any{day}},
		{"SELECT sum(qty) FROM sales WHERE at = ?", "2", []any{day.In(time.FixedZone("", 3600))}},
		{"SELECT sum(qty) FROM sales WHERE at = ?", "6", []any{day.Add(34*time.Hour + time.Second/2)}},
		{"SELECT ?, ?", "too few", []any{1}},
		{"SELECT ?", "too many", []any{1, 2}},
		{"SELECT :x", ":x", []any{sql.Named("y", 1)}},
	} {
		var got string
		err := db.QueryRowContext(t.Context(), c.sql, c.arguments...).Scan(&got)
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s gives %q and %v, want %q", c.sql, got, err, c.want)
		}
	}
}

func TestDriverColumnTypes(t *testing.T) {
	db := openDriver(t, ":memory:", createSales, "CREATE TABLE t(at DATETIME); INSERT INTO t VALUES ('2024-01-31T12:00:00+02:00')")
	var at time.Time
	must(t, db.QueryRowContext(t.Context(), "SELECT at FROM t").Scan(&at))
	if !at.Equal(time.Date(2024, 1, 31, 10, 0, 0, 0, time.UTC)) {
		t.Error(at)
	}
	rows, err := db.QueryContext(t.Context(), "SELECT city, avg(qty) FROM sales GROUP BY 1")
	must(t, err)
	defer rows.Close()
	types, err := rows.ColumnTypes()
	must(t, errors.Join(err, rows.Err()))
	if types[0].DatabaseTypeName() != "TEXT" || types[1].Name() != "avg(qty)" || types[1].ScanType() != reflect.TypeFor[float64]() {
		t.Error(types[0], types[1])
	}
}

func TestDriverReusesStatementsWhileRowsAreOpen(t *testing.T) {
	conn, err := openDriver(t, ":memory:", createSales).Conn(t.Context())
	must(t, err)
	defer func() { must(t, conn.Close()) }()
	statement, err := conn.PrepareContext(t.Context(), "SELECT city, sum(qty) + 0 FROM sales WHERE qty >= ? GROUP BY city")
	must(t, err)
	defer func() { must(t, statement.Close()) }()
	var visit func(least int) string
	visit = func(least int) (seen string) {
		rows, err := statement.QueryContext(t.Context(), least)
		must(t, err)
		defer rows.Close()
		for rows.Next() {
			var city, sum string
			must(t, rows.Scan(&city, &sum))
			seen += city + sum + "(" + visit(least+5) + ")"
		}
		must(t, rows.Err())
		return seen
	}
	if got := visit(1); got != "Lima2(Oslo6())Oslo7(Oslo6())" {
		t.Error(got)
	}
}

func TestDriverGivesEachRowItsOwnText(t *testing.T) {
	rows, err := openDriver(t, ":memory:").QueryContext(t.Context(), "SELECT value % 9000, (value % 9000) || '' FROM generate_series(1, 20000)")
	must(t, err)
	defer rows.Close()
	for rows.Next() {
		var number, text string
		must(t, rows.Scan(&number, &text))
		if text != number {
			t.Fatalf("%s came as %q", number, text)
		}
	}
	must(t, rows.Err())
}

func TestDriverStopsAScanAndCompilesAnewAfterAChange(t *testing.T) {
	db := openDriver(t, ":memory:", createSales)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := db.ExecContext(ctx, "SELECT sum((SELECT median(qty + value) FROM sales)) FROM generate_series(1, 1e18)")
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
	statement, err := db.PrepareContext(t.Context(), "SELECT * FROM sales ORDER BY qty + 1")
	must(t, err)
	defer func() { must(t, statement.Close()) }()
	exec(t, db, "DROP TABLE sales; CREATE VIRTUAL TABLE temp.sales USING flatfile(data = '8', header = no, qty INTEGER)")
	var qty int
	if err := statement.QueryRowContext(t.Context()).Scan(&qty); err != nil || qty != 8 {
		t.Error(qty, err)
	}
}

func TestDriverTransactions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.db")
	db := openDriver(t, path+"?_pragma=foreign_keys(1)&_txlock=immediate",
		"CREATE TABLE t(id INTEGER PRIMARY KEY, parent REFERENCES t DEFERRABLE INITIALLY DEFERRED)")
	commits := func(options *sql.TxOptions, statements ...string) bool {
		tx, err := db.BeginTx(t.Context(), options)
		must(t, err)
		for _, statement := range statements {
			_, failure := tx.ExecContext(t.Context(), statement)
			err = errors.Join(err, failure)
		}
		return errors.Join(err, tx.Commit()) == nil
	}
	if commits(&sql.TxOptions{ReadOnly: true}, "INSERT INTO t VALUES (1, NULL)") ||
		!commits(nil, "INSERT INTO t VALUES (2, NULL)") ||
		commits(nil, "INSERT INTO t VALUES (3, 99)") ||
		commits(nil, "INSERT OR ROLLBACK INTO t VALUES (2, NULL)", "INSERT INTO t VALUES (4, NULL)") {
		t.Error("a transaction ended the wrong way")
	}
	var id int
	if db.QueryRowContext(t.Context(), "INSERT INTO t VALUES (5, 99) RETURNING id").Scan(&id) == nil {
		t.Error("a write that was not committed gave no error")
	}
	readOnly := openDriver(t, "file:"+path+"?mode=ro")
	expect(t, readOnly, "SELECT id FROM t", "2")
	expectError(t, readOnly, "DELETE FROM t", "readonly")
}

func TestDriverStopsWithItsContext(t *testing.T) {
	conn, err := openDriver(t, ":memory:").Conn(t.Context())
	must(t, err)
	defer func() { must(t, conn.Close()) }()
	other, err := conn.QueryContext(t.Context(), "SELECT value FROM generate_series(1, 100)")
	must(t, err)
	defer other.Close()
	run := func(sql string) error {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		rows, err := conn.QueryContext(ctx, sql)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			must(t, rows.Scan(new(int)))
		}
		return rows.Err()
	}
	for _, endless := range []string{
		"SELECT count(*) FROM generate_series(1, 1e18)",
		"SELECT value FROM generate_series(1, 1e18) WHERE value < 3",
		"SELECT count(*) FROM generate_series(1, 1e18); SELECT 1",
	} {
		if err := run(endless); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %v", endless, err)
		}
		must(t, conn.QueryRowContext(t.Context(), "SELECT count(*) FROM generate_series(1, 10000)").Scan(new(int)))
		if !other.Next() {
			t.Fatal("other rows were interrupted:", other.Err())
		}
	}
}

func TestDriverCanLeaveOutTheModuleThatReadsAnyFile(t *testing.T) {
	open(t) // Register has now given every connection the module
	db := openDriver(t, ":memory:?_flatfile=off", "CREATE VIRTUAL TABLE temp.prices USING uploads(filename = 'prices.csv')")
	expect(t, db, "SELECT decimal_sum(price) FROM prices", "1250.75")
	expectError(t, db, createSales, "no such module")
	expectError(t, openDriver(t, ":memory:?_flatfile=of"), "SELECT 1", "unknown option")
}

func TestDriverKeepsNothingOfPastStatements(t *testing.T) {
	db := openDriver(t, ":memory:", createSales)
	heapAfter := func(statements int) int64 {
		for i := range statements {
			exec(t, db, fmt.Sprintf("SELECT city, median(qty) + %d FROM sales GROUP BY 1; SELECT mode(value) FROM generate_series(1, 3)", i))
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return int64(memory.HeapObjects)
	}
	const statements = 500
	before := heapAfter(50)
	if growth := heapAfter(statements) - before; growth > statements/2 {
		t.Errorf("%d objects were left by %d statements", growth, statements)
	}
}

// BenchmarkDrivers runs the same statements through both drivers.
func BenchmarkDrivers(b *testing.B) {
	var text strings.Builder
	for i := range 200_000 {
		fmt.Fprintf(&text, "%d,city %d,%d,2024-%02d-%02d\n", i, i%16, i%1000, 1+i%12, 1+i%28)
	}
	tables := "CREATE VIRTUAL TABLE temp.t USING flatfile(header = no, id INTEGER, city TEXT, qty INTEGER, day DATE, data = '" + text.String() + "');" +
		"CREATE TABLE kept(id INTEGER PRIMARY KEY, city TEXT); INSERT INTO kept SELECT id, city FROM t"
	for _, q := range [][2]string{
		{"month", "SELECT strftime('%Y-%m', day), sum(qty) FROM t GROUP BY 1"},
		{"distinct", "SELECT count(DISTINCT qty) FROM t"},
		{"rows", "SELECT * FROM t"},
		{"lookup", "SELECT city FROM kept WHERE id = 7"},
	} {
		b.Run(q[0]+"/sqlite", func(b *testing.B) { benchmarkRows(b, open(b, tables), q[1]) })
		b.Run(q[0]+"/flatsift", func(b *testing.B) { benchmarkRows(b, openDriver(b, ":memory:", tables), q[1]) })
	}
}

func benchmarkRows(b *testing.B, db *sql.DB, sql string) {
	b.Helper()
	statement, err := db.PrepareContext(b.Context(), sql)
	must(b, err)
	defer func() { must(b, statement.Close()) }()
	count := func() (n int) {
		rows, err := statement.QueryContext(b.Context())
		must(b, err)
		defer rows.Close()
		for rows.Next() {
			n++
		}
		must(b, rows.Err())
		return n
	}
	b.ReportAllocs()
	for b.Loop() {
		if count() == 0 {
			b.Fatal("no rows")
		}
	}
}
