package vtab_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flatsift/flatsift/vtab"
)

// onExtension reports whether the tests run on the binding of the loadable
// extension, as they do with the build tag systemsqlite.
func onExtension() bool { return slices.Contains(sql.Drivers(), "system") }

func driverName() string {
	if onExtension() {
		return "system"
	}
	return "sqlite"
}

// open returns a database of one connection. When the test ends, it checks that
// no goroutine or file was left open.
func open(tb testing.TB, statements ...string) *sql.DB {
	tb.Helper()
	if err := vtab.Register(); err != nil {
		tb.Fatal(err)
	}
	before := resources()
	db, err := sql.Open(driverName(), ":memory:")
	if err != nil {
		tb.Fatal(err)
	}
	db.SetMaxOpenConns(1)
	tb.Cleanup(func() {
		if err := db.Close(); err != nil {
			tb.Error(err)
		}
		awaitResources(tb, before)
	})
	exec(tb, db, statements...)
	return db
}

// resources counts the goroutines, and the open files where the system shows them.
func resources() [2]int {
	files, _ := os.ReadDir("/proc/self/fd")
	return [2]int{runtime.NumGoroutine(), len(files)}
}

func awaitResources(tb testing.TB, want [2]int) {
	tb.Helper()
	for range 1000 { // a goroutine that has signalled its end takes a moment to go
		if got := resources(); got[0] <= want[0] && got[1] <= want[1] {
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
	tb.Errorf("goroutines and files: %v, but %v before", resources(), want)
}

func exec(tb testing.TB, db *sql.DB, statements ...string) {
	tb.Helper()
	for _, statement := range statements {
		if _, err := db.ExecContext(tb.Context(), statement); err != nil {
			tb.Fatalf("%s: %v", statement, err)
		}
	}
}

// query returns rows as "a|b" with a space between them, and NULL as nothing.
func query(tb testing.TB, db *sql.DB, statement string, arguments ...sql.NamedArg) (string, error) {
	tb.Helper()
	values := make([]any, len(arguments))
	for i, argument := range arguments {
		values[i] = argument
	}
	rows, err := db.QueryContext(tb.Context(), statement, values...)
	if err != nil {
		return "", err
	}
	defer rows.Close()
	names, _ := rows.Columns()
	cells, targets := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range cells {
		targets[i] = &cells[i]
	}
	var b strings.Builder
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return "", err
		}
		for i, c := range cells {
			b.WriteString([]string{" ", "|"}[min(i, 1)] + c.String)
		}
	}
	return strings.TrimPrefix(b.String(), " "), rows.Err()
}

func expect(t *testing.T, db *sql.DB, statement, want string) {
	t.Helper()
	if got, err := query(t, db, statement); err != nil || got != want {
		t.Errorf("%s:\ngot  %.300q, %v\nwant %q", statement, got, err, want)
	}
}

func expectError(t *testing.T, db *sql.DB, statement string, words ...string) {
	t.Helper()
	got, err := query(t, db, statement)
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("%s:\ngot %.100q, %v\nwant an error with %q", statement, got, err, word)
		}
	}
}

func write(tb testing.TB, name, content string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func create(table, path, arguments string) string {
	return fmt.Sprintf("CREATE VIRTUAL TABLE %s USING flatfile(filename = '%s', %s)", table, path, arguments)
}

// numbered returns a file of many chunks, in which every hundredth row is bad.
func numbered(rows int) string {
	var b strings.Builder
	b.WriteString("id,name,qty\n")
	for i := 1; i <= rows; i++ {
		fmt.Fprintf(&b, "%d,name number %d,%s\n", i, i%50, []string{"many", "2"}[min(i%100, 1)])
	}
	return b.String()
}

const numberedColumns = "id INTEGER, name TEXT, qty INTEGER"
