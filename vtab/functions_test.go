package vtab_test

import (
	"fmt"
	"testing"
)

func TestScalarFunctions(t *testing.T) {
	db := openDriver(t, ":memory:")
	for expression, want := range map[string]string{
		`'A12' REGEXP '^A\d+$', 12 REGEXP '^1', 'a' REGEXP 'A', NULL REGEXP 'a'`:                                "1|1|0|",
		`regexp_extract('ab12', '\d+'), regexp_extract('ab', '(x)?b', 1), quote(regexp_extract('a', 'x'))`:      "12||''",
		`regexp_replace('a1b22', '(\d)+', '<\1\&$1\\>'), regexp_replace('ab', '', '-')`:                         `a<11$1\>b<222$1\>|-a-b-`,
		`split_part('a;b;c', ';', -1), split_part('a;b', ';', 3), split_part('a;b', ';', -3)`:                   "c||",
		`split_part('ab', '', 1), split_part(1.5, '.', '2')`:                                                    "ab|5",
		`lpad(7, 4, 'éx'), rpad('é', 2), lpad('éabc', 2), lpad('a', -1), rpad('a', 3, '')`:                      "éxé7|é |éa||a",
		`text_upper('é'), text_lower('É'), upper('é'), levenshtein('kitten', 'sittíng')`:                        "É|é|é|3",
		`strptime('1/21/19', '%m/%d/%y'), strptime('31/2/2024', '%d/%m/%Y'), strptime(20240131, '%Y%m%d')`:      "2019-01-21||2024-01-31",
		`strptime('1:05 PM', '%I:%M %p'), strptime('2.1.2024 3:04 +01:00', '%d.%m.%Y %H:%M %z')`:                "13:05:00|2024-01-02 02:04:00+00:00",
		`date_trunc('quarter', '2024-05-31'), date_trunc('WEEK', '2023-01-01 10:00'), date_trunc('day', 'x')`:   "2024-04-01|2022-12-26|",
		`date_trunc('hour', '2024-03-01T00:20:30.5+01:00'), date_trunc('year', '2024-01-01 00:00:00+01:00')`:    "2024-02-29 23:00:00|2023-01-01",
		`(SELECT group_concat(value) FROM generate_series(7, 1, -3)), (SELECT 1 FROM generate_series(1, NULL))`: "7,4,1|",
		`count(*), sum(value), max(rowid) FROM generate_series(1, 2049)`:                                        "2049|2100225|2049",
		`count(*) FROM generate_series(9223372036854775806, 9223372036854775807)`:                               "2",
		`count(*) FROM generate_series(1, b.value) a, generate_series(1, 3) b WHERE a.value = 1 OR a.value > 2`: "4",
	} {
		expect(t, db, "SELECT "+expression, want)
	}
}

func TestAggregateFunctions(t *testing.T) {
	db := openDriver(t, ":memory:")
	for _, c := range []struct{ calls, values, want string }{
		{"median(x), percentile(x, 25), percentile_disc(x, 0.5), var_pop(x), mode(x)", "(9), (NULL), (2), (' 4'), (1)", "3|1.75|2|9.5|1"},
		{"median(x), stddev(x), corr(x, x), mode(x), decimal_sum(x)", "(NULL)", "||||"},
		{"stddev(x), stddev_pop(x), corr(x, x), percentile(x, NULL)", "(5)", "|0||"},
		{"variance(x), corr(x, -x)", "(1e15 + 1), (1e15 + 2), (1e15 + 3)", "1|-1"},
		{"variance(x)", "(0.1), (0.1), (0.1)", "0"},
		{"percentile_disc(x, 1)", "(1), (9007199254740993)", "9007199254740993"},
		{"median(x), mode(x)", "(3), (-2.5), (3.0), (-1), (-7)", "-1|3"},
		{"mode(x)", "('b'), ('c'), ('a'), ('c'), ('b')", "b"},
		{"decimal_sum(x)", "(0.1), (0.2), ('-1.50'), (1)", "-0.20"},
		{"decimal_sum(x)", "(9223372036854775807), (1e20), ('1e-3')", "109223372036854775807.001"},
	} {
		expect(t, db, fmt.Sprintf("WITH t(x) AS (VALUES %s) SELECT %s FROM t", c.values, c.calls), c.want)
	}
}

func TestFunctionsRefuseWhatTheyCannotUse(t *testing.T) {
	db := openDriver(t, ":memory:")
	for expression, reason := range map[string]string{
		"median('1,659')": `median: "1,659" is not a number`, "stddev('NaN')": "not a number", "corr(1, x'00')": "not a number",
		"decimal_sum('1e-99999')": "digits", "decimal_sum(1e999)": "too large", "var_pop(1e200)": "too large",
		"percentile_cont(1, 50)": "from 0 to 1", "percentile(1, value) FROM generate_series(1, 2)": "the same",
		"'a' REGEXP '('": "missing closing", "regexp_extract('a', 'a', 1)": "no group 1", `regexp_replace('a', 'a', '\1')`: "no group 1",
		"lpad('a', 1e18)": "too big", `regexp_replace(lpad('', 40000), '', lpad('', 40000))`: "too big", "lpad('a', 1.5)": "not an integer",
		"split_part('a', ';', 0)": "no part 0", "levenshtein(lpad('', 10001), '')": "10000",
		"strptime('1', '%Q')": "%Q", "date_trunc('2024-01-01', 'month')": "unit",
		"* FROM generate_series(1)": "a stop", "* FROM generate_series(1, 2, 0)": "step",
	} {
		expectError(t, db, "SELECT "+expression, reason)
	}
}

// A window adds and removes rows, and must give what the aggregate does afresh, even after an outlier.
func TestWindowsAgreeWithAggregates(t *testing.T) {
	db := openDriver(t, ":memory:", `CREATE TABLE t(id INTEGER PRIMARY KEY, x, y);
		INSERT INTO t SELECT value, CASE WHEN value % 11 = 0 THEN NULL WHEN value = 900 THEN 1e30
			WHEN value < 2500 THEN value * 7919 % 1013 - 500 ELSE value * 7919 % 1013 / 10.0 END, value % 7 FROM generate_series(1, 6000)`)
	for _, call := range []string{
		"median(x)", "median(y)", "median(id)", "percentile(x, 90)", "percentile_disc(-id, 0.1)", "variance(x)", "corr(x, y)", "mode(x)", "mode(y || '')", "decimal_sum(x)",
	} {
		for _, width := range []int{0, 3, 2500} {
			expect(t, db, fmt.Sprintf(`SELECT count(*), sum(got + 0 IS (SELECT %[1]s FROM t WHERE id BETWEEN w.id - %[2]d AND w.id) + 0)
				FROM (SELECT id, %[1]s OVER (ORDER BY id ROWS %[2]d PRECEDING) AS got FROM t) w WHERE id %% 150 = 0`, call, width), "40|40")
		}
	}
}

func TestFunctionsReplaceNoneOfSQLites(t *testing.T) {
	expect(t, openDriver(t, ":memory:"), "SELECT count(*) FROM pragma_function_list JOIN pragma_function_list own USING (name)"+
		" WHERE own.builtin AND NOT pragma_function_list.builtin AND name != 'match'", "0")
}

func TestRegularExpressionsInChecks(t *testing.T) {
	db := open(t)
	for _, c := range []struct{ dialect, check, accepted string }{
		{"SQLite", `s REGEXP '^\w+$'`, "1,2,8"},
		{"SQLite", `s ~ '^a'`, "1,5,7,8"},
		{"PostgreSQL", `((s)::text ~ '^\w+$'::text)`, "1,2,3,4,6,8"},
		{"PostgreSQL", `s || '٣हिंदी' ~ '^\w+$'`, "1,2,3,4,6,8"},
		{"PostgreSQL", `s ~* '^él'`, "3,4,6,8"},
		{"PostgreSQL", `s !~ '^[[:upper:]]{3,4}$'`, "1,3,4,5,7,8"},
		{"PostgreSQL", `c ~ '^[A-Z]{2}\s$'`, "1,6,8"},
		{"MySQL", "regexp_like(`s`,_utf8mb4'^a.c$')", "1,2,8"},
		{"MySQL", "`s` NOT REGEXP '\\\\*'", "1,2,3,4,5,6,8"},
		{"MySQL", "`c` RLIKE '^A\\.'", "1,4,6,8"},
		{"Oracle", `regexp_like(s, '^ABC$', 'i')`, "1,2,8"},
		{"Oracle", `regexp_like(s, '[\_]')`, "5,8"},
	} {
		expectAccepted(t, db, c.dialect, c.check, c.accepted)
	}
	for _, c := range [][2]string{
		{"SQLite", "s REGEXP '('"}, {"PostgreSQL", `s ~ '\ba'`}, {"PostgreSQL", "s ~ '(?=a)'"}, {"PostgreSQL", "s ~ 'a{,2}'"},
		{"PostgreSQL", "s ~ c"}, {"PostgreSQL", `s ~ 'a\'`}, {"MySQL", "`s` REGEXP '[a-z&&b]'"}, {"Oracle", "regexp_like(s, 'a', 'x')"},
	} {
		expectError(t, db, create("t2", checkedRows, pasted(c[0], c[1])), "CHECK", "reg")
	}
}
