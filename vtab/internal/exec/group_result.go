package exec

import (
	"bytes"
	"errors"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/plan"
)

// Result returns the groups, once all batches have been added.
func (g *Grouper) Result() (*cell.Block, error) {
	g.groups = tuples{}
	if len(g.Keys) == 0 {
		g.count = 1 // aggregates give a row even of no rows
	}
	result := &g.result
	kept := result.Columns
	result.Columns = make([]cell.Vector, len(g.Carried)+len(g.Aggregates))
	copy(result.Columns, kept[:len(g.Carried)])
	for i := range g.Carried {
		result.Columns[i].Grow(g.count)
	}
	for i, a := range g.accumulators {
		a.grow(g.count)
		out := &result.Columns[len(g.Carried)+i]
		out.Kinds, out.Bits = allocate[cell.Kind](g.count), allocate[uint64](g.count)
		if err := a.finish(result, out); err != nil {
			return nil, err
		}
	}
	g.accumulators = nil
	result.FirstID = 1
	result.Rows = g.having(result)
	if len(g.keyColumns) > 0 {
		g.sort(kept)
	}
	return result, nil
}

// having returns the groups that pass. It tests a few at a time, to stay in the cache.
func (g *Grouper) having(result *cell.Block) []uint32 {
	const step = 4096
	e, scratch := newEvaluator(), &frame{}
	part := cell.Block{Columns: make([]cell.Vector, len(result.Columns)), Arena: result.Arena}
	var passed []uint32
	for start := 0; start < g.count; start += step {
		for i, v := range result.Columns {
			part.Columns[i] = cell.Vector{Kinds: v.Kinds[start:], Bits: v.Bits[start:]}
		}
		part.Rows = part.Rows[:0]
		for row := range min(step, g.count-start) {
			part.Rows = append(part.Rows, uint32(row))
		}
		e.filter(&part, scratch, g.Having)
		passed = reserve(passed, len(part.Rows))
		for _, row := range part.Rows {
			passed = append(passed, uint32(start)+row)
		}
	}
	return passed
}

// sort puts the result's rows in the order of their keys.
func (g *Grouper) sort(kept []cell.Vector) {
	result := &g.result
	var list keyList
	for _, row := range result.Rows {
		for i, key := range g.Keys {
			v := &kept[g.keyColumns[i]]
			list.text = appendKey(list.text, plan.Key{Domain: key.Domain, Descending: key.Descending}, valueIn(result, v.Kinds[row], v.Bits[row]))
		}
		list.endKey()
	}
	order := new(keySorter).sort(&list)
	for i, place := range order {
		order[i] = result.Rows[place]
	}
	result.Rows = order
}

// choices holds the rows of a batch whose values their groups are now to carry.
type choices struct {
	groups []uint32
	rowOf  []uint32 // by group: its row plus one, or 0
}

func (c *choices) choose(group, row uint32) {
	c.rowOf = extend(c.rowOf, int(group)+1)
	if c.rowOf[group] == 0 {
		c.groups = append(c.groups, group)
	}
	c.rowOf[group] = row + 1
}

// errKeyInDoubt is for keys such as 1 and 1.0 in one group. Whether an expression
// for the key shows that of the first row or of the chosen one is up to SQLite.
var errKeyInDoubt = errors.New("a group has two forms of its key")

// carryChosenRows gives each group the values of the last row that was chosen for it in a batch.
func (g *Grouper) carryChosenRows(b *cell.Block, p *partial) error {
	c := &g.choices
	for _, group := range c.groups {
		row := c.rowOf[group] - 1
		c.rowOf[group] = 0
		for column, v := range p.kept {
			chosen := valueIn(b, v.Kinds[row], v.Bits[row])
			if column < len(g.Carried) {
				g.result.Store(&g.result.Columns[column], group, chosen)
			} else if !isSame(chosen, g.result.Get(column, group)) {
				return errKeyInDoubt
			}
		}
	}
	c.groups = c.groups[:0]
	return nil
}

func isSame(a, b cell.Value) bool {
	return a.Kind == b.Kind && (a.Kind == cell.Null || a.Bits == b.Bits && bytes.Equal(a.Bytes(), b.Bytes()))
}
