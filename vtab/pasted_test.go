package vtab_test

import (
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/schema"
)

const checkedRows = "testdata/checks.csv"

// pastedTables holds the table of checkedRows in each dialect, with room for a CHECK.
var pastedTables = map[string]string{
	"PostgreSQL": `CREATE TABLE public.t (i integer, j bigint, a numeric(10,2), b numeric(10,2), n numeric, f double precision,
		s character varying(20), c character(3), d date, e date, ts timestamp without time zone, tz timestamp with time zone,
		tm time without time zone, ok boolean, u uuid, m public.mood, CHECK (%s));`,
	"SQL Server": `CREATE TABLE [dbo].[t]([i] [int], [j] [int], [a] [decimal](10,2), [s] [nvarchar](20),
		[c] [char](3) COLLATE Latin1_General_CS_AS, [d] [date], [e] [date], [ts] [datetime2], [ok] [bit], CHECK (%s))`,
	"MySQL": "CREATE TABLE `t` (`i` int, `j` int, `a` decimal(10,2), `s` varchar(20), `c` char(3) COLLATE utf8mb4_bin, " +
		"`d` date, `e` date, `ok` boolean, CHECK (%s)) ENGINE=InnoDB",
	"Oracle": `CREATE TABLE "T" ("I" NUMBER(*,0), "J" NUMBER(5), "S" VARCHAR2(20 CHAR), "C" VARCHAR2(3), "D" DATE, "E" DATE, CHECK (%s) ENABLE)`,
	"SQLite": `CREATE TABLE [t] ([i] INTEGER, [j] INTEGER, [s] NVARCHAR(20), d DATE, e DATE, CHECK (%s))`,
}

func pasted(dialect, check string) string {
	return "schema = " + schema.String(fmt.Sprintf(pastedTables[dialect], check))
}

// expectAccepted holds that a check accepts just the given rows, that it does
// so again when printed and read back, and that an ordinary table takes them.
func expectAccepted(t *testing.T, db *sql.DB, dialect, check, want string) {
	t.Helper()
	s, err := schema.Parse([]string{"data = ''", pasted(dialect, check)})
	if err != nil {
		t.Fatal(err)
	}
	exec(t, db, "DROP TABLE IF EXISTS stored", "CREATE TABLE stored("+strings.Join(s.StoredDefinitions(), ", ")+")")
	for _, columns := range []string{pasted(dialect, check), strings.Join(s.Definitions(), ", ")} {
		exec(t, db, "DROP TABLE IF EXISTS t")
		if _, err := db.ExecContext(t.Context(), create("t", checkedRows, "blank_rows = keep, "+columns)); err != nil {
			t.Errorf("%s: %s: %v", dialect, check, err)
			return
		}
		got, err := query(t, db, "SELECT coalesce(group_concat(_line - 1), '') FROM t WHERE _error IS NULL")
		if err != nil || got != want {
			t.Errorf("%s: %s accepts %s, want %s (%v)\n%.400s", dialect, check, got, want, err, s.Checks[0].SQL())
			return
		}
		expect(t, db, "SELECT count(*) FROM t WHERE instr(_error, "+schema.String(s.Checks[0].Expression)+") = 0", "0")
	}
	exec(t, db, "INSERT INTO stored SELECT * FROM t WHERE _error IS NULL")
}

func TestChecksAgreeWithPostgreSQL(t *testing.T) {
	recorded, err := os.ReadFile("testdata/checks-postgresql.txt")
	if err != nil {
		t.Fatal(err)
	}
	db := open(t)
	for _, c := range strings.Split(string(recorded), "\n\n")[1:] {
		lines := strings.Split(c, "\n")
		expectAccepted(t, db, "PostgreSQL", lines[0], lines[2])
		expectAccepted(t, db, "PostgreSQL", lines[1], lines[2])
	}
}

func TestChecksKeepTheirDialect(t *testing.T) {
	db := open(t)
	for _, c := range []struct{ dialect, check, accepted string }{
		{"SQL Server", "[i]/[j]=(3)", "1,4,7,8"},
		{"SQL Server", "[s]=N'abc '", "1,2,8"},
		{"SQL Server", "[c]='ab'", "3,6,8"},
		{"SQL Server", "[s]=N'élan'", "3,4,6,8"},
		{"SQL Server", "[s] like '[a-c][^_]%'", "1,2,7,8"},
		{"SQL Server", "[s]+'d'='ABCD'", "1,2,8"},
		{"SQL Server", "len([s]+'  ')=(3)", "1,2,8"},
		{"SQL Server", "datediff(day,[d],[e])<=(30)", "1,2,4,7,8"},
		{"SQL Server", "dateadd(month,(1),[d])=[e]", "4,7,8"},
		{"SQL Server", "[ts]<=getdate() AND [ts]>='20240201'", "2,4,5,7,8"},
		{"SQL Server", "CONVERT([int],[a])=(-5)", "3,7,8"},
		{"SQL Server", "[ok]='true' OR isnull([i],(0))=(10)", "1,3,4,5,6,7,8"},
		{"SQL Server", "[s] GLOB 'a*'", "1,5,7,8"},
		{"MySQL", "`i` / `j` = 3.5", "1,7,8"},
		{"MySQL", "`i` DIV `j` = 3", "1,4,7,8"},
		{"MySQL", "`i` = 7 || `j` = 3", "1,4,7,8"},
		{"MySQL", "length(`s`) = 5", "3,4,6,7,8"},
		{"MySQL", "`s` in (_utf8mb4'abc',_utf8mb4'élan')", "1,2,3,4,6,8"},
		{"MySQL", "`c` like 'a%'", "3,6,8"},
		{"MySQL", "`s` like 'A\\\\_%'", "5,8"},
		{"MySQL", "`d` + interval 1 month = `e`", "4,7,8"},
		{"MySQL", "to_days(`e`) - to_days(`d`) <= 30", "1,2,4,7,8"},
		{"Oracle", "i / j = 3.5", "1,7,8"},
		{"Oracle", "s || c = 'ÉLAN'", "6,8"},
		{"Oracle", "mod(i, j) = 0", "3,5,6,7,8"},
		{"Oracle", "e - d <= 30 AND d >= TO_DATE('2024-02-01', 'YYYY-MM-DD')", "2,7,8"},
		{"SQLite", "s LIKE 'a%'", "1,2,5,7,8"},
		{"SQLite", "i / j = 3", "1,3,4,7,8"},
		{"SQLite", "e - d <= 30", "1,2,4,7,8"},
		{"SQLite", "char_length(btrim(s)) = 3", "1,2,8"},
		{"SQLite", "len(s) = 3 AND s <> N'x'", "1,2,8"},
		{"SQLite", "[s] LIKE '[a-c]b%'", "1,2,8"},
		{"SQLite", "e <= date('now')", "1,2,3,4,5,7,8"},
		{"SQLite", "strftime('%Y', e) <= strftime('%Y')", "1,2,3,4,5,7,8"},
	} {
		expectAccepted(t, db, c.dialect, c.check, c.accepted)
	}
}

func TestChecksWithNoTranslationAreNamed(t *testing.T) {
	db := open(t)
	for _, c := range []struct{ dialect, check, reason string }{
		{"PostgreSQL", `s ~ '(a)\1'`, "regular expression"},
		{"PostgreSQL", "s >= 'a'", "collation"},
		{"PostgreSQL", "m > 'sad'", "collation"},
		{"PostgreSQL", "upper(s) = 'ÉLAN'", "ASCII"},
		{"PostgreSQL", "lower(s) <> lower(c)", "ASCII"},
		{"PostgreSQL", "s::integer > 0", "text where"},
		{"PostgreSQL", "s LIKE c", "literal"},
		{"PostgreSQL", "d < 'infinity'", "ISO"},
		{"PostgreSQL", "i ^ 2 < 10", "no translation"},
		{"PostgreSQL", "public.valid(s)", "not built in"},
		{"PostgreSQL", "i >", "ends too soon"},
		{"PostgreSQL", strings.Repeat("(", 500) + "ok" + strings.Repeat(")", 500), "too deeply"},
		{"PostgreSQL", strings.Repeat("i = 1 OR ", 1100) + "ok", "operators in a row"},
		{"PostgreSQL", strings.Repeat("i = 1 AND ", 1100) + "ok", "operators in a row"},
		{"PostgreSQL", strings.Repeat("i + ", 1100) + "i > 0", "operators in a row"},
		{"PostgreSQL", strings.Repeat("i * ", 1100) + "i > 0", "operators in a row"},
		{"PostgreSQL", strings.Repeat("floor(", 40) + "n" + strings.Repeat(")", 40) + " > 0", "too long"},
		{"SQL Server", "[c] like '[A-Z]%'", "collation"},
		{"SQL Server", "[d] > '01/02/2024'", "ISO"},
		{"MySQL", "`e` - `d` < 30", "a date - a date"},
	} {
		expectError(t, db, create("t", checkedRows, pasted(c.dialect, c.check)), c.check, c.dialect, c.reason)
	}
}

func TestStoredTableWithARefusedCheckOpens(t *testing.T) {
	db := open(t, "CREATE VIRTUAL TABLE t USING flatfile(data = 'a\nc', header = no, schema = 's TEXT CHECK (s >= ''b'')')",
		"PRAGMA writable_schema = ON",
		"UPDATE sqlite_schema SET sql = replace(sql, 's >=', 's::text >=') WHERE name = 't'",
		"PRAGMA writable_schema = RESET")
	expect(t, db, "SELECT s FROM t WHERE _error IS NULL", "c")
	exec(t, db, "DROP TABLE t")
}
