package table

import (
	"errors"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/scan"
)

// SkippedName is the name of the table-valued function that gives the lines which
// a flatfile table skips.
const SkippedName = "flatfile_skipped"

const skippedDeclaration = "CREATE TABLE x(kind TEXT, _file TEXT, _line INTEGER, _raw TEXT, _fields TEXT, _table HIDDEN)"

// The columns of skippedDeclaration.
const (
	skippedKind = iota
	skippedFile
	skippedLine
	skippedRaw
	skippedFields
	skippedArgument
	skippedColumns // how many there are
)

var errNoTableName = errors.New(SkippedName + " takes the name of a flatfile table, as in " + SkippedName + "('orders')")

// skippedModule is the module of flatfile_skipped.
type skippedModule struct{ connection *Connection }

func (m skippedModule) Connect(db host.Database, _ host.TableName, _ []string, _ bool) (host.Table, string, error) {
	return &skippedTable{connection: m.connection, db: db}, skippedDeclaration, nil
}

func (skippedModule) Close() {}

type skippedTable struct {
	connection *Connection
	db         host.Database
}

// BestIndex asks for the table's name. A plan without it is as dear as can be, and fails if it is run.
func (*skippedTable) BestIndex(info *host.IndexInfo) error {
	const costOfScan, costWithoutName, usualRows = 1e6, 1e99, 10
	info.Cost = costWithoutName
	info.Rows = usualRows
	for i := range info.Constraints {
		if c := &info.Constraints[i]; c.Column == skippedArgument && c.Op == host.Equal && c.Usable {
			c.Argument = 1
			c.Omit = true
			info.Cost = costOfScan
			break
		}
	}
	return nil
}

func (t *skippedTable) Open() host.Cursor { return &skippedCursor{skippedTable: t} }

func (*skippedTable) Close() {}

// skippedCursor scans a table, and gives the skipped lines of each batch. Those
// before a file's first record are read apart, since a scan starts after them.
type skippedCursor struct {
	*skippedTable
	name    string
	table   *Table
	scanner *scan.Scanner

	batch    *scan.Batch
	preamble *preambleReader // nil unless the batch starts a file, whose first lines are still to come
	given    int             // of the batch's skipped lines

	block  cell.Block
	reader record.Reader
}

func (c *skippedCursor) Filter(_ []byte, arguments []host.Argument) error {
	c.Close()
	if len(arguments) == 0 || arguments[0].Value().Kind != cell.Text {
		return errNoTableName
	}
	c.name = string(arguments[0].AppendText(nil))
	t, err := c.connection.Open(c.db, c.name)
	if err != nil {
		return err
	}
	if t.unknown != nil {
		return t.unknown
	}
	if err := t.expand(); err != nil {
		return err
	}
	c.table = t
	c.scanner = t.scanner(scan.Request{Skipped: true}, t.names)
	c.block.FirstID = 1
	c.block.Rows = c.block.Rows[:0]
	return nil
}

func (c *skippedCursor) Next() (*cell.Block, error) {
	const mostRows, mostBytes = 1024, 256 << 10
	c.block.FirstID += int64(len(c.block.Rows))
	c.block.Reset(skippedColumns)
	for len(c.block.Rows) < mostRows && len(c.block.Arena) < mostBytes {
		var err error
		switch {
		case c.preamble != nil:
			err = c.addPreambleLine()
		case c.batch != nil && c.given < len(c.batch.Skipped):
			line := c.batch.Skipped[c.given]
			c.given++
			c.add(line.Kind.String(), c.batch.FirstLine+line.Offset, line.Text)
		case len(c.block.Rows) > 0: // a LIMIT may need no more
			return &c.block, nil
		default:
			err = c.nextBatch()
			if c.batch == nil {
				return nil, forSQLite(err)
			}
		}
		if err != nil {
			return nil, forSQLite(err)
		}
	}
	return &c.block, nil
}

func (c *skippedCursor) nextBatch() (err error) {
	c.given = 0
	c.batch, err = c.scanner.Next()
	if c.batch != nil && c.batch.StartsFile && len(c.batch.File().Skipped) > 0 {
		c.preamble, err = c.table.openPreamble(c.batch.File())
	}
	return err
}

func (c *skippedCursor) addPreambleLine() error {
	p := c.preamble
	if p.next() {
		c.add(p.kind, p.number, p.text)
		return nil
	}
	p.close()
	c.preamble = nil
	return p.lines.Err()
}

// add makes a row of a line of the current file.
func (c *skippedCursor) add(kind string, number int64, text []byte) {
	b, file := &c.block, c.batch.File()
	row := uint32(len(b.Rows))
	b.Rows = append(b.Rows, row)
	for column := range b.Columns {
		b.Columns[column].Grow(len(b.Rows))
	}
	b.Set(skippedKind, row, cell.OfString(kind))
	if file.Name != "" {
		b.Set(skippedFile, row, cell.OfString(file.Name))
	}
	b.Set(skippedLine, row, cell.OfInt(number))
	b.Set(skippedRaw, row, cell.OfText(text))
	b.Set(skippedArgument, row, cell.OfString(c.name))

	c.reader.Layout = file.Layout
	start := len(b.Arena)
	b.Arena = c.reader.AppendLineFields(b.Arena, text)
	b.Columns[skippedFields].Put(row, cell.Text, b.Since(start))
}

func (c *skippedCursor) Column(column int) (cell.Value, error) {
	return c.block.Get(column, c.block.Rows[c.block.Current]), nil
}

func (c *skippedCursor) RowID() int64 { return c.block.ID(c.block.Rows[c.block.Current]) }

func (c *skippedCursor) Close() {
	if c.preamble != nil {
		c.preamble.close()
	}
	if c.scanner != nil {
		c.scanner.Close()
	}
	c.preamble = nil
	c.scanner = nil
	c.batch = nil
}
