package session

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator makes tables of awkward values, and queries over them.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

var (
	texts = []string{
		"a", "A", `"a "`, "b", "B", "10", "9", "010", "2.0", "2", `""`, "", "é", "Éa", "a\x00b", "{}",
		"a text of over sixteen bytes", "A text of over sixteen bytes",
	}
	generatedColumns = []struct {
		name, definition string
		values           []string
	}{
		{"k", "TEXT", texts},
		{"c", "TEXT COLLATE NOCASE", texts},
		{"p", "TEXT COLLATE RTRIM", texts},
		{"n", "INTEGER", []string{"0", "1", "2", "10", "-1", "-7", "", "x", "9007199254740993"}},
		{"h", "INTEGER", []string{"3", "-9223372036854775808", "9223372036854775807", "4503599627370497", "", "", ""}},
		{"r", "REAL", []string{"0.0", "2", "2.5", "-1", "", "0.1", "1e300", "-1e300", "1e308", "3.3333", "9007199254740992"}},
		{"m", "DECIMAL(8,2)", []string{"2", "0.10", "2.57", "-0.3", "1234.56", ""}},
		{"f", "INTEGER OR REAL", []string{"2", "2.5", "-1", "", "9007199254740992", "9007199254740993"}},
		{"b", "BOOLEAN", []string{"true", "false", ""}},
		{"d", "DATE", []string{"2019-01-01", "2021-06-30", "2021-06-01", ""}},
		{"s", "DATETIME", []string{"2021-06-30 00:00", "2021-06-30T02:00+02:00", "2021-06-30 10:00:00.5", "2021-06-30 10:30", "2019-12-31 23:59:59.9999", ""}},
	}
)

// file returns the text of a table, and its columns.
func (g generator) file(rows int) (text, columns string) {
	var b strings.Builder
	for i := range rows {
		fmt.Fprint(&b, i)
		for _, c := range generatedColumns {
			b.WriteString("," + g.pick(c.values...))
		}
		b.WriteString(g.pick("\n", "\n", "\n", "\n", "\n", "\n", "\n", "\n\n", ",\n"))
	}
	columns = "id INTEGER"
	for _, c := range generatedColumns {
		columns += ", " + c.name + " " + c.definition
	}
	return b.String(), columns
}

func (g generator) column() string { return generatedColumns[g.IntN(len(generatedColumns))].name }

func (g generator) constant() string {
	return g.pick("NULL", "0", "2", "2.0", "2.5", "-1", "9007199254740993", "9007199254740992.0", "1e300", "true", "'a'", "'A'", "'a '", "'2'", "''",
		"'2021-06'", "'2021-06-30T00:00Z'", "x'61'", "CAST(2 AS TEXT)", "CAST('2' AS INT)", "'a' COLLATE NOCASE", "?1", ":text", "1 + 1")
}

func (g generator) number(depth int) string {
	if depth == 0 {
		return g.pick("n", "n", "h", "r", "m", "m", "f", "b", "id", "2", "0", "-1", "0.5", "7")
	}
	x, y := g.number(depth-1), g.number(g.IntN(depth))
	return g.pick(x, "("+x+" + "+y+")", "("+x+" - "+y+")", "("+x+" * "+y+")", "("+x+" / "+y+")", "("+x+" % "+y+")", "-("+x+")",
		"CAST("+x+" AS INT)", "CAST("+x+" AS REAL)", "round("+x+")", "coalesce("+x+", "+y+")", "length(k)", "abs("+x+")")
}

func (g generator) value(depth int) string {
	if depth == 0 {
		return g.pick(g.column(), g.column(), "t."+g.column(), g.constant(), g.number(0))
	}
	x := func() string { return g.value(g.IntN(depth)) }
	switch g.IntN(12) {
	case 0, 1:
		return g.number(depth)
	case 2:
		return "(" + g.condition(depth-1) + ")"
	case 3:
		return "CASE WHEN " + g.condition(depth-1) + " THEN " + x() + g.pick("", " WHEN "+x()+" THEN "+x(), " ELSE "+x()) + " END"
	case 4:
		return "CASE " + x() + " WHEN " + x() + " THEN 1 WHEN " + x() + " THEN 1.0 ELSE " + x() + " END"
	case 5:
		return g.pick("date(s)", "date(s, 'start of month')", "date(s, '+14 hours')", "strftime('%Y-%m', d)", "strftime('%Y %H', s)", "strftime('%M', s)",
			"date_trunc('month', s)", "date_trunc('hour', s)", "k REGEXP '^a'", "date(s) || time(s)", "substr(s, 1, 7)", "substr(k, 1, 1)", "substr(c, 2, 3) || substr(c, 1, 1)", "_error_kind", "length(_raw)", "d < date('now')")
	case 6:
		return g.pick("upper(", "typeof(", "+(", "max(c, ", "nullif(p, ", "ifnull(k, ", "iif(b, k, ", "quote(", "json_type(") + x() + ")"
	case 7:
		return "CAST(" + x() + " AS " + g.pick("TEXT", "INTEGER", "NUMERIC", "REAL", "BLOB") + ")"
	case 8:
		return "(" + x() + g.pick(" || ", " + ", " & ") + x() + ")"
	}
	return g.column()
}

func (g generator) condition(depth int) string {
	x := func() string { return g.value(g.IntN(depth + 1)) }
	switch g.IntN(12) {
	case 0:
		return g.pick(x(), "_error", "_error_kind") + g.pick(" IS NULL", " IS NOT NULL", " NOTNULL", " IS TRUE", " IS DISTINCT FROM NULL")
	case 1:
		return x() + g.pick(" IN (", " NOT IN (") + g.constant() + ", " + g.pick(g.constant(), x()) + ")"
	case 2:
		return x() + g.pick(" BETWEEN ", " NOT BETWEEN ") + g.constant() + " AND " + x()
	case 3:
		return x() + g.pick(" LIKE ", " NOT LIKE ", " GLOB ") + g.pick("'a%'", "'%A'", "'%o%Ee%'", "'1_'", "'é'", "'%'", "'2*'", "''", ":text")
	case 4, 5:
		return "(" + g.condition(max(depth-1, 0)) + g.pick(" OR ", " AND ", " OR NOT ") + g.condition(max(depth-1, 0)) + ")"
	case 6:
		return x()
	}
	return x() + g.pick(" = ", " < ", " <= ", " > ", " >= ", " != ", " IS ", " IS NOT ") + g.pick(g.constant(), x())
}

func (g generator) aggregate() string {
	call := g.pick("count(*)", "count("+g.value(1)+")", "count(DISTINCT "+g.value(1)+")", "sum("+g.number(1)+")", "sum(m)", "avg("+g.number(2)+")",
		"total("+g.pick(g.number(1), g.value(1))+")", "min("+g.value(1)+")", "max("+g.value(1)+")", "sum(DISTINCT "+g.number(1)+")", "max(_line)")
	if g.IntN(6) == 0 {
		call = g.pick("median("+g.number(1)+")", "percentile(m, 30)", "stddev("+g.number(0)+")", "corr(m, n)", "mode("+g.value(1)+")", "decimal_sum(m)", "median(DISTINCT f)")
	}
	if g.IntN(8) == 0 {
		call += " FILTER (WHERE " + g.condition(1) + ")"
	}
	return call
}

func (g generator) where() string {
	return g.pick("", " WHERE _error IS NULL", " WHERE "+g.condition(2), " WHERE "+g.condition(1)+" AND "+g.condition(0), " WHERE id > 1e9")
}

func (g generator) grouped() string {
	key := g.pick(g.column(), g.value(1), g.value(2), g.column()+" COLLATE NOCASE")
	second := g.pick("", "", ", "+g.value(1))
	return "SELECT " + key + " AS x, " + g.aggregate() + " y, " + g.pick(g.aggregate(), g.column(), "id", g.aggregate()+" = c", "_line") + " FROM t" + g.where() +
		" GROUP BY " + g.pick(key, "1", "x") + second +
		g.pick("", "", " HAVING y > 2", " HAVING count(*) > 3 AND "+g.condition(0), " HAVING "+g.aggregate()+" > "+g.constant()) +
		g.pick("", " ORDER BY 1", " ORDER BY x DESC", " ORDER BY y DESC", " ORDER BY count(*) DESC, 1 LIMIT 5", " ORDER BY "+key+second, " LIMIT 3")
}

func (g generator) query() string {
	switch g.IntN(14) {
	case 0, 1, 2:
		return "SELECT " + g.aggregate() + ", " + g.aggregate() + g.pick("", ", id, k", " / (SELECT count(*) FROM t)") + " FROM t" + g.where() + g.pick("", " HAVING count(*) > 50")
	case 3, 4:
		return "SELECT DISTINCT " + g.pick(g.value(1), g.column()+", "+g.value(1), "*") + " FROM t" + g.where() + g.pick("", " ORDER BY 1", " ORDER BY 1 DESC LIMIT 5")
	case 5:
		return "SELECT " + g.pick("*", "id, "+g.column()+" AS n, _line", "k, k, _raw") + " FROM t" + g.where() + g.pick("", " ORDER BY n", " ORDER BY "+g.column()+" DESC, "+g.column())
	case 6:
		window := " OVER (" + g.pick("", "PARTITION BY "+g.column(), "PARTITION BY b, "+g.column()) + " ORDER BY " + g.column() + g.pick(")", " DESC)")
		return "SELECT * FROM (SELECT id, c, row_number()" + window + " x, " + g.pick("rank()", "dense_rank()") + window + " FROM t" + g.where() + ")" + g.pick("", " WHERE x < 3 AND c = 'A'")
	case 7:
		join := g.pick(" JOIN ", " LEFT JOIN ") + g.pick("names l ON l.key = t.k", "names l ON t.c = l.key", "sizes l ON l.key = t.f", "sizes l ON t.k = l.key", "names l ON l.label = t.k")
		return "SELECT l.label, " + g.aggregate() + ", sum(m * l.rate) FROM t" + join + g.pick(g.where(), " WHERE l.rate > n") + " GROUP BY 1"
	case 9:
		own := g.pick("lower(b.k)", "b.n + 0", "CAST(b.n AS TEXT)", "+b.c", "json_type(b.k)", "b.f * ?1")
		other := g.pick("lower(a.c)", "a.c", "a.k || ''", "a.f + 0", "CAST(a.k AS INT)")
		return "SELECT " + g.pick("*", "b.*, a.id", "a.id, b.id, b._line") + " FROM t a " + g.pick("JOIN", "LEFT JOIN") + " t b ON " + g.pick(own+" = "+other, other+" = "+own) +
			" AND b.id < 30 WHERE a.id < 20 ORDER BY a.id, b.id"
	case 8:
		return g.pick("SELECT count(*), sum(y), max(x) FROM (", "SELECT * FROM (", "SELECT x, x = 'A', x = 2, y = '2' FROM (") + g.grouped() + ")"
	}
	return g.grouped()
}
