package load_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// sumTarget is a target that is no database. It takes batches, adds up their one
// column, and refuses negative numbers.
type sumTarget struct {
	session            *session.Session
	pending, committed int64
}

func (s *sumTarget) Open(context.Context) (load.Destination, error) {
	connection, err := session.OpenDatabase("", nil)
	s.session = connection
	return s, err
}

func (s *sumTarget) Session() *session.Session               { return s.session }
func (s *sumTarget) Begin() (load.Table, error)              { return load.Table{Name: "sum"}, nil }
func (s *sumTarget) LastLoad() (*load.LogEntry, error)       { return nil, nil }
func (s *sumTarget) FindLoad(string) (*load.LogEntry, error) { return nil, nil }
func (s *sumTarget) Write(writeFiles func() error) error     { return writeFiles() }
func (s *sumTarget) Log(load.LogEntry) error                 { return nil }
func (s *sumTarget) Verify() error                           { return nil }
func (s *sumTarget) Close()                                  { s.session.Close() }

func (s *sumTarget) Prepare(p load.Preparation) (load.Table, error) {
	return load.Table{Name: "sum", Exists: true, Columns: []load.TableColumn{{Name: p.Schema.Columns[0].Name}}}, nil
}

func (s *sumTarget) WriteFile(file *load.File) error {
	return file.Batches(func(batch *session.Block) error {
		for _, row := range batch.Rows {
			if batch.Get(load.ErrorField, row).Kind != session.Null {
				continue
			}
			n := batch.Get(load.FirstValue, row).Int()
			if n < 0 {
				file.Refuse(batch.Get(load.LineField, row).Int(), batch.Get(load.RawField, row).Bytes(), "n", "negative")
				continue
			}
			s.pending += n
		}
		return nil
	})
}

func (s *sumTarget) Commit() error {
	s.committed = s.pending
	return nil
}

func TestTargetOfBatchesGetsCountsAndRejectsFile(t *testing.T) {
	const good = 20_000 // several batches
	name := filepath.Join(t.TempDir(), "numbers.csv")
	if err := os.WriteFile(name, []byte("n\noops\n"+strings.Repeat("2\n", good)+"-1\nlast\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	source := load.Source{Files: []string{name}, Options: session.Definition{"schema": {"n INTEGER"}}}
	target := &sumTarget{}
	rejectsFile := filepath.Join(t.TempDir(), "rejects.csv")
	result, err := load.Run(t.Context(), source, target, load.Options{RejectsFile: rejectsFile})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(target.committed, result.Loaded, result.Rejected, result.Refused)
	if want := fmt.Sprint(2*good, good, 3, 1); got != want {
		t.Errorf("the sum, loaded, rejected and refused are %s, want %s", got, want)
	}
	rejects, err := os.ReadFile(rejectsFile)
	if want := "n\noops\n-1\nlast\n"; err != nil || string(rejects) != want {
		t.Errorf("the rejects file holds %q, %v; want %q", rejects, err, want)
	}
}
