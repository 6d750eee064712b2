package sqlite_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/load/internal/loadtest"
	"github.com/flatsift/flatsift/vtab/load/sqlite"
	"github.com/flatsift/flatsift/vtab/session"
)

func TestAsAnyTarget(t *testing.T) {
	newTable := func(t *testing.T) loadtest.Table {
		t.Helper()
		path := filepath.Join(t.TempDir(), "test.db")
		return loadtest.Table{
			Target:  sqlite.Target{Path: path, Table: "t"},
			Rows:    func() []string { return storedRows(t, path, "t", "*") },
			Rejects: func() []string { return storedRows(t, path, "t_rejects", "_line, _error_kind") },
		}
	}
	loadtest.Run(t, loadtest.Subject{New: newTable, IsDatabase: true, HasKeys: true})
}

// storedRows returns the rows of a table, if it exists, with | between their values.
func storedRows(t *testing.T, path, table, columns string) (rows []string) {
	t.Helper()
	s, err := session.OpenDatabase(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if !s.HasTable("main", table) {
		return nil
	}
	err = s.Each("SELECT "+columns+" FROM "+table, nil, func(row []session.Value) error {
		values := make([]string, len(row))
		for i, value := range row {
			values[i] = value.String()
			if value.Kind == session.Integer {
				values[i] = strconv.FormatInt(value.Int(), 10)
			}
		}
		rows = append(rows, strings.Join(values, "|"))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}
