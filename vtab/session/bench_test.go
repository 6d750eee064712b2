package session

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// BenchmarkQueries times the operators that workers run, on a million rows.
func BenchmarkQueries(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for i := range 1_000_000 {
		fmt.Fprintf(&text, "%d,item-%d,city %d,%d,%d.%02d,20%d-%02d-%02d %02d:%02d:00\n",
			i, r.IntN(400_000), r.IntN(16), r.IntN(1000), r.IntN(2000), r.IntN(100), 19+r.IntN(6), 1+r.IntN(12), 1+r.IntN(28), r.IntN(24), r.IntN(60))
	}
	s := openWith(b, text.String(), "id INTEGER, item TEXT, city TEXT, qty INTEGER, price REAL, at DATETIME")
	for _, q := range [][2]string{
		{"count", "SELECT count(*) FROM t"},
		{"group", "SELECT city, sum(qty), sum(price) FROM t GROUP BY 1"},
		{"month", "SELECT strftime('%Y-%m', at), sum(price) FROM t GROUP BY 1"},
		{"case", "SELECT CASE WHEN qty < 100 THEN 'few' WHEN qty < 500 THEN 'some' ELSE 'many' END, count(*) FROM t GROUP BY 1"},
		{"pairs", "SELECT city, qty, sum(price) FROM t GROUP BY 1, 2"},
		{"extremes", "SELECT min(item), max(item), min(at), max(at), min(qty), max(qty), avg(qty), min(price), max(price), avg(price) FROM t"},
		{"distinct", "SELECT count(DISTINCT item) FROM t"},
		{"duplicates", "SELECT id FROM t GROUP BY id HAVING count(*) > 1"},
		{"function", "SELECT max(upper(item)) FROM t"},
		{"top", "SELECT * FROM t ORDER BY price DESC LIMIT 10"},
		{"sort", "SELECT * FROM t ORDER BY price"},
		{"window", "SELECT * FROM (SELECT id, row_number() OVER (PARTITION BY city ORDER BY price) n FROM t) WHERE n = 1"},
	} {
		b.Run(q[0], func(b *testing.B) {
			for b.Loop() {
				if err := s.Query(q[1], nil, func([]Value) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
