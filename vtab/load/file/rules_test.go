package file_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/load/file"
	"github.com/flatsift/flatsift/vtab/session"
)

func sourceOf(t *testing.T, schema, content string) load.Source {
	t.Helper()
	name := filepath.Join(t.TempDir(), "source.csv")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return load.Source{Files: []string{name}, Options: session.Definition{"schema": {schema}}}
}

func TestRows(t *testing.T) {
	for _, c := range []struct {
		about, name, schema, content string
		want                         []string
	}{
		{"a key keeps the order", "a.csv", "id INTEGER PRIMARY KEY", "id\n2\n1\n", []string{"2", "1"}},
		{"a reference is not checked", "a.csv", "id INTEGER UNIQUE REFERENCES other(id)", "id\n2\n", []string{"2"}},
		{"an absent column has its default", "a.csv", "a INT OPTIONAL DEFAULT 7, id INT", "id\n1\n", []string{"7|1"}},
		{"and so with a key", "a.csv", "a INT OPTIONAL DEFAULT 7, id INT UNIQUE", "id\n1\n", []string{"7|1"}},
		{"a decimal is exact", "a.parquet", "n DECIMAL(18,4)", "n\n99999999999999.9999\n", []string{"999999999999999999"}},
		{"and so with a key", "a.csv", "n DECIMAL(30,4) UNIQUE", "n\n12345678901234567890.1234\n", []string{"12345678901234567890.1234"}},
		{"a computed column", "a.csv", "a INT UNIQUE, b AS (a * 2)", "a\n2\n", []string{"2|4"}},
		{"and in Parquet", "a.parquet", "a INT, b AS (a * 2)", "a\n2\n", []string{"2|4"}},
		{"a header alone", "a.parquet", "id INT", "id\n", nil},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		_, err := load.Run(t.Context(), sourceOf(t, c.schema, c.content), file.Target{Path: path}, load.Options{})
		if got := rowsOf(t, path); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s: the rows are %q, %v; want %q", c.about, got, err, c.want)
		}
	}
}

func TestLateFractionStartsTheFileAgain(t *testing.T) {
	const whole = 100_000
	path := filepath.Join(t.TempDir(), "a.parquet")
	source := sourceOf(t, "n INTEGER OR REAL", "n\nx\n"+strings.Repeat("1\n", whole)+"3.5\n")
	result, err := load.Run(t.Context(), source, file.Target{Path: path}, load.Options{RejectsFile: path + ".txt"})
	if err != nil || result.Loaded != whole+1 || result.Rejected != 1 {
		t.Fatalf("the load gives %+v, %v", result, err)
	}
	if rows := rowsOf(t, path); len(rows) != whole+1 || rows[0] != "1" || rows[whole] != "3.5" {
		t.Errorf("the %d rows go from %s to %s", len(rows), rows[0], rows[len(rows)-1])
	}
}

func TestOnlyReplaceReplaces(t *testing.T) {
	source := sourceOf(t, "id INT", "id\n2\n")
	existing := sourceOf(t, "", "id\n1\n").Files[0]
	for _, c := range []struct {
		path    string
		options load.Options
		want    string
	}{
		{existing, load.Options{}, "give --replace"},
		{existing, load.Options{Mode: load.Append, Overwrite: true}, "does not add to a file"},
		{source.Files[0], load.Options{Mode: load.Replace}, "inputs"},
		{existing + ".xlsx", load.Options{}, "run a query"},
	} {
		_, err := load.Run(t.Context(), source, file.Target{Path: c.path}, c.options)
		if err == nil || !strings.Contains(err.Error(), c.want) || !slices.Equal(rowsOf(t, existing), []string{"1"}) {
			t.Errorf("the error is %v, want one with %q and no change", err, c.want)
		}
	}
	_, err := load.Run(t.Context(), source, file.Target{Path: existing}, load.Options{Mode: load.Replace})
	if got := rowsOf(t, existing); err != nil || !slices.Equal(got, []string{"2"}) {
		t.Errorf("the rows are %q, %v", got, err)
	}
}
