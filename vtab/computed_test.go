package vtab_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestComputedColumnsTakeNoField(t *testing.T) {
	const columns = "total AS (qty * price), qty INT, half AS (total / 2), price REAL"
	for name, c := range map[string]struct{ text, arguments string }{
		"header":        {"price,qty\n1.5,2\n", columns},
		"same name":     {"price,total,qty\n1.5,99,2\n", columns},
		"no header":     {"2;1,5\n", columns},
		"trailing":      {"2|1.5|\n", columns},
		"aligned":       {"note      qty price\n--------- --- -----\ntwo words   2   1.5\n", columns},
		"schema":        {"2,1.5\n", "schema = '" + columns + "'"},
		"inferred":      {"qty,price\n2,1.5\n", "types = 'total AS (qty * price), half AS (total / 2)'"},
		"declared":      {"2,1.5\n", "qty INT, price REAL, types = 'total AS (qty * price), half AS (total / 2)'"},
		"currency":      {"2,$1.50\n", "total AS (qty * price), half AS (total / 2), qty INT, price MONEY"},
		"terminators":   {"2~1.5!\n", "total AS (qty * price), half AS (total / 2), qty INT TERMINATED BY '~', price REAL TERMINATED BY '!'"},
		"fixed":         {"02150\n", "total AS (qty * price), half AS (total / 2), qty INT POSITION(1:2), price REAL PICTURE '9V99' POSITION(3:5)"},
		"standard form": {"2,1.5\n", "qty INT, price REAL, total REAL GENERATED ALWAYS AS (qty * price) STORED, half AS (total / 2)"},
	} {
		t.Run(name, func(t *testing.T) {
			db := open(t, create("t", write(t, "f", c.text), c.arguments))
			expect(t, db, "SELECT total, half, typeof(total), _error FROM t", "3|1.5|real|")
		})
	}
}

func TestComputedColumnTakesTheTypeOfItsExpression(t *testing.T) {
	path := write(t, "f", "10,2.5,ab,2024-01-31\n")
	for expression, want := range map[string]string{
		"n * 2":                                 "20|integer|INTEGER",
		"-n * r":                                "-25|real|REAL",
		"n || s":                                "10ab|text|TEXT",
		"n > 9 AND s LIKE 'a%'":                 "1|integer|INTEGER",
		"length(s)":                             "2|integer|INTEGER",
		"lpad(s, 3, '0')":                       "0ab|text|TEXT",
		"date(d, '+1 day')":                     "2024-02-01|text|TEXT",
		"coalesce(NULL, n, r)":                  "10|real|REAL",
		"iif(s = 'ab', n, 0)":                   "10|integer|INTEGER",
		"CAST(n AS TEXT)":                       "10|text|TEXT",
		"CASE WHEN n > 5 THEN 'big' END":        "big|text|TEXT",
		"CASE s WHEN 'x' THEN 1 ELSE r END * 2": "5|real|REAL",
		"CASE WHEN n THEN CASE WHEN r THEN 1 END ELSE 2 END": "1|integer|INTEGER",
	} {
		db := open(t, create("t", path, "n INT, r REAL, s TEXT, d DATE, c AS ("+expression+")"))
		expect(t, db, "SELECT c, typeof(c), (SELECT type FROM pragma_table_info('t') WHERE name = 'c') FROM t", want)
	}
}

func TestComputedValueMustFitItsColumn(t *testing.T) {
	for _, c := range []struct{ text, column, want string }{
		{"3,0.1", "DECIMAL(10,2) AS (a * b)", "0.3|"},
		{"100.10,100", "DECIMAL(10,2) AS (a - b)", "0.1|"},
		{"100.10,100", "MONEY AS (a - b)", "0.1|"},
		{"1,8000", "DECIMAL AS (a / b)", "0.000125|"},
		{"0.07,100", "INT AS (a * b)", "7|"},
		{"3,0.1", "MONEY AS (a * b)", "0.3|"},
		{"3,0.125", "DECIMAL(10,2) AS (a * b)", `|c: the result "0.375" does not fit DECIMAL(10,2) unless the expression rounds it with round(..., 2)`},
		{"1.0000001,1", "INT AS (a * b)", `|c: the result "1.0000001" does not fit INT unless the expression rounds it with round(..., 0)`},
		{"1e300,1e300", "AS (a * b)", `|c: the result "+Inf" does not fit REAL`},
		{"3,4", "CHAR(2) AS (a)", `|c: the result "3.0" does not fit CHAR(2)`},
		{"3,0", "AS (a / b) NOT NULL", "|c: the result is NULL, but the column is NOT NULL"},
		{"3,4", "AS (a * b) CHECK (c < 10)", `|c: the result "12" fails CHECK (c < 10)`},
		{"3,4", "AS (a * b), CHECK (c < a)", "|the row fails CHECK (c < a)"},
		{"3,4", "AS (a * b), CHECK (b < a)", "|the row fails CHECK (b < a)"},
		{"3,x", "AS (a) CHECK (c IS NOT NULL)", `|b: "x" is not a REAL`},
		{"3,4", "AS (json('{' || a))", "|c: cannot be computed: malformed JSON"},
	} {
		db := open(t, create("t", write(t, "f", c.text), "delimiter = ',', a REAL, b REAL, c "+c.column))
		expect(t, db, "SELECT c, _error FROM t", c.want)
		good := "0"
		if strings.HasSuffix(c.want, "|") {
			good = "1"
		}
		expect(t, db, "SELECT count(*) FROM t WHERE _error IS NULL", good)
		expect(t, db, "SELECT count(c) FROM t", good)
	}
}

func TestArithmeticOnAWordMakesTheRowBad(t *testing.T) {
	db := open(t, create("t", write(t, "f", "n;s\n1;05\n2;Refused\n3;1,250\n4;\n"), "n INT, s TEXT, c AS (n * s), d AS (s || -n)"))
	expect(t, db, "SELECT n, c, d, _error_column FROM t", "1|5|05-1| 2|||c 3|||c 4|||")
	expect(t, db, "SELECT _error FROM t WHERE n = 2", `c: cannot be computed: s is "Refused", which is not a number`)
}

func TestComputedColumnReadsFileAndLine(t *testing.T) {
	const rows = 60_000
	var text strings.Builder
	text.WriteString("id,note\n")
	for id := range rows {
		fmt.Fprintf(&text, "%d,%s\n", id, [...]string{"plain", "\"two\nlines\"", "before a blank\n", `a"b`}[id%4])
	}
	db := open(t, create("t", write(t, "f", text.String()), "id INT, note TEXT, place AS (_file || ':' || _line), twice AS (2 * id)"))
	expect(t, db, "SELECT count(*) FROM t WHERE place = _file || ':' || _line AND twice = 2 * id", fmt.Sprint(rows))
	expect(t, db, "SELECT twice, place FROM t('4,text')", "8|")
}

func TestComputedColumnsThatAreRefused(t *testing.T) {
	db, path := open(t), write(t, "f", "a,b\n1,2\n")
	for arguments, want := range map[string]string{
		"a INT, c AS (random())":            "non-deterministic",
		"a INT, c AS (date('now'))":         "depends on the time",
		"a INT, c INT AS ((SELECT 1))":      "subqueries",
		"a INT, c INT AS (sum(a))":          "aggregate",
		"a INT, c AS (z + 1)":               "no such column: z",
		"a INT, c AS (d + 1), d AS (c + 1)": "only the computed columns before it",
		"a INT, c AS (a ->> 'x')":           "declare its type",
		"a INT, c AS (coalesce(a, 'none'))": "declare its type",
		"a INT, c AS (a + 1) FIELD 2":       "takes no field",
		"a INT, c AS ()":                    "needs an expression",
		"c AS (1)":                          "every column is computed",
		"types = 'b AS (a + 1)'":            "another name",
		"a INT, b INT, types = 'b AS (a)'":  "another name",
	} {
		expectError(t, db, create("t", path, arguments), want)
	}
}

func TestPastedGeneratedColumnIsReadFromTheFile(t *testing.T) {
	pasted := "schema = 'CREATE TABLE x(a INT, b INT GENERATED ALWAYS AS (a * 2) STORED)', types = 'c AS (a + b)'"
	db := open(t, create("t", write(t, "f", "1,7\n"), pasted))
	expect(t, db, "SELECT * FROM t", "1|7|8")
}
