package session

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/rewrite"
)

// openWith returns a session in which the table t has the given text.
func openWith(tb testing.TB, text, arguments string, statements ...string) *Session {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "t.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	s, err := Open(":memory:", nil)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(s.Close)
	create := fmt.Sprintf("CREATE VIRTUAL TABLE t USING flatfile(filename = '%s', delimiter = ',', header = no, %s)", path, arguments)
	for _, sql := range append([]string{create}, statements...) {
		if err := s.Exec(sql); err != nil {
			tb.Fatal(sql, ": ", err)
		}
	}
	return s
}

func openGenerated(tb testing.TB, g generator, rows int) *Session {
	tb.Helper()
	text, columns := g.file(rows)
	return openWith(tb, text, columns,
		"CREATE TABLE names(key TEXT, label TEXT COLLATE NOCASE, rate REAL)", "INSERT INTO names VALUES ('a', 'x', 0.1), ('b', 'X', 2), ('10', 'x', NULL), (NULL, 'y', 1), ('é', NULL, 3)",
		"CREATE TABLE sizes(key INTEGER, label, rate)", "INSERT INTO sizes VALUES (2, 1, 1), (2.5, 1.0, '2'), (9007199254740993, 'big', 0.3), ('x', 2, 2)")
}

// outcome is all that a caller can see of a run: names, kinds, bits and the error.
type outcome struct {
	text      string
	rewritten bool
}

func run(tb testing.TB, s *Session, sql string, rewriting bool) outcome {
	tb.Helper()
	statement, err := s.Compile(sql)
	if statement == nil {
		return outcome{text: fmt.Sprint(err)}
	}
	defer statement.Close()
	if !rewriting {
		statement.parsed = nil
	}
	arguments := []Value{Int(2), String("a%")}
	rows, err := statement.Start(arguments[:min(len(arguments), len(statement.written.Parameters()))])
	if err != nil {
		return outcome{text: err.Error()}
	}
	defer rows.Close()
	if rows.reason != nil && strings.Contains(rows.reason.Error(), "internal error") {
		tb.Errorf("%s: %v", sql, rows.reason)
	}
	var b strings.Builder
	fmt.Fprintln(&b, statement.Columns())
	for {
		row, err := rows.Next()
		if row == nil {
			return outcome{fmt.Sprint(b.String(), err), rows.run != nil}
		}
		for _, v := range row {
			switch v.Kind {
			case Integer:
				fmt.Fprintf(&b, "%d|", v.Int())
			case Real:
				fmt.Fprintf(&b, "%x|", v.Real())
			default:
				fmt.Fprintf(&b, "%d%q|", v.Kind, v.Bytes())
			}
		}
		b.WriteByte('\n')
	}
}

// expectSame runs a query both ways, and reports whether it was rewritten.
func expectSame(tb testing.TB, s *Session, sql string) (rewritten bool) {
	tb.Helper()
	want, got := run(tb, s, sql, false), run(tb, s, sql, true)
	wanted, gotten := strings.Split(want.text, "\n"), strings.Split(got.text, "\n")
	for i := range max(len(wanted), len(gotten)) {
		if a, b := gotten[min(i, len(gotten)-1)], wanted[min(i, len(wanted)-1)]; a != b {
			tb.Errorf("%s\nrow %d is %s\nand not %s", sql, i, a, b)
			break
		}
	}
	return got.rewritten
}

var queries = flag.Int("queries", 1500, "how many generated queries the property test runs on a small table")

func TestRewritingChangesNoAnswer(t *testing.T) {
	for seed, setting := range []struct{ rows, cores, share int }{{200, 1, 1}, {6000, 1, 30}, {6000, 8, 15}} {
		t.Run(fmt.Sprint(setting.rows, " rows on ", setting.cores), func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(setting.cores))
			g := generator{rand.New(rand.NewPCG(uint64(seed), 7))}
			s := openGenerated(t, g, setting.rows)
			count, rewritten := *queries/setting.share, 0
			for range count {
				if expectSame(t, s, g.query()) {
					rewritten++
				}
			}
			if 2*rewritten < count {
				t.Errorf("only %d of %d queries were rewritten", rewritten, count)
			}
		})
	}
}

func TestWhatIsRewritten(t *testing.T) {
	s := openGenerated(t, generator{rand.New(rand.NewPCG(1, 1))}, 300)
	for sql, want := range map[string]bool{
		"SELECT strftime('%Y', d), sum(m) FROM t WHERE _error IS NULL GROUP BY 1 ORDER BY 1":       true,
		"SELECT count(DISTINCT k), count(DISTINCT n) FROM main.t WHERE k LIKE '%a%' OR n > ?":      true,
		"SELECT id FROM t WHERE n > ? GROUP BY id HAVING count(*) > ? - 2":                         true,
		"WITH g AS (SELECT k, count(*) FROM t GROUP BY k) SELECT * FROM g a JOIN g b USING (k)":    true,
		"SELECT max(n) FROM t UNION ALL SELECT min(r) FROM t GROUP BY b LIMIT 2":                   true,
		"SELECT label, sum(m) FROM names l, t WHERE l.key = t.k GROUP BY label":                    true,
		"SELECT avg(julianday('now') - julianday(d)) > 0, sum(d < current_date || '') FROM t":      true,
		"SELECT * FROM t WHERE n = 1 OR k = 'a' ORDER BY d DESC":                                   true,
		"SELECT count(*) FROM t a JOIN t b ON lower(a.k) = lower(b.c)":                             true,
		"SELECT count(*) FROM t a JOIN t b ON a.k = lower(b.c)":                                    false,
		"SELECT k, group_concat(n) FROM t GROUP BY k":                                              false,
		"SELECT count(*) > 0 FROM t WHERE random() != 0":                                           false,
		"SELECT sum(h) FROM t WHERE h > 0":                                                         false,
		"SELECT max(json_extract(k, '$')) FROM t":                                                  false,
		"SELECT count(*) FROM t WHERE rowid > 9":                                                   false,
		"SELECT DISTINCT k FROM t LIMIT 2":                                                         false,
		"SELECT (SELECT count(*) FROM t WHERE k = key) FROM names":                                 false,
		"SELECT (SELECT max(rate) FROM t) FROM names":                                              false,
		"WITH t(n) AS (VALUES (5)) SELECT sum(n) FROM t":                                           false,
		"SELECT k, (SELECT max(n) FROM names WHERE key = k) FROM t GROUP BY k":                     false,
		"SELECT k, sum(count(*)) OVER () FROM t GROUP BY k":                                        false,
		"SELECT k AS x, count(*) FROM t GROUP BY k UNION SELECT 'z', 1 FROM names ORDER BY k DESC": false,
	} {
		if got := expectSame(t, s, sql); got != want {
			t.Errorf("%s: rewritten is %t", sql, got)
		}
	}
}

func TestSettingsAndNamesThatKeepAStatementAsWritten(t *testing.T) {
	for _, setup := range []string{"CREATE TEMP VIEW t AS SELECT 'a' k", "CREATE TEMP TABLE t(k)", "PRAGMA case_sensitive_like = on"} {
		s := openWith(t, "a\nA\n", "k TEXT", setup)
		if expectSame(t, s, "SELECT count(*) FROM t WHERE k LIKE 'a'") {
			t.Errorf("it was rewritten after %s", setup)
		}
	}
}

func TestGroupsPastTheBudgetAreLeftToASortThatSpills(t *testing.T) {
	text, columns := generator{rand.New(rand.NewPCG(1, 1))}.file(3000)
	s := openWith(t, text, columns+", max_memory = 40000")
	if expectSame(t, s, "SELECT id, count(*) FROM t GROUP BY id") || !expectSame(t, s, "SELECT b, count(*) FROM t GROUP BY b") {
		t.Error("the budget was not held to")
	}
}

func TestManyDistinctInputsOfAFunction(t *testing.T) {
	var text strings.Builder
	for i := range 150_000 {
		fmt.Fprintf(&text, "%d,item %d\n", i%70_001, i)
	}
	s := openWith(t, text.String(), "n INTEGER, k TEXT")
	if !expectSame(t, s, "SELECT count(DISTINCT upper(k)), sum(length(k)), max(hex(n)), count(DISTINCT n) FROM t") || !expectSame(t, s, "SELECT n FROM t GROUP BY n HAVING count(*) > 2") {
		t.Error("it was not rewritten")
	}
}

func TestRewrittenStatementsThatWrite(t *testing.T) {
	s := openWith(t, "a,1\nb,2\na,3\n", "k TEXT, n INTEGER")
	for _, sql := range []string{
		"CREATE TABLE u AS SELECT k, sum(n) AS total FROM t GROUP BY k",
		"CREATE UNIQUE INDEX i ON u(k)",
		"INSERT INTO u SELECT k, max(n) FROM t GROUP BY k ON CONFLICT DO UPDATE SET total = total * excluded.total",
	} {
		if got := run(t, s, sql, true); !got.rewritten && strings.Contains(sql, "GROUP") {
			t.Errorf("%s: %s", sql, got.text)
		}
	}
	got, err := s.QueryStrings("SELECT sql FROM sqlite_schema WHERE name = 'u' UNION ALL SELECT k || total FROM u")
	if want := "CREATE TABLE u(k TEXT,total) a12 b4"; err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

// FuzzRewrite holds any statement that reads the table to the answer that it has as written.
func FuzzRewrite(f *testing.F) {
	g := generator{rand.New(rand.NewPCG(3, 3))}
	s := openGenerated(f, g, 40)
	for range 60 {
		f.Add(g.query())
	}
	f.Fuzz(func(t *testing.T, sql string) {
		for _, unfit := range []string{"rand", "now", "current", "with", "blob(", "printf", "format", "series", "time()", "day()", "epoch()"} {
			if strings.Contains(strings.ToLower(sql), unfit) {
				t.Skip("its answer may change, or take without end")
			}
		}
		if len(sql) < 600 && strings.HasPrefix(sql, "SELECT") && rewrite.Parse(sql) != nil {
			expectSame(t, s, sql)
		}
	})
}
