package vtab_test

import (
	"context"
	"database/sql"
	"testing"
)

// BenchmarkDatabaseSQL times whole statements through database/sql, on a million rows.
func BenchmarkDatabaseSQL(b *testing.B) {
	db := open(b, create("t", write(b, "t.csv", numbered(1_000_000)), numberedColumns),
		create("ten", write(b, "ten.csv", numbered(10)), numberedColumns), "CREATE TABLE clean("+numberedColumns+")")
	for _, job := range [][2]string{
		{"count", "SELECT count(*) FROM t WHERE _error IS NULL"},
		{"bad rows", "SELECT _raw, _error FROM t WHERE _error IS NOT NULL"},
		{"filter", "SELECT sum(qty) FROM t WHERE name = 'name number 7'"},
		{"sum", "SELECT sum(id), sum(qty) FROM t WHERE _error IS NULL"},
		{"group", "SELECT name, sum(qty) FROM t WHERE _error IS NULL GROUP BY name"},
		{"join", "SELECT sum(b.qty) FROM t a JOIN t b USING (id)"},
		{"input", "SELECT sum(f.qty) FROM t b, t(b._raw) f WHERE b.id <= 100000"},
		{"insert", "DELETE FROM clean; INSERT INTO clean SELECT * FROM t WHERE _error IS NULL"},
		{"fetch", "SELECT * FROM t WHERE _error IS NULL"},
		{"ten rows", "SELECT * FROM ten"},
	} {
		b.Run(job[0], func(b *testing.B) {
			for b.Loop() {
				fetch(b, db, job[1])
			}
		})
	}
}

func fetch(b *testing.B, db *sql.DB, statement string) {
	b.Helper()
	rows, err := db.QueryContext(context.WithoutCancel(b.Context()), statement)
	if err != nil {
		b.Fatal(err)
	}
	defer rows.Close()
	for rows.Next() {
		continue
	}
	if err := rows.Err(); err != nil {
		b.Fatal(err)
	}
}
