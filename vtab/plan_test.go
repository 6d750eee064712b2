package vtab_test

import (
	"database/sql"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
)

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

var (
	texts   = []string{"a", "A", `"a "`, "b", "B", "10", "9", "010", "2.0", "2", "1e1", `" 2"`, `""`, "", "é", "a\x00b", "A\x00c", "!", "9007199254740993"}
	columns = []struct {
		name, flat, stored string
		values             []string
	}{
		{"k", "TEXT", "TEXT", texts},
		{"c", "TEXT COLLATE NOCASE", "TEXT COLLATE NOCASE", texts},
		{"p", "TEXT COLLATE RTRIM", "TEXT COLLATE RTRIM", texts},
		{"n", "INTEGER", "INTEGER", []string{"0", "1", "2", "10", "-1", "", "x", "9007199254740992", "9007199254740993", "9223372036854775807"}},
		{"r", "REAL", "REAL", []string{"0.0", "-0.0", "2", "2.5", "-1", "", "1e300", "9007199254740992"}},
		{"m", "DECIMAL", "REAL", []string{"2", "2.00", "2.5", "-0.5", "10", ""}},
		{"f", "INTEGER OR REAL", "INTEGER", []string{"2", "2.5", "-1", "", "9007199254740992", "9007199254740993"}},
		{"d", "DATE", "TEXT COLLATE flatfile_moment", []string{"2019-01-01", "2021-06-30", ""}},
		{"s", "DATETIME", "TEXT COLLATE flatfile_moment", []string{"2021-06-30 00:00", "2021-06-30T02:00+02:00", "2021-06-30 10:00:00.5", "2019-01-01 23:59:59", ""}},
	}
	constants = []string{
		"NULL", "0", "2", "2.0", "2.5", "10", "-1", "9007199254740993", "9007199254740992.0", "9223372036854775807", "1e300", "2020",
		"'a'", "'A'", "'a '", "'2'", "' 2'", "'10'", "'2.5'", "''", "'!'", "'2020'", "'2021-06-30'", "'2021-06-30T00:00Z'", "x'61'", "'a' || char(0) || 'z'",
		"CAST(2 AS TEXT)", "CAST('10' AS INTEGER)", "CAST('2' AS REAL)", "'a' COLLATE NOCASE", "'A ' COLLATE RTRIM", "'a' COLLATE BINARY",
		"@text", "@number", "(SELECT n FROM o WHERE n = '!')", "(SELECT n FROM o WHERE n = 10)", "(SELECT x FROM o WHERE x IS 2)",
	}
)

// twins makes the flatfile table t and an ordinary copy of it, and the ordinary
// table o, whose columns hold values of other types than they are declared with.
func twins(t *testing.T, rows int, memory string, setup ...string) *sql.DB {
	t.Helper()
	r := rand.New(rand.NewPCG(1, 1))
	var file strings.Builder
	for i := range rows {
		fmt.Fprint(&file, i)
		for _, c := range columns {
			file.WriteString("," + pick(r, c.values...))
		}
		file.WriteString(pick(r, "\n", "\n", "\n", "\n", "\n", "\n\n", ",\n"))
	}
	flat, stored := "id INTEGER", "id INTEGER"
	for _, c := range columns {
		flat, stored = flat+", "+c.name+" "+c.flat, stored+", "+c.name+" "+c.stored
	}
	return open(t, append(setup,
		create("t", write(t, "t.csv", file.String()), "delimiter = ',', header = no, max_memory = '"+memory+"', "+flat),
		"CREATE TABLE copy("+stored+", _error TEXT, _error_kind TEXT, _error_column TEXT, _line INTEGER)",
		"INSERT INTO copy SELECT *, _error, _error_kind, _error_column, _line FROM t",
		"CREATE TABLE o(k TEXT, c TEXT COLLATE NOCASE, n INTEGER, r REAL, x)",
		"INSERT INTO o SELECT column1, column1, column1, column1, column1 FROM (VALUES (NULL), (2), (2.5), ('10'), (10), ('a'), ('A '), ('!'), (x'61'), (9007199254740993), ('2021-06-30'))",
	)...)
}

func column(r *rand.Rand) string { return columns[r.IntN(len(columns))].name }

func operator(r *rand.Rand) string {
	return pick(r, "=", "=", "<", "<=", ">", ">=", "!=", "IS", "IS NOT")
}

func condition(r *rand.Rand) string {
	left, constant := "a."+column(r)+pick(r, "", "", "", "", " COLLATE NOCASE", " COLLATE BINARY"), func() string { return pick(r, constants...) }
	switch r.IntN(14) {
	case 0:
		return "a." + pick(r, "_error", "_error_kind", "_error_column", column(r)) + pick(r, " IS NULL", " IS NOT NULL", " = 'bad_value'", " = 'n'", " IS @null")
	case 1, 2:
		return left + pick(r, " IN (", " IN (", " NOT IN (") + constant() + ", " + constant() + ", " + constant() + ")"
	case 3:
		return left + " IN (SELECT " + pick(r, "k", "c", "n", "x", "k COLLATE NOCASE") + " FROM o)"
	case 4:
		return "(" + condition(r) + " OR " + condition(r) + ")"
	case 5:
		name := "a." + column(r)
		return "(" + name + " = " + constant() + " OR " + name + " = " + constant() + ")"
	case 6:
		return left + " BETWEEN " + constant() + " AND " + constant()
	case 7:
		return "a." + column(r) + pick(r, " LIKE 'a%'", " GLOB '2*'", " LIKE '1_'", " LIKE '%A'", " LIKE '2%0%'")
	case 8:
		return "(a." + column(r) + ", a." + column(r) + ") " + pick(r, "= (2, 2)", "> ('a', 1)", "<= (2, 2)", "IN (SELECT k, n FROM o)", "IN (VALUES ('a', 2), (2, 'a'))")
	case 10:
		return "(a." + column(r) + ", a.rowid) " + pick(r, "> (2, 250)", "<= ('a', 40)", "> ('a', 250)")
	case 9:
		return constant() + " " + operator(r) + " " + left
	}
	return left + " " + operator(r) + " " + constant()
}

// randomQuery has $ in place of the table. A join's rows are summed, since their order is the planner's.
func randomQuery(r *rand.Rand) string {
	where := " WHERE " + condition(r)
	for r.IntN(3) == 0 {
		where += " AND " + condition(r)
	}
	if r.IntN(3) == 0 {
		where = " WHERE " + pick(r, "1", "a._error IS NULL")
	}
	key := func() string { return pick(r, column(r), column(r), column(r), "_line", "rowid", "_error_kind") }
	other := func() string { return "o." + pick(r, "k", "c", "n", "r", "x", "n + 0", "k || ''") }
	first, second := "a."+key(), "a."+column(r)
	switch r.IntN(17) {
	case 0:
		return "SELECT a.id, a.rowid FROM $ a" + where + pick(r, "", " LIMIT 7", " LIMIT 5 OFFSET 9", " ORDER BY "+first+", id LIMIT 9")
	case 11:
		return "SELECT a.id, a._line FROM $ a" + where + " ORDER BY " + second + pick(r, "", " DESC", ", "+first+" DESC") + pick(r, "", " LIMIT 9", " LIMIT 9 OFFSET 2500")
	case 12:
		return "SELECT count(*) FROM (SELECT DISTINCT " + second + " FROM " + pick(r, "o", "(SELECT 2 n) o") + pick(r, " RIGHT", " FULL", " LEFT") + " JOIN $ a ON o.n = a.n + 0" +
			pick(r, " WHERE o.n IS NULL", " WHERE o.n IS NOT NULL") + ")"
	case 13:
		return "SELECT count(*), sum(a.id * b.id) FROM $ b " + pick(r, "", "LEFT", "RIGHT") + " JOIN $ a ON " + second + " IN (b." + column(r) + ", b." + column(r) + ")" +
			" AND b.id < 40" + where
	case 14:
		return "SELECT (SELECT group_concat(a.id) FROM $ a" + where + " AND " + second + " IN (" + other() + ", " + other() + ", 2)) FROM o"
	case 15:
		return "SELECT (SELECT sum((SELECT count(*) + total(b.id) FROM $ a JOIN $ b ON b.id = a.n WHERE " + second + " = x." + column(r) + ")) FROM $ x WHERE x.id = o.n) FROM o"
	case 16:
		return "SELECT sum(id * rank) FROM (SELECT a.id, row_number() OVER (PARTITION BY " + second + " ORDER BY " + first + pick(r, "", " DESC") + ") rank FROM $ a" + where + ")"
	case 1, 2:
		keys := pick(r, first, first+", "+second, second+" COLLATE NOCASE")
		return "SELECT " + keys + ", count(*), total(a.m), group_concat(a.id || '/' || a._line), a.k FROM $ a" + where + " GROUP BY " + keys +
			pick(r, "", " ORDER BY 1", " ORDER BY 1 DESC", " ORDER BY 1 DESC, 2", " LIMIT 3")
	case 3:
		return "SELECT DISTINCT " + pick(r, first, first+", "+second) + " FROM $ a" + where + pick(r, "", " ORDER BY 1", " LIMIT 4")
	case 4:
		return "SELECT " + pick(r, "count(DISTINCT ", "count(DISTINCT ", "group_concat(DISTINCT ", "min(", "max(") + first + ")" +
			pick(r, "", "", "", ", count(*)", " FILTER (WHERE a.rowid > 280)") + " FROM $ a" +
			where + pick(r, "", "", "", " AND a.rowid > 280", " AND a.rowid % 50 = 0", " AND a._line > 290", " AND a.n = a.rowid % 11", " AND a.n > 0 - a.rowid / 280")
	case 5, 6:
		return "SELECT count(*), sum(a.id * o.rowid) FROM o " + pick(r, "", "CROSS", "LEFT", "RIGHT", "FULL") + " JOIN $ a ON " +
			pick(r, first+" "+operator(r)+" "+other(), other()+" = "+first, first+" = "+other()+" AND "+second+" IS "+other(), first+" = "+other()+" OR "+second+" = "+other(),
				"(a.k = 'a' AND "+first+" = "+other()+") OR (a.k = 'b' AND "+first+" = "+other()+")", "a.k = 'a' AND o.n > 2") + pick(r, where, where, " WHERE a.k = 'b'")
	case 7:
		return "SELECT (SELECT group_concat(a.id) FROM $ a" + where + " AND " + first + " " + operator(r) + " " + other() + ") FROM o"
	case 8:
		return "SELECT count(*), sum(a.id * b.id) FROM $ b " + pick(r, "", "LEFT") + " JOIN $ a ON " + first + " = b." + key() + where + " AND b.id < 40"
	case 9:
		return "SELECT (SELECT group_concat(x) FROM (SELECT count(*) x FROM $ a" + where + " AND " + second + " > " + other() + " GROUP BY " + first + ")) FROM o"
	}
	return "SELECT count(*), sum(a.id) FROM $ a" + where
}

// SQLite's documented interface does not tell a part of a row value's IN from an
// equality, nor DISTINCT beside a rowid from GROUP BY.
var (
	// These queries get the right rows, in an order that SQL allows.
	leavesFileOrder = regexp.MustCompile(`\) IN \(|DISTINCT.*rowid| OR .* BY `)
	// For these, SQLite compares a TEXT column with the numbers as text, in any virtual table that takes equalities.
	textInNumbers = regexp.MustCompile(`a\.[kcp]\) IN \(SELECT`)
)

var queries = flag.Int("queries", 1200, "how many generated queries the property test runs in each setting")

func TestQueriesAgreeWithAnOrdinaryTable(t *testing.T) {
	for seed, setting := range []struct {
		name        string
		rows, share int
		memory      string
		documented  bool
		setup       []string
	}{
		{name: "small", rows: 300, share: 1, memory: "1GB"},
		{name: "large", rows: 3000, share: 16, memory: "1GB"},
		{name: "spilled", rows: 3000, share: 16, memory: "1"},
		{name: "documented interface", rows: 300, share: 2, memory: "1GB", documented: true},
		{name: "UTF-16", rows: 300, share: 4, memory: "1GB", setup: []string{"PRAGMA encoding = 'UTF-16le'"}},
	} {
		t.Run(setting.name, func(t *testing.T) {
			if setting.documented {
				withoutPrivateStructs(t)
			}
			documented := setting.documented || onExtension()
			// An automatic index would change the order of the copy's rows.
			db := twins(t, setting.rows, setting.memory, append(setting.setup, "PRAGMA automatic_index = off")...)
			r := rand.New(rand.NewPCG(uint64(seed), 2))
			arguments := []sql.NamedArg{sql.Named("text", "2"), sql.Named("number", 10), sql.Named("null", nil)}
			for range *queries / setting.share {
				q := randomQuery(r)
				if documented && textInNumbers.MatchString(q) {
					continue
				}
				if documented && leavesFileOrder.MatchString(q) {
					q = "SELECT count(*) FROM (" + q + ")"
				}
				want, err := query(t, db, strings.ReplaceAll(q, "$", "copy"), arguments...)
				if err != nil {
					t.Fatal(q, err)
				}
				if got, err := query(t, db, strings.ReplaceAll(q, "$", "t"), arguments...); got != want || err != nil {
					t.Errorf("%s:\ngot  %.200q, %v\nwant %.200q", q, got, err, want)
				}
			}
		})
	}
}

// withoutPrivateStructs keeps SQLite to its documented interface until the test ends.
func withoutPrivateStructs(t *testing.T) {
	t.Helper()
	modernc.PrivateStructs = false
	t.Cleanup(func() { modernc.PrivateStructs = true })
}

func TestPrivateStructsAreThoseOfThisSQLite(t *testing.T) {
	if !modernc.PrivateStructs {
		t.Errorf("private.go has not been tested with SQLite %s", modernc.Version)
	}
}

func TestPlans(t *testing.T) {
	t.Run("with hints", testPlans)
	t.Run("without hints", func(t *testing.T) {
		withoutPrivateStructs(t)
		testPlans(t)
	})
}

func testPlans(t *testing.T) {
	t.Helper()
	db := open(t, create("big", write(t, "big.csv", numbered(50_000)), numberedColumns), create("small", write(t, "small.csv", numbered(2000)), numberedColumns))
	exec(t, db, "CREATE TABLE u(x)")
	looksUp := func(plan string) bool { return strings.Contains(plan, `"Terms"`) }
	for statement, want := range map[string]func(string) bool{
		"SELECT name, count(*) FROM big GROUP BY name ORDER BY name":                                func(plan string) bool { return !strings.Contains(plan, "TEMP B-TREE") },
		"SELECT * FROM u JOIN big ON id = x":                                                        looksUp,
		"SELECT * FROM big, json_each('[1]') j WHERE big.id = j.value":                              looksUp,
		"SELECT * FROM small JOIN big ON big.id = small.id + 1":                                     looksUp,
		"WITH c(i) AS (SELECT 1 UNION ALL SELECT id + 1 FROM c JOIN big ON id = i) SELECT * FROM c": looksUp,
		"SELECT * FROM small a, small b, big WHERE big.id = a.id AND big.qty = b.id": func(plan string) bool {
			return strings.Count(plan, `"Terms"`) == 2 && strings.Index(plan, "big") < strings.Index(plan, "SCAN a")
		},
		"SELECT DISTINCT name FROM big WHERE _error IS NULL": func(plan string) bool {
			return strings.Contains(plan, `"Distinct"`)
		},
		"SELECT max(name) FROM big":                                 func(plan string) bool { return strings.Contains(plan, "TopFirst") },
		"SELECT * FROM small a JOIN big b ON b.id IN (a.id, a.qty)": looksUp,
		"SELECT (SELECT count(*) FROM big b JOIN big c ON c.id = b.qty WHERE b.id = a.id) FROM small a": func(plan string) bool {
			return strings.Count(plan, `"Terms"`) == 2 && strings.Index(plan, "SCAN b") < strings.Index(plan, "SCAN c")
		},
		"SELECT * FROM big ORDER BY name LIMIT 5": func(plan string) bool { return strings.Contains(plan, "TopFirst") },
		"SELECT * FROM small JOIN big USING (id)": func(plan string) bool { return strings.Index(plan, "big") < strings.Index(plan, "small") },
		"SELECT * FROM big JOIN small USING (id)": func(plan string) bool { return strings.Index(plan, "big") < strings.Index(plan, "small") },
	} {
		if plan, err := query(t, db, "EXPLAIN QUERY PLAN "+statement); err != nil || !want(plan) {
			t.Errorf("%s: %s, %v", statement, plan, err)
		}
	}
}

func TestCountDistinctKeepsRepeatsThatDifferInRowID(t *testing.T) {
	db := open(t, create("t", write(t, "t.csv", numbered(200)), numberedColumns))
	expect(t, db, "SELECT count(DISTINCT name) FILTER (WHERE rowid > 190) FROM t", "10")
	expect(t, db, "SELECT count(DISTINCT name) FROM t WHERE rowid > 190", "10")
	expect(t, db, "SELECT count(DISTINCT name) FROM t WHERE rowid + 10 > 200", "10")
}

func TestColumnsThatSQLiteLumpsTogether(t *testing.T) {
	const width, rows = 90, 3000
	var file strings.Builder
	for row := range rows + 1 {
		for c := range width {
			file.WriteString([]string{fmt.Sprint("c", c), fmt.Sprint(row%3*1000 + c)}[min(row, 1)] + []string{"\n", ","}[min(width-1-c, 1)])
		}
	}
	db := open(t, create("t", write(t, "t.csv", file.String()), "header = yes"), "CREATE TABLE copy AS SELECT * FROM t")
	expect(t, db, "SELECT sum(c89), sum(c53), sum(c54) FROM copy", fmt.Sprint(1089*rows, "|", 1053*rows, "|", 1054*rows))
	for _, q := range []string{
		"SELECT sum(c89), sum(CASE WHEN rowid > 2500 THEN c70 END) FROM $ WHERE c80 > 1000",
		"SELECT c88, sum(c60) FROM $ GROUP BY c88",
		"SELECT DISTINCT c1, c77 FROM $",
		"SELECT sum(b.c85) FROM $ a JOIN $ b ON b.rowid = a.c66",
	} {
		want, _ := query(t, db, strings.ReplaceAll(q, "$", "copy"))
		expect(t, db, strings.ReplaceAll(q, "$", "t"), want)
	}
}

// SQLite before 3.42 puts a Bloom filter before an automatic index, and hashes text by its length.
func TestAJoinFindsADateInAnotherSpelling(t *testing.T) {
	db := open(t, "CREATE VIRTUAL TABLE t USING flatfile(data = '1,2024-01-31 09:00\n2,2024-02-01 00:00', n INT, at DATETIME)",
		"CREATE TABLE o(at TEXT)", "INSERT INTO o VALUES ('2024-01-31T09:00Z'), ('2024-02-01'), ('2024-02-02')")
	expect(t, db, "SELECT count(o.at) FROM t LEFT JOIN o ON t.at = o.at", "2")
	expect(t, db, "SELECT count(*) FROM t CROSS JOIN o ON t.at = o.at", "2")
	expect(t, db, "SELECT count(*) FROM o CROSS JOIN t ON t.at = o.at", "2")
	expect(t, db, "WITH m AS MATERIALIZED (SELECT * FROM t) SELECT count(*) FROM o CROSS JOIN m ON m.at = o.at", "2")
}

// countingFS counts the files that are opened.
type countingFS struct {
	files fs.FS
	opens *atomic.Int64
}

func (c countingFS) Open(name string) (fs.File, error) {
	c.opens.Add(1)
	return c.files.Open(name)
}

func TestJoinsAndSubqueriesDoNotReadTheFileForEachRow(t *testing.T) {
	files := countingFS{fstest.MapFS{"t.csv": {Data: []byte(numbered(1000))}}, new(atomic.Int64)}
	module := registerFS(t, files)
	db := open(t, "CREATE VIRTUAL TABLE t USING "+module+"(filename = 't.csv', "+numberedColumns+")", "CREATE TABLE o AS SELECT * FROM t")
	files.opens.Store(0)
	expect(t, db, "SELECT count(*) FROM t", "1000")
	opensPerScan := files.opens.Load()
	for statement, want := range map[string]string{
		"SELECT count(*) FROM t a JOIN t b ON b.id = a.id + 1":                                                "999",
		"SELECT count(b.id) FROM o LEFT JOIN t b ON b.id = o.id + 1":                                          "999",
		"SELECT sum((SELECT count(*) FROM t WHERE t.id = o.id + 1)) FROM o":                                   "999",
		"SELECT count(*) FROM t a WHERE NOT EXISTS (SELECT 1 FROM t b WHERE b.id = a.id + 1)":                 "1",
		"SELECT sum((SELECT count(*) FROM t b JOIN t c ON c.id = b.id + 1 WHERE b.id = a.id)) FROM t a":       "999",
		"SELECT sum((SELECT b.id FROM t b WHERE b.name = o.name ORDER BY b.id DESC LIMIT 1) = o.id) FROM o":   "50",
		"SELECT sum((SELECT (SELECT c.id FROM t c WHERE c.id = b.id) > 0 FROM t b WHERE b.id = o.id)) FROM o": "1000",
		"WITH c(i) AS (SELECT 1 UNION ALL SELECT id + 1 FROM c JOIN t ON id = i) SELECT count(*) FROM c":      "1001",
	} {
		files.opens.Store(0)
		expect(t, db, statement, want)
		if scans := files.opens.Load() / opensPerScan; scans > 6 {
			t.Errorf("%s: the file was read %d times", statement, scans)
		}
	}
}

func TestTextThatSpellsANumberFindsIt(t *testing.T) {
	db := open(t, "CREATE VIRTUAL TABLE t USING flatfile(data = '2\n0.5\n0.1\n0\n9223372036854775807\n9007199254740993', header = no, n INTEGER OR REAL)",
		"CREATE TABLE copy AS SELECT * FROM t")
	for _, text := range []string{
		"'+2'", "'2.'", "'.5'", "'.1'", "'20E-1'", "char(9, 50, 11, 12, 13, 10)", "'2e'", "'.'", "'-'", "''", "'0x2'", "'2_0'", "'inf'", "'1e999'", "'-0'", "'2 2'",
		"'9223372036854775808'", "'9007199254740993'", "'9007199254740993.0'", "'2' || char(0)", "'2' || char(0) || 'x'",
	} {
		for _, operator := range []string{"=", "<", ">"} {
			want, err := query(t, db, "SELECT rowid FROM copy WHERE n "+operator+" "+text)
			if err != nil {
				t.Fatal(err)
			}
			expect(t, db, "SELECT rowid FROM t WHERE n "+operator+" "+text, want)
		}
	}
}
