package table

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// cursor reads a table for one place in a statement. The first time, it streams
// the file. If SQLite starts it again, as the inner side of a join or in a
// subquery, it stores the rows by the key that it is asked for.
type cursor struct {
	table   *Table
	states  map[string]*planState // by plan; OR can give a cursor several
	current *planState

	rows    exec.Rows          // nil if there are none
	pass    *Pass              // the same as rows, while the file is streamed
	repeats *exec.RepeatFilter // of the pass, for DISTINCT
	sorted  exec.Reader        // the same as rows, while they come from a sort

	input input
	probe exec.Probe
}

// planState is what a cursor keeps from one use of a plan to the next.
type planState struct {
	*plan.Plan
	lookup []plan.Term
	used   bool

	indexes []*exec.Index // one for each type of argument
	sorter  *exec.Sorter
	inputs  *scan.Scanner // of _input
}

func (c *cursor) Filter(text []byte, arguments []host.Argument) error {
	c.stop()
	c.table.unstarted = nil
	state, err := c.stateOf(text)
	if err != nil {
		return err
	}
	if err := c.table.checkBooleans(state.Booleans, arguments); err != nil {
		return err
	}
	again := state.used
	c.current, state.used = state, true
	switch {
	case state.Input != 0:
		err = c.startInput(arguments)
	case again && len(state.OrderBy) > 0:
		err = c.startStoredSort(arguments)
	case again:
		err = c.startLookup(arguments)
	case len(state.OrderBy) > 0:
		c.sorted = c.table.Sort(c.selection(arguments, false).WithUntrackedIf(state.Wide), state.Plan)
		c.rows = c.sorted
	default:
		err = c.startStream(arguments)
	}
	return forSQLite(err)
}

func (c *cursor) stateOf(text []byte) (*planState, error) {
	if state := c.states[string(text)]; state != nil {
		return state, nil
	}
	p, err := plan.Parse(text)
	if err != nil {
		return nil, err
	}
	state := &planState{Plan: p, lookup: p.Lookup()}
	c.states[string(text)] = state
	return state, nil
}

func (c *cursor) selection(arguments []host.Argument, everyCall bool) exec.Selection {
	return exec.Select(c.current.Plan, arguments, c.table.Width(), everyCall)
}

func (c *cursor) startStream(arguments []host.Argument) error {
	pass, err := c.table.Start(c.selection(arguments, false).Request(), c.current.Plan)
	if err != nil {
		return err
	}
	c.pass, c.rows = pass, pass
	if c.current.Distinct {
		c.repeats = exec.NewRepeatFilter(c.current.Columns)
	}
	return nil
}

func (c *cursor) startLookup(arguments []host.Argument) error {
	state := c.current
	if !c.probe.Set(state.lookup, arguments) {
		return nil
	}
	i := slices.IndexFunc(state.indexes, func(x *exec.Index) bool { return slices.Equal(x.Keys, c.probe.Keys) })
	if i < 0 {
		index := exec.NewIndex(c.selection(arguments, true).WithUntrackedIf(state.Wide), slices.Clone(c.probe.Keys), c.table.Limits())
		err := c.table.Feed(index.Request(), state.Plan, index.Add)
		if err == nil {
			err = index.Seal()
		}
		if err != nil {
			index.Close()
			return err
		}
		i, state.indexes = len(state.indexes), append(state.indexes, index)
	}
	c.rows = state.indexes[i]
	return state.indexes[i].Start(&c.probe)
}

func (c *cursor) startStoredSort(arguments []host.Argument) (err error) {
	state := c.current
	if state.sorter == nil {
		state.sorter, err = c.table.FillSorter(c.selection(arguments, true).WithUntrackedIf(state.Wide), state.Plan, 0)
		if err != nil {
			return err
		}
	}
	c.sorted = state.sorter.Read(0)
	c.rows = c.sorted
	return nil
}

func (c *cursor) Next() (*cell.Block, error) {
	for c.rows != nil {
		b, err := c.rows.Next()
		if b == nil {
			c.stop()
			return nil, forSQLite(err)
		}
		if c.repeats != nil {
			c.repeats.Filter(b)
		}
		if len(b.Rows) > 0 {
			return b, nil
		}
	}
	return nil, nil
}

// Column gives the values that no scan has built: _input, the _error columns of
// rows that are known to be good, and those that SQLite did not announce.
func (c *cursor) Column(column int) (cell.Value, error) {
	switch {
	case column == schema.Input && c.current.Input == 0:
		return cell.Value{}, errNoInput
	case column == schema.Input:
		return c.input.argument, nil
	case schema.IsError(column) && c.current.Keep == scan.Good:
		return cell.Value{}, nil
	}
	const oneByOne = 8 // a query that reads more is likely to read them all
	scanner, batch := c.pass.scanner, c.pass.batch
	more := []int{column}
	if scanner.Width() >= len(c.current.Columns)+oneByOne {
		for i := plan.FirstUntracked; i < len(batch.Columns); i++ {
			more = append(more, i)
		}
	}
	scanner.Widen(more...)
	return batch.Get(column, batch.Rows[batch.Current]), nil
}

// RowID is called only for a block whose repeated rows were dropped.
func (c *cursor) RowID() int64 {
	b := &c.pass.batch.Block
	c.repeats.Stop(b)
	return b.ID(b.Rows[b.Current])
}

// stop ends the current reading.
func (c *cursor) stop() {
	if c.pass != nil && c.current.Input == 0 {
		c.pass.Close()
	}
	if c.sorted != nil {
		c.sorted.Close()
	}
	c.rows, c.pass, c.repeats, c.sorted = nil, nil, nil, nil
}

// Close hands what the cursor has stored to the one that takes its place, if there
// is one. For each run of a correlated subquery, older versions of SQLite open a
// new cursor and then close the last, and the file must not be read for each.
func (c *cursor) Close() {
	c.stop()
	successor := c.table.unstarted
	c.table.unstarted = nil
	if successor != nil && successor != c {
		successor.states = c.states
		return
	}
	for _, state := range c.states {
		for _, index := range state.indexes {
			index.Close()
		}
		if state.sorter != nil {
			state.sorter.Close()
		}
		if state.inputs != nil {
			state.inputs.Close()
		}
	}
}

// checkBooleans fails if a BOOLEAN column is compared with a word.
func (t *Table) checkBooleans(terms []plan.Term, arguments []host.Argument) error {
	for _, term := range terms {
		column, argument := &t.schema.Columns[term.Column-schema.Hidden], arguments[term.Argument-1]
		values := slices.Values([]host.Argument{argument})
		if term.List {
			values = argument.List()
		}
		for v := range values {
			if err := plan.CheckBoolean(column, v.Value()); err != nil {
				return err
			}
		}
	}
	return nil
}
