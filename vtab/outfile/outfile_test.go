package outfile

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/session"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyCommitReplacesTheOldFile(t *testing.T) {
	for commit, want := range map[bool]string{true: "new", false: "old"} {
		folder := t.TempDir()
		name := filepath.Join(folder, "out.csv")
		must(t, os.WriteFile(name, []byte("old"), 0o600))
		file, err := Create(name, func(string) error { return nil })
		must(t, err)
		_, err = io.WriteString(file, "new")
		must(t, err)
		if commit {
			must(t, file.Commit())
		}
		file.Discard()

		content, err := os.ReadFile(name)
		must(t, err)
		entries, err := os.ReadDir(folder)
		must(t, err)
		if string(content) != want || len(entries) != 1 {
			t.Errorf("with commit %v the file holds %q among %d files; want %q alone", commit, content, len(entries), want)
		}
	}
}

func TestGuardProtectsALockedDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.db")
	reader, err := session.OpenDatabase(path, nil)
	must(t, err)
	defer reader.Close()
	writer, err := session.OpenDatabase(path, nil)
	must(t, err)
	defer writer.Close()
	must(t, writer.Exec("CREATE TABLE t(a)"))
	must(t, writer.Exec("BEGIN EXCLUSIVE"))

	for _, name := range []string{path, path + "-journal", path + "-wal"} {
		err := Guard{Session: reader}.Check(name)
		if err == nil || !strings.Contains(err.Error(), "belongs to a database") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestEmptyDatabaseStaysWhileItHasAJournal(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new.db")
	for _, name := range []string{path, path + "-journal"} {
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	RemoveEmptyDatabase(path)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("a database that is being filled was removed: %v", err)
	}
	if err := os.Remove(path + "-journal"); err != nil {
		t.Fatal(err)
	}
	RemoveEmptyDatabase(path)
	if _, err := os.Stat(path); err == nil {
		t.Error("an empty database was left")
	}
}
