// Package loadtest holds the tests that every target of a load must pass. A
// target's package runs them all with one call of [Run].
package loadtest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// Subject is a kind of target.
type Subject struct {
	// New returns a table that does not exist yet, and that no other test uses.
	New func(t *testing.T) Table
	// IsDatabase says that the target keeps rejects and a log, and can be appended to.
	IsDatabase bool
	// HasKeys says that the target enforces PRIMARY KEY and UNIQUE, under each load.OnConflict.
	HasKeys bool
}

// Table is one table of a Subject. The tests give it only INTEGER and TEXT columns.
type Table struct {
	// Target may be opened by two loads at once.
	Target load.Target
	// Rows returns the stored rows in any order, each as its values with | between
	// them and "" for NULL. It returns none if the table does not exist.
	Rows func() []string
	// Rejects returns the stored rejects in the same way, as _line|_error_kind. Only
	// a database needs it.
	Rejects func() []string
}

// test is one test, and what it needs of a Subject.
type test struct {
	name                     string
	run                      func(*fixture)
	needsDatabase, needsKeys bool
}

// Run runs all the tests that apply to the subject.
func Run(t *testing.T, subject Subject) {
	t.Helper()
	for _, test := range tests {
		if test.needsDatabase && !subject.IsDatabase || test.needsKeys && !subject.HasKeys {
			continue
		}
		t.Run(test.name, func(t *testing.T) {
			test.run(&fixture{T: t, subject: subject, table: subject.New(t), folder: t.TempDir()})
		})
	}
}

// fixture is a test with its table and a folder for its files.
type fixture struct {
	*testing.T
	subject Subject
	table   Table
	folder  string
	files   int
}

// path returns a name in the folder that is not yet taken.
func (f *fixture) path() string {
	f.files++
	return filepath.Join(f.folder, fmt.Sprint(f.files, ".csv"))
}

// source writes a file for each of the contents.
func (f *fixture) source(schema string, contents ...string) load.Source {
	f.Helper()
	source := load.Source{Options: session.Definition{"schema": {schema}}}
	for _, content := range contents {
		name := f.path()
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			f.Fatal(err)
		}
		source.Files = append(source.Files, name)
	}
	return source
}

// try runs a load. It adds a rejects file, without which not every target takes a bad row.
func (f *fixture) try(ctx context.Context, source load.Source, options load.Options) (load.Result, error) {
	if options.RejectsFile == "" {
		options.RejectsFile = f.path()
	}
	return load.Run(ctx, source, f.table.Target, options)
}

// load runs a load that must succeed with these rows loaded, updated, ignored and rejected.
func (f *fixture) load(source load.Source, options load.Options, want ...int64) {
	f.Helper()
	result, err := f.try(f.Context(), source, options)
	if err != nil || !result.Committed {
		f.Fatalf("the load fails: %v", err)
	}
	got := []int64{result.Loaded, result.Updated, result.Ignored, result.Rejected}
	if !slices.Equal(got, want) || got[0]+got[1]+got[2]+got[3] != result.Tally.Rows {
		f.Errorf("of %d rows, the loaded, updated, ignored and rejected are %v, want %v", result.Tally.Rows, got, want)
	}
}

// fail runs a load that must fail with a message that has the given words, and change no row.
func (f *fixture) fail(source load.Source, options load.Options, words string) {
	f.Helper()
	before := f.table.Rows()
	result, err := f.try(f.Context(), source, options)
	if err == nil || !strings.Contains(err.Error(), words) {
		f.Errorf("the error is %v, want one with %q", err, words)
	}
	if result.Committed || result.Loaded+result.Updated+result.Ignored > 0 {
		f.Errorf("a failed load gives %+v", result)
	}
	f.wantRows(before...)
}

func (f *fixture) wantRows(want ...string) {
	f.Helper()
	f.wantSame("rows", f.table.Rows(), want)
}

// wantRejects does nothing for a target that stores none.
func (f *fixture) wantRejects(want ...string) {
	f.Helper()
	if f.subject.IsDatabase {
		f.wantSame("rejects", f.table.Rejects(), want)
	}
}

func (f *fixture) wantSame(what string, got, want []string) {
	f.Helper()
	got, want = slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))
	if !slices.Equal(got, want) {
		const shown = 20
		f.Errorf("the %d %s are %q, want %d: %q", len(got), what, got[:min(shown, len(got))], len(want), want[:min(shown, len(want))])
	}
}

func (f *fixture) wantFile(name, want string) {
	f.Helper()
	got, err := os.ReadFile(name)
	if err != nil || string(got) != want {
		f.Errorf("the file holds %q, %v; want %q", got, err, want)
	}
}
