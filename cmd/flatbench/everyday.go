package main

import (
	"fmt"
	"slices"
	"strings"
)

// everydayQuery is a query that people type while they explore a file. In its
// text, $good stands for FROM and a WHERE that keeps the good rows.
type everydayQuery struct {
	name string
	sql  string
	peer string // the same in DuckDB's dialect, if that differs
}

// everydayQueries lists the queries for a shape whose column of dates or timestamps
// has the given name. Long results are summed up, and reals are rounded, so that
// the tools print the same.
func everydayQueries(s shape, moment string) []everydayQuery {
	const sums = "count(*) AS n, CAST(round(sum(price) / 100) AS BIGINT) AS price"
	grouped := func(key string) string { return "SELECT " + key + " AS k, " + sums + " $good GROUP BY 1 ORDER BY 1" }
	extremes := s.list(", ", func(c column) string {
		if c.flatType == "INTEGER" || c.flatType == "REAL" {
			return fmt.Sprintf("CAST(round(min(%[1]s) + max(%[1]s) + avg(%[1]s)) AS BIGINT) AS %[1]s", c.name)
		}
		return fmt.Sprintf("CAST(min(%[1]s) < max(%[1]s) AS INTEGER) AS %[1]s", c.name)
	})
	return []everydayQuery{
		{name: "by year", sql: grouped("strftime('%Y', " + moment + ")")},
		{name: "by date", sql: grouped("date(" + moment + ")"), peer: "SELECT CAST(k AS TEXT) AS k, n, price FROM (" + grouped("CAST("+moment+" AS DATE)") + ") ORDER BY 1"},
		{name: "by CASE", sql: grouped("CASE WHEN qty < 100 THEN 'few' WHEN qty < 500 THEN 'some' ELSE 'many' END")},
		{name: "by qty / 50", sql: grouped("qty / 50"), peer: grouped("qty // 50")},
		{name: "by two columns", sql: "SELECT count(*) AS n, max(n) AS most FROM (SELECT city, qty, " + sums + " $good GROUP BY city, qty) WHERE price >= 0"},
		{name: "min max avg", sql: "SELECT " + extremes + " $good"},
		{name: "count distinct", sql: "SELECT count(DISTINCT item) AS items, count(DISTINCT city) AS cities $good"},
		{name: "distinct", sql: "SELECT count(*) AS n FROM (SELECT DISTINCT price $good)"},
		{name: "duplicates", sql: "SELECT count(*) AS n FROM (SELECT id $good GROUP BY id HAVING count(*) > 1)"},
		{name: "like", sql: "SELECT " + sums + " $good AND item LIKE '%olt-1%'"},
		{name: "or", sql: "SELECT " + sums + " $good AND (city = 'Oslo' OR qty < 10 OR price > 1990)"},
		{name: "top ten", sql: "SELECT id, item $good ORDER BY price DESC, id LIMIT 10"},
		{name: "median", sql: "SELECT city, CAST(round(median(price)) AS BIGINT) AS price $good GROUP BY city ORDER BY city"},
		{name: "lookup", sql: "SELECT region, " + sums + " $joined GROUP BY region ORDER BY region"},
		{name: "window", sql: "SELECT sum(id) AS ids FROM (SELECT id, row_number() OVER (PARTITION BY city ORDER BY price DESC, id) AS place $good) WHERE place <= 3"},
	}
}

// createRegions makes the small table that the query "lookup" joins.
func createRegions() string {
	var rows []string
	seen := map[string]bool{}
	for _, city := range slices.Concat(cities, places) {
		if !seen[city] {
			rows = append(rows, "('"+city+"', '"+[]string{"north", "south", "east"}[len(rows)%3]+"')")
		}
		seen[city] = true
	}
	return "CREATE TEMP TABLE regions(name TEXT, region TEXT); INSERT INTO regions VALUES " + strings.Join(rows, ", ")
}

// fill puts a table, and the condition for its good rows, into a query.
func fill(sql, table, good string) string {
	return strings.NewReplacer(
		"$good", "FROM "+table+" WHERE "+good,
		"$joined", "FROM "+table+" JOIN regions ON name = city WHERE "+good,
	).Replace(sql)
}
