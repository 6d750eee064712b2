package table

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/record"
)

// Blame finds all the columns that are at fault in bad rows, where _error_column
// names only the first. It belongs to one goroutine, and must be closed.
type Blame struct {
	table   *Table
	reader  record.Reader
	columns []int
}

// Blame returns a Blame for the table's rows.
func (t *Table) Blame() *Blame {
	b := &Blame{table: t}
	if t.schema.HasExpressions() {
		b.reader.Checker = t.checks.get(t.schema)
	}
	return b
}

// Columns returns the declared columns that have a problem in a row, given its
// _file and _raw. The result expires with the next call.
func (b *Blame) Columns(file string, raw []byte) ([]int, error) {
	layout, err := b.table.layoutOf(file)
	if err != nil {
		return nil, err
	}
	b.reader.Layout = layout
	b.reader.Text = textOfRow(file, raw)
	b.columns = b.columns[:0]
	for _, problem := range b.reader.ParseRecord(0, len(raw)).Problems {
		if problem.Column != record.NoColumn && !slices.Contains(b.columns, problem.Column) {
			b.columns = append(b.columns, problem.Column)
		}
	}
	return b.columns, nil
}

// Close releases what evaluates the table's CHECKs.
func (b *Blame) Close() {
	if b.reader.Checker != nil {
		b.reader.Checker.Close()
	}
}
