package main

import (
	"runtime/debug"

	"github.com/flatsift/flatsift/vtab/session"
)

var introductions = map[string]string{
	"": `flatsift queries, checks and loads flat files that are almost right.

Examples:
  flatsift orders.csv                          explore it in a SQL shell
  flatsift -c "SELECT * FROM 'orders.csv' LIMIT 10"
  flatsift orders.csv -c "SELECT _line, _error, _raw FROM orders WHERE _error IS NOT NULL"
  flatsift profile orders.csv                  sum up each column
  flatsift check orders.csv                    see what is wrong, and what would help
  flatsift load orders.csv --db shop.db        load the good rows, and keep the bad
  flatsift sniff orders.csv                    print its CREATE VIRTUAL TABLE

Usage:
  flatsift [FILE|NAME=FILE ...] [-c SQL]... [-f SCRIPT] [flags]
  flatsift load|check|sniff|profile FILE... [flags]    each has a --help of its own

Each FILE is a table named after its stem; - is the table stdin. Every table has
the hidden columns _error, _error_kind, _error_column, _raw, _line, _file,
_fields and _repair. The exit code is 0 when done, 1 on failure, 2 for a command
line that does not parse, and 3 when load or check found bad rows.
`,
	"load": `flatsift load stores the good rows in TABLE and the others in TABLE_rejects, in
one transaction. It exits with 3 if some rows were rejected.

Examples:
  flatsift load orders.csv --db shop.db --rejects bad.csv
  flatsift load bad.csv --db shop.db --into orders --append
  flatsift load 'logs/*.csv.gz' --db logs.db --into hits --schema-file hits.sql

Usage:
  flatsift load FILE... (--db PATH | --db postgres://... | -o good.csv | -o good.parquet) [flags]
`,
	"check": `flatsift check accounts for every line, groups the problems, and says which option
would recover rows. It exits with 3 if some rows are bad.

Examples:
  flatsift check orders.csv
  flatsift check orders.csv --schema 'id INTEGER NOT NULL, placed DATE' --format json

Usage:
  flatsift check FILE... [flags]
`,
	"profile": `flatsift profile reads a file once, and gives a row for each column: its type, its
nulls, the bad rows that it spoils, and its distinct, min, max, mean and top (most
frequent) values over the good rows. A count that begins with ~ is an estimate.

Examples:
  flatsift profile orders.csv
  flatsift profile 'logs/*.csv.gz' -o columns.md

Usage:
  flatsift profile FILE... [flags]
`,
	"sniff": `flatsift sniff prints what it detects as a CREATE VIRTUAL TABLE, to edit and run.

Examples:
  flatsift sniff orders.csv -o orders.sql
  flatsift sniff export.txt --encoding windows-1252 --format json

Usage:
  flatsift sniff FILE [flags]
`,
}

func (c *command) usage() string {
	const width = 100
	return introductions[c.verb] + "\nFlags:\n" + c.general.FlagUsagesWrapped(width) + "\nHow files are read:\n" + c.table.FlagUsagesWrapped(width)
}

func version() string {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	return "flatsift " + version + ", SQLite " + session.Version
}
