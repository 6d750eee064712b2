package function

import (
	"errors"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

const seriesName = "generate_series"

// Series returns the table-valued function generate_series(start, stop[, step]).
func Series() host.NamedModule {
	return host.NamedModule{Name: seriesName, Module: series{}, Eponymous: true, Innocuous: true}
}

// The columns of a series. The hidden ones are its arguments, in order.
const (
	valueColumn = iota
	startColumn
	stopColumn
	stepColumn
	seriesColumns
)

// series is both the module and its one table.
type series struct{}

func (s series) Connect(host.Database, host.TableName, []string, bool) (host.Table, string, error) {
	return s, "CREATE TABLE x(value INTEGER, start HIDDEN, stop HIDDEN, step HIDDEN)", nil
}

func (series) Close() {}

func (series) Open() host.Cursor { return &seriesCursor{} }

// BestIndex asks for the arguments, in order.
func (series) BestIndex(info *host.IndexInfo) error {
	for column := startColumn; column <= stepColumn; column++ {
		gives := func(c host.Constraint) bool { return c.Column == column && c.Op == host.Equal }
		usable := slices.IndexFunc(info.Constraints, func(c host.Constraint) bool { return gives(c) && c.Usable })
		switch {
		case usable >= 0:
			info.Constraints[usable].Argument = column
			info.Constraints[usable].Omit = true
		case slices.ContainsFunc(info.Constraints, gives):
			return host.ErrUnusable // the argument comes from a table that must be read first
		case column != stepColumn:
			// This is no error yet: SQLite also asks about each branch of an OR by itself.
			for i := range info.Constraints {
				info.Constraints[i].Argument = 0
			}
			info.Cost, info.Rows = 1e30, 1<<40
			return nil
		}
	}
	info.Cost, info.Rows = 1000, 1000
	return nil
}

type seriesCursor struct {
	block     cell.Block
	arguments [seriesColumns]int64 // by column
	next      int64
	nextID    int64
	stepsLeft uint64 // after next
	done      bool
}

func (c *seriesCursor) Filter(_ []byte, arguments []host.Argument) error {
	if len(arguments) < stopColumn {
		return named(seriesName, errors.New("give it a start and a stop, as in generate_series(1, 10)"))
	}
	c.done = true
	c.arguments[stepColumn] = 1
	for i, argument := range arguments {
		if isNull(argument.Value()) {
			return nil
		}
		n, err := toInteger(argument.Value())
		if err != nil {
			return named(seriesName, err)
		}
		c.arguments[startColumn+i] = n
	}
	// The distances are unsigned, so that they hold even from the least integer to the greatest.
	start, stop, step := c.arguments[startColumn], c.arguments[stopColumn], c.arguments[stepColumn]
	switch {
	case step == 0:
		return named(seriesName, errors.New("the step cannot be 0"))
	case step > 0 && start <= stop:
		c.stepsLeft = uint64(stop-start) / uint64(step)
	case step < 0 && start >= stop:
		c.stepsLeft = uint64(start-stop) / uint64(-step)
	default:
		return nil
	}
	c.next, c.nextID, c.done = start, 1, false
	return nil
}

func (c *seriesCursor) Next() (*cell.Block, error) {
	const rowsPerBlock = 1024
	if c.done {
		return nil, nil
	}
	count := min(c.stepsLeft, rowsPerBlock-1) + 1
	c.done = c.stepsLeft < rowsPerBlock
	c.stepsLeft -= count

	b := &c.block
	b.Reset(seriesColumns)
	b.FirstID = c.nextID
	c.nextID += int64(count)
	b.Columns[valueColumn].Grow(int(count))
	for row := range uint32(count) {
		b.Columns[valueColumn].Put(row, cell.Integer, uint64(c.next))
		b.Rows = append(b.Rows, row)
		c.next += c.arguments[stepColumn]
	}
	return b, nil
}

func (c *seriesCursor) Column(column int) (cell.Value, error) {
	return cell.OfInt(c.arguments[column]), nil
}

func (c *seriesCursor) RowID() int64 { return c.block.FirstID + int64(c.block.Current) }

func (c *seriesCursor) Close() {}
