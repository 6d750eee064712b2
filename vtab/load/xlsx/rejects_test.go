package xlsx_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/load/xlsx"
	"github.com/flatsift/flatsift/vtab/session"
)

// sheetOf returns the rows below the header, each with all of its six cells.
func sheetOf(t *testing.T, rejects ...load.Reject) [][]string {
	t.Helper()
	var out bytes.Buffer
	if err := xlsx.WriteRejects(&out, slices.Values(rejects)); err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(&out)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := book.GetRows("Rejects")
	if err != nil {
		t.Fatal(err)
	}
	for i, row := range rows {
		rows[i] = append(row, make([]string, 6-len(row))...)
	}
	return rows[1:]
}

// The messages come from a table, so that a change in their wording shows here.
func TestProblemsStandApartFromHints(t *testing.T) {
	s, err := session.Open(":memory:", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	for _, c := range []struct{ schema, line, problem, hint string }{
		{"n INTEGER", "1.5", `n: "1.5" is not a whole number`, "declare REAL"},
		{"n INTEGER, m INTEGER", "1.5,$2", `n: "1.5" is not a whole number; m: "$2" is not a whole number`, "declare REAL; declare MONEY"},
		{"n INTEGER", "x (set it); is not a DATE", `n: "x (set it); is not a DATE" is not a whole number`, ""},
		{"d DATE", "31/01/24", `d: "31/01/24" has a two-digit year`, "it fits FORMAT"},
		{"d DATE", "2024-01-31 10:00", `d: "2024-01-31 10:00" has a time of day, which a DATE would lose`, "declare DATETIME"},
		{"d DATETIME", "soon", `d: "soon" is not a date and time`, ""},
		{"a TEXT, b TEXT NOT NULL", "x,", "b: a value is required, but there is none", ""},
		{"width INT CHECK (width = 3)", "4", `width: "4" breaks the rule (width = 3)`, ""},
		{"a TEXT, b TEXT", "x", "expected 2 fields, found 1; it may be a fragment that continues the line before", "repair = lines"},
	} {
		options := session.Definition{"data": {c.line}, "schema": {c.schema}, "header": {"no"}, "delimiter": {","}}
		if err := s.Create("t", options); err != nil {
			t.Fatal(err)
		}
		messages, err := s.QueryStrings("SELECT _error FROM t")
		if err != nil || s.Exec("DROP TABLE t") != nil {
			t.Fatal(err)
		}
		row := sheetOf(t, load.Reject{Line: 1, Error: messages[0], Raw: c.line})[0]
		if row[3] != c.problem || row[4] != c.line || !strings.HasPrefix(row[5], c.hint) || c.hint == "" && row[5] != "" {
			t.Errorf("%s gives %q", messages[0], row)
		}
	}
}

func TestAnyLineFits(t *testing.T) {
	rows := sheetOf(t, load.Reject{Raw: "=caf\xe9\x00"}, load.Reject{Raw: strings.Repeat("é\x01", 100_000)})
	if got := rows[0][4]; got != "=caf\\xE9\x00" {
		t.Errorf("the line is %q", got)
	}
	if got := rows[1][4]; !strings.HasPrefix(got, "é\x01é") || !strings.HasSuffix(got, "too long for a cell]") {
		t.Errorf("a long line has %d bytes, and does not say that it is cut", len(got))
	}
}
