package session_test

import (
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/session"
)

func TestCheckUse(t *testing.T) {
	s, err := session.Open(":memory:", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	const data = "k\tn\tage\tzip\tok\tqty\na\t1,659\t9\t01234\ttrue\t1\nb\t1,702\t100\t99999\tfalse\t2\nc\t1,511\tRefused\t20500\ttrue\t3\n"
	if err := s.Create("f", session.Definition{"data": {data}}); err != nil {
		t.Fatal(err)
	}
	for _, sql := range []string{
		"CREATE TABLE plain(k, age INTEGER, ok TEXT)",
		"CREATE TABLE main.f(age INTEGER)",
		"CREATE VIEW main.stored AS SELECT age FROM f",
		"CREATE TEMP VIEW v(years) AS SELECT age FROM f",
		"CREATE TEMP VIEW doubled AS SELECT age * 2 FROM f",
	} {
		if err := s.Exec(sql); err != nil {
			t.Fatal(err)
		}
	}
	expectRefusals(t, s, map[string][]string{
		"decimal": {"SELECT sum(n) FROM f", "SELECT total(coalesce(N, 0)) FROM f", "SELECT -n FROM f"},
		"01234":   {"SELECT 1 FROM f WHERE zip < 5000", "SELECT avg(zip) FROM f"},
		"Refused": {
			"SELECT max(age) FROM f",
			"SELECT 1 FROM f WHERE 50 < (age)",
			"SELECT 1 FROM f WHERE age BETWEEN 1 AND 9",
			"SELECT 1 FROM f WHERE age > qty",
			"SELECT age AS a FROM f WHERE a > -1",
			"SELECT k FROM f ORDER BY age + 0",
			"SELECT avg(age) OVER () FROM f",
			"SELECT count(*) FILTER (WHERE age > 5) FROM f",
			"SELECT 1 FROM plain p JOIN f x ON x.age > p.age",
			"SELECT sum(age) FROM f JOIN plain USING (age)",
			"SELECT sum(a) FROM (SELECT age a FROM (SELECT * FROM f))",
			"SELECT sum(a) FROM (SELECT 1 a UNION ALL SELECT age FROM f)",
			"WITH b AS (SELECT * FROM a), a(x) AS (SELECT age FROM f) SELECT min(x) FROM b",
			"SELECT (SELECT 1 FROM json_each('[]') WHERE age > 1) FROM f",
			"SELECT sum(years) FROM v",
			"SELECT * FROM doubled",
			"CREATE TABLE t AS SELECT age / 2 FROM f",
			"INSERT INTO plain(age) SELECT age + 1 FROM f",
			"UPDATE plain SET age = f.age + 1 FROM f",
			"DELETE FROM plain WHERE k IN (SELECT k FROM f WHERE age > 5)",
		},
		"BOOLEAN": {
			"SELECT 1 FROM f WHERE ok = 'true' OR k LIKE age",
			"SELECT 1 FROM f WHERE NOT 'false' = ok",
			"SELECT 1 FROM f WHERE ok NOT IN ('true')",
			"SELECT CASE ok WHEN 'true' THEN 1 END FROM f",
			"SELECT sum(b IS 'yes') FROM (SELECT ok b FROM f)",
		},
		"": {
			"SELECT sum(CAST(age AS INT)), count(age), max(length(age)), avg(nullif(age, 'Refused')) FROM f",
			"SELECT age || 'x' FROM f WHERE age = 9 OR age > 'A' ORDER BY age",
			"SELECT min(zip), max(zip), max(zip / 1000) FROM f WHERE zip > '1' AND zip BETWEEN 10000 AND 29999",
			"SELECT sum(age) FROM plain",
			"SELECT sum(age) FROM main.f",
			"SELECT sum(age) FROM stored",
			"SELECT sum(f.age) FROM plain f",
			"SELECT sum(age) FROM plain JOIN f USING (age)",
			"SELECT sum(age) FROM f RIGHT JOIN plain USING (age)",
			"SELECT age AS qty FROM f WHERE qty > 1",
			"SELECT (SELECT sum(age) FROM plain) FROM f",
			"SELECT (SELECT 1 AS age WHERE age > 0) FROM f",
			"SELECT sum(age) FROM (SELECT CAST(age AS INT) AS age FROM f)",
			"WITH f(age) AS (VALUES (1)) SELECT sum(age) FROM f",
			"WITH unused AS (SELECT sum(age) FROM f) SELECT 1",
			"WITH RECURSIVE r(age) AS (SELECT 1 UNION SELECT age + 1 FROM r WHERE age < 3) SELECT r.age + 1 FROM r, f",
			"SELECT ok = 1, ok = true, ok = '1', k = 'true', coalesce(ok, 'no') = 'no' FROM f",
			"SELECT ok = 'true' FROM (SELECT ok FROM f UNION SELECT ok FROM plain)",
		},
	})
}

func TestCheckUseOfDatesAndUnits(t *testing.T) {
	s, err := session.Open(":memory:", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	const data = "day\tat\tshort\tprice\tweight\tpaid\tstamp\n" +
		"2024-01-31\t09:30\t1/21/19\t$5.00\t5 kg\t$5\t20240131\n" +
		"2024-02-01\t17:00\t2/3/19\t$7.50\t30 kg\t€7\t20240201\n"
	if err := s.Create("f", session.Definition{"data": {data}}); err != nil {
		t.Fatal(err)
	}
	const where = "SELECT 1 FROM f WHERE "
	expectRefusals(t, s, map[string][]string{
		"only the year":   {"SELECT max(day) - min(day) FROM f", "SELECT avg(day) FROM f", "SELECT date(day) + 1 FROM f", where + "day > current_date - 30"},
		"only the hour":   {"SELECT at - '08:00' FROM f"},
		"with a number":   {where + "day > 2024-01-15", where + "day = 2024", where + "day < 20240201", where + "strftime('%Y', day) IN (2024)"},
		"not ISO":         {where + "day > '15/01/2024'", where + "'2024-2-1' = day", where + "at BETWEEN '9:00' AND '12:00'", where + "at > '01:00 PM'"},
		"no such type":    {"SELECT CAST(day AS DATE) FROM f", where + "day > CAST('2024-01-15' AS date)"},
		"format first":    {"SELECT strftime(day, '%Y') FROM f"},
		"would give NULL": {"SELECT strftime('%b', day) FROM f", "SELECT date(day, '+1 week') FROM f"},
		"Julian":          {"SELECT date(stamp) FROM f", "SELECT strftime('%Y', stamp, '+1 day') FROM f"},
		"two-digit":       {"SELECT max(short) FROM f", "SELECT strftime('%m', short) FROM f", where + "short > '2019-01-01'"},
		"plain number":    {where + "price > '$6'", where + "price IN ('1,000')"},
		"REAL UNIT 'kg'":  {"SELECT max(weight) FROM f"},
		"have units":      {"SELECT sum(paid) FROM f"},
		"": {
			where + "day >= 2024 AND day < '2024-03' AND day <> '' AND day = '2024-01-31T00:00Z' AND day LIKE '%-01-%' AND at > '09:00'",
			where + "price > '6' AND price LIKE '5%' AND strftime('%Y', day) = '2024' AND strftime('%Y', day) + 0 = 2024",
			where + "short = '1/21/19' AND short > '' AND strptime(short, '%m/%d/%y') < day AND weight = '5 kg'",
			"SELECT julianday(day) - julianday('now'), date(day, 'start of month', '+1 month'), date(stamp, 'unixepoch'), CAST(day AS INTEGER) FROM f",
			"SELECT strftime('%s', day) - strftime('%s', at), sum(CAST(weight AS REAL)), date(), date_trunc('month', day) = '2024-01-01' FROM f",
		},
	})
}

// expectRefusals takes statements by a part of the error that each must give, or by "" for none.
func expectRefusals(t *testing.T, s *session.Session, cases map[string][]string) {
	t.Helper()
	for want, statements := range cases {
		for _, sql := range statements {
			statement, err := s.Compile(sql)
			if err != nil {
				t.Errorf("%s: %v", sql, err)
				continue
			}
			err = s.CheckUse(sql)
			statement.Close()
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", sql, err, want)
			}
		}
	}
}
