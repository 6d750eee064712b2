package exec

import (
	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// Function is an aggregate function.
type Function uint8

// The functions. All but the last are those of https://sqlite.org/lang_aggfunc.html.
const (
	Count Function = iota // of rows if it has no argument
	Sum
	Total
	Average
	Min
	Max
	Custom
)

// Aggregate is a call of an aggregate function.
type Aggregate struct {
	Function  Function
	New       func() host.Aggregate // of a Custom function
	Arguments []Operand
	Distinct  bool
	Filter    Expr // nil if there is none
}

// arguments holds what an aggregate needs of one batch.
type arguments struct {
	values   []*cell.Vector
	identity *cell.Vector // of the first, under DISTINCT
	filter   *cell.Vector // nil if all rows count

	rows, groups []uint32 // that pass the filter
}

func (a *Aggregate) evaluateArguments(e *evaluator, out *arguments) {
	rows := e.block.Rows
	if a.Filter != nil {
		out.filter = a.Filter.evaluate(e, rows)
		rows, _ = out.choose(rows, rows)
	}
	out.values = out.values[:0]
	for _, argument := range a.Arguments {
		out.values = append(out.values, argument.evaluate(e, rows))
	}
	if a.Distinct {
		out.identity = a.Arguments[0].identify(e, out.values[0], rows)
	}
}

// choose returns the rows that pass the filter, and their groups.
func (a *arguments) choose(rows, groups []uint32) (chosenRows, chosenGroups []uint32) {
	if a.filter == nil {
		return rows, groups
	}
	a.rows, a.groups = resize(a.rows, len(rows)), resize(a.groups, len(rows))
	kept := 0
	for i, row := range rows {
		a.rows[kept], a.groups[kept] = row, groups[i]
		kept += truth(a.filter, row)
	}
	return a.rows[:kept], a.groups[:kept]
}

// accumulator holds the state of one aggregate for all groups.
type accumulator interface {
	// grow makes room for so many groups.
	grow(groups int)
	// add takes some rows of a block, each into the group at the same place.
	add(b *cell.Block, in *arguments, rows, groups []uint32) error
	// size returns the bytes of memory that count toward the budget.
	size() int
	// finish stores the value of each group in a vector of a block.
	finish(b *cell.Block, out *cell.Vector) error
}

// newAccumulator is given choices if the aggregate chooses the row that a group carries.
func (a *Aggregate) newAccumulator(chosen *choices) accumulator {
	var inner accumulator
	switch a.Function {
	case Count:
		inner = &counter{}
	case Sum, Total, Average:
		inner = &summer{function: a.Function}
	case Min:
		inner = &extreme{sign: -1, operand: a.Arguments[0], chosen: chosen}
	case Max:
		inner = &extreme{sign: 1, operand: a.Arguments[0], chosen: chosen}
	case Custom:
		inner = &custom{new: a.New}
	}
	if a.Distinct {
		return &distinct{accumulator: inner}
	}
	return inner
}

// counter is count.
type counter struct{ counts []uint64 }

func (c *counter) grow(groups int) { c.counts = extend(c.counts, groups) }

func (c *counter) size() int { return 8 * len(c.counts) }

func (c *counter) add(_ *cell.Block, in *arguments, rows, groups []uint32) error {
	switch {
	case len(in.values) > 0:
		kinds := in.values[0].Kinds
		for i, row := range rows {
			c.counts[groups[i]] += uint64(one(kinds[row] != cell.Null))
		}
	case len(c.counts) == 1:
		c.counts[0] += uint64(len(rows))
	default:
		for _, group := range groups {
			c.counts[group]++
		}
	}
	return nil
}

func (c *counter) finish(_ *cell.Block, out *cell.Vector) error {
	out.Bits = c.counts
	for group := range out.Kinds {
		out.Kinds[group] = cell.Integer
	}
	return nil
}

// custom is an aggregate of ours, such as median. What it holds does not count
// toward the budget, since it would hold the same under SQLite.
type custom struct {
	new    func() host.Aggregate
	states []host.Aggregate
	row    []cell.Value
}

func (c *custom) grow(groups int) {
	for len(c.states) < groups {
		c.states = append(c.states, c.new())
	}
}

func (c *custom) size() int { return 128 * len(c.states) }

func (c *custom) add(b *cell.Block, in *arguments, rows, groups []uint32) error {
	c.row = resize(c.row, len(in.values))
	for i, row := range rows {
		for place, v := range in.values {
			c.row[place] = valueIn(b, v.Kinds[row], v.Bits[row])
		}
		if err := c.states[groups[i]].Step(c.row); err != nil {
			return err
		}
	}
	return nil
}

func (c *custom) finish(b *cell.Block, out *cell.Vector) error {
	for group, state := range c.states {
		v, err := state.Result()
		if err != nil {
			return err
		}
		b.Store(out, uint32(group), v)
	}
	return nil
}

// distinct gives another accumulator only the first row of each value in a group.
type distinct struct {
	accumulator
	seen dictionary

	ids, rows, groups []uint32
}

func (d *distinct) size() int { return d.seen.size() + d.accumulator.size() }

func (d *distinct) add(b *cell.Block, in *arguments, rows, groups []uint32) error {
	d.ids = append(d.ids[:0], groups...)
	d.rows = d.seen.refine(b, in.identity, rows, d.ids, d.rows[:0])
	d.groups = d.groups[:0]
	for i, row := range rows {
		if len(d.groups) < len(d.rows) && row == d.rows[len(d.groups)] {
			d.groups = append(d.groups, groups[i])
		}
	}
	return d.accumulator.add(b, in, d.rows, d.groups)
}
