package sqlite

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/pagefile"
	"github.com/flatsift/flatsift/vtab/session"
)

// pageTable is a table of a freshDatabase.
type pageTable struct {
	*pagefile.Table
	columns []pagefile.Column

	// For appendRow.
	row     session.Block
	packRow func([]byte, *session.Block) ([]byte, error)
	record  []byte
}

// newPageTable returns the table of pages that begins as one of db.
func newPageTable(db database, pages *pagefile.Writer, name string) (*pageTable, error) {
	root, err := db.QueryInt("SELECT rootpage FROM main.sqlite_schema WHERE type = 'table' AND name = ?", session.String(name))
	if err != nil {
		return nil, err
	}
	definition, err := readTable(db, name)
	if err != nil {
		return nil, err
	}
	t := &pageTable{}
	var places []int
	for i, c := range definition.columns {
		t.columns = append(t.columns, pagefile.NewColumn(c.affinity(), c.notNull))
		places = append(places, i)
	}
	t.packRow = t.packer(places)
	t.Table, err = pages.Table(root)
	return t, err
}

// packer returns a function, for one goroutine, that appends the rows of a block
// as records. Places says which of the block's columns each of the table's takes.
func (t *pageTable) packer(places []int) func([]byte, *session.Block) ([]byte, error) {
	var encoder pagefile.Encoder
	columns := slices.Clone(t.columns)
	return func(records []byte, b *session.Block) ([]byte, error) {
		for i, place := range places {
			columns[i].Values = &b.Columns[place]
		}
		return encoder.Append(records, b, columns, b.Rows)
	}
}

// appendRow adds one row, with a value for each column.
func (t *pageTable) appendRow(values []session.Value) (err error) {
	t.row.Reset(len(values))
	t.row.Rows = append(t.row.Rows, 0)
	for i, value := range values {
		t.row.Append(i, value)
	}
	t.record, err = t.packRow(t.record[:0], &t.row)
	if err != nil {
		return err
	}
	return t.Append(t.record)
}
