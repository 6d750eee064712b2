package file_test

import (
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/flatsift/flatsift/vtab/load/file"
	"github.com/flatsift/flatsift/vtab/load/internal/loadtest"
)

func TestLikeEveryTarget(t *testing.T) {
	for _, name := range []string{"good.csv", "good.tsv", "good.parquet"} {
		t.Run(name, func(t *testing.T) {
			loadtest.Run(t, loadtest.Subject{HasKeys: true, New: func(t *testing.T) loadtest.Table {
				t.Helper()
				path := filepath.Join(t.TempDir(), name)
				return loadtest.Table{Target: file.Target{Path: path}, Rows: func() []string { return rowsOf(t, path) }}
			}})
		})
	}
}

// rowsOf returns the rows of a file, with | between their values.
func rowsOf(t *testing.T, path string) []string {
	t.Helper()
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		t.Fatal(err)
	}
	if filepath.Ext(path) == ".parquet" {
		return parquetRows(t, string(content))
	}
	reader := csv.NewReader(strings.NewReader(string(content)))
	if filepath.Ext(path) == ".tsv" {
		reader.Comma = '\t'
	}
	records, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, record := range records[1:] {
		rows = append(rows, strings.Join(record, "|"))
	}
	return rows
}

func parquetRows(t *testing.T, content string) []string {
	t.Helper()
	reader := parquet.NewReader(strings.NewReader(content))
	var rows []string
	for range reader.NumRows() {
		read := make([]parquet.Row, 1)
		if _, err := reader.ReadRows(read); err != nil && !errors.Is(err, io.EOF) {
			t.Fatal(err)
		}
		values := make([]string, len(read[0]))
		for i, v := range read[0] {
			if !v.IsNull() {
				values[i] = v.String()
			}
		}
		rows = append(rows, strings.Join(values, "|"))
	}
	return rows
}
