package load_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/load/sqlite"
	"github.com/flatsift/flatsift/vtab/session"
)

func text(data string) load.Source {
	return load.Source{Options: session.Definition{"data": {data}}}
}

// inMemory returns the table t of a database that the statements have set up.
func inMemory(t *testing.T, statements ...string) sqlite.Target {
	t.Helper()
	s, err := session.OpenDatabase("", nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	for _, sql := range statements {
		if err := s.Exec(sql); err != nil {
			t.Fatal(err)
		}
	}
	return sqlite.Target{Session: s, Table: "t"}
}

func wantRows(t *testing.T, target sqlite.Target, query string, want ...string) {
	t.Helper()
	got, err := target.Session.QueryStrings(query)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("%s gives %q, %v; want %q", query, got, err, want)
	}
}

func TestModes(t *testing.T) {
	for _, c := range []struct {
		mode load.Mode
		err  error
		rows []string
	}{
		{load.RequireEmpty, load.ErrHasRows, []string{"old"}},
		{load.Append, nil, []string{"old", "new"}},
		{load.Replace, nil, []string{"new"}},
	} {
		target := inMemory(t, "CREATE TABLE t(name TEXT)", "INSERT INTO t VALUES ('old')")
		result, err := load.Run(t.Context(), text("name\nnew\n"), target, load.Options{Mode: c.mode})
		if !errors.Is(err, c.err) || result.Committed != (c.err == nil) {
			t.Errorf("mode %d gives %+v, %v; want the error %v", c.mode, result, err, c.err)
		}
		wantRows(t, target, "SELECT name FROM t", c.rows...)
	}
}

func TestNotesNameTheColumns(t *testing.T) {
	for data, want := range map[string]load.Note{
		"a,b\n1,2\n":         {Kind: load.MissingColumns, Names: []string{"c"}},
		"a,b,c,d\n1,2,3,4\n": {Kind: load.UnusedFields, Names: []string{"d"}},
		"1,2,3\n4,5,6\n":     {Kind: load.NoHeader},
	} {
		result, err := load.Run(t.Context(), text(data), inMemory(t, "CREATE TABLE t(a INT, b INT, c INT)"), load.Options{})
		if err != nil || len(result.Notes) != 1 || result.Notes[0].Kind != want.Kind || !slices.Equal(result.Notes[0].Names, want.Names) {
			t.Errorf("%q gives the notes %v, %v; want %v", data, result.Notes, err, want)
		}
	}
}

func TestCancellingUndoesTheLoad(t *testing.T) {
	target := inMemory(t, "CREATE TABLE t(name TEXT)", "INSERT INTO t VALUES ('old')",
		`CREATE TRIGGER endless AFTER INSERT ON t WHEN new.name = 'stuck' BEGIN
			SELECT count(*) FROM (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n);
		END`)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := load.Run(ctx, text("name\nnew\nstuck\n"), target, load.Options{Mode: load.Replace})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the error is %v, want the context's", err)
	}
	wantRows(t, target, "SELECT name FROM t", "old")
	wantRows(t, target, "SELECT name FROM temp.sqlite_schema")

	if _, err := load.Run(t.Context(), text("name\nnew\n"), target, load.Options{Mode: load.Append}); err != nil {
		t.Errorf("the next load fails: %v", err)
	}
}

func TestFailedLoadLeavesOnlyItsRejects(t *testing.T) {
	folder := t.TempDir()
	source := load.Source{Options: session.Definition{"data": {"n\nx\n"}, "schema": {"n INTEGER"}}}
	target := sqlite.Target{Path: filepath.Join(folder, "new.db"), Table: "t"}
	if _, err := load.Run(t.Context(), source, target, load.Options{RejectsFile: filepath.Join(folder, "rejects.csv")}); err == nil {
		t.Error("a file with no good row was loaded")
	}
	left, err := fs.Glob(os.DirFS(folder), "*")
	if err != nil || !slices.Equal(left, []string{"rejects.csv"}) {
		t.Errorf("the folder holds %q, %v; want only the rejects", left, err)
	}
}

func TestRejectsFileNeverReplacesTheSource(t *testing.T) {
	const content = "n\n1\n"
	name := filepath.Join(t.TempDir(), "source.csv")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	_, loadErr := load.Run(t.Context(), load.Source{Files: []string{name}}, inMemory(t), load.Options{RejectsFile: name, Overwrite: true})
	after, err := os.ReadFile(name)
	if loadErr == nil || err != nil || string(after) != content {
		t.Errorf("the load gives %v, and the source holds %q, %v", loadErr, after, err)
	}
}
