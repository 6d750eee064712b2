package rewrite

import (
	"errors"
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// resultTable shows SQLite rows that were computed here, as a table-valued function.
// It is its own module. Its columns are named by resultName.
type resultTable struct {
	columns []schema.Declared
	rows    int // an estimate
	open    func() exec.Reader
}

// resultName returns the name of a column of a resultTable, which no alias is likely to have.
func resultName(column int) string { return fmt.Sprintf(`"flatsift column %d"`, column) }

func (t *resultTable) install(conn *modernc.Conn, name string) error {
	return conn.Install(host.Extension{Modules: []host.NamedModule{{Name: name, Module: t, Eponymous: true}}})
}

func (t *resultTable) Connect(host.Database, host.TableName, []string, bool) (host.Table, string, error) {
	var definitions []string
	for i, column := range t.columns {
		definitions = append(definitions, resultName(i)+" "+column.Type())
	}
	definitions = append(definitions, "unused HIDDEN") // a table needs a column
	return t, "CREATE TABLE x(" + strings.Join(definitions, ", ") + ")", nil
}

func (t *resultTable) BestIndex(info *host.IndexInfo) error {
	info.Cost, info.Rows = float64(t.rows+1), int64(t.rows+1)
	return nil
}

func (t *resultTable) Open() host.Cursor { return &resultCursor{table: t} }

func (*resultTable) Close() {}

type resultCursor struct {
	table  *resultTable
	reader exec.Reader
}

func (c *resultCursor) Filter([]byte, []host.Argument) error {
	c.Close()
	c.reader = c.table.open()
	return nil
}

func (c *resultCursor) Next() (*cell.Block, error) { return c.reader.Next() }

// Column and RowID are never called: a result's blocks have all their columns and rowids.
func (*resultCursor) Column(int) (cell.Value, error) { return cell.Value{}, errors.ErrUnsupported }
func (*resultCursor) RowID() int64                   { return 0 }

func (c *resultCursor) Close() {
	if c.reader != nil {
		c.reader.Close()
	}
}

// oneBlock gives a block of its own, whose values it may share with others.
type oneBlock struct {
	block cell.Block
	given bool
}

func (o *oneBlock) Next() (*cell.Block, error) {
	if o.given || len(o.block.Rows) == 0 {
		return nil, nil
	}
	o.given = true
	return &o.block, nil
}

func (*oneBlock) Close() {}

// projection gives some of the columns of another reader's blocks, without copying their values.
type projection struct {
	exec.Reader
	places []int
	block  cell.Block
}

func (p *projection) Next() (*cell.Block, error) {
	b, err := p.Reader.Next()
	if b == nil {
		return nil, err
	}
	columns := p.block.Columns[:0]
	for _, place := range p.places {
		columns = append(columns, b.Columns[place])
	}
	p.block = *b
	p.block.Columns = columns
	return &p.block, nil
}

// publish installs a result for as long as the run lasts, and returns it as an item of FROM.
func (s *scope) publish(result *resultTable) (string, error) {
	s.modules++
	name := fmt.Sprint("flatsift result ", s.modules)
	if err := result.install(s.Conn, name); err != nil {
		return "", err
	}
	s.closers = append(s.closers, func() { s.Conn.DropModule(name) })
	if s.statement.nested && !s.core.whole {
		// SQLite never flattens a subquery that has an OFFSET. So it can still give this
		// one an automatic index, as it could the one that was written.
		return "(SELECT * FROM " + schema.Name(name) + " LIMIT -1 OFFSET 0)", nil
	}
	return schema.Name(name), nil
}
