package exec

import (
	"errors"
	"sync"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/scan"
)

// ErrOverBudget says that the groups do not fit in memory.
var ErrOverBudget = errors.New("the groups are past the budget")

// Grouping is a GROUP BY, or aggregates over all the rows if it has no keys.
//
// Its result has a row for each group. The columns are the Carried ones, and then
// the Aggregates.
type Grouping struct {
	Query
	Keys       []GroupKey
	Aggregates []Aggregate
	// Carried are values of one row of each group: its first, or the one at which
	// the aggregate Chooser, a min or a max, has its value.
	Carried []Expr
	Chooser *Aggregate
	// Having drops groups before they are sorted. It reads the columns of the result.
	Having []Expr
	// Unsorted leaves the groups in the order of their first rows, as DISTINCT does.
	Unsorted bool
}

// GroupKey is a term of GROUP BY.
type GroupKey struct {
	Operand
	Descending bool
}

// Grouper computes a Grouping. Workers filter their batches, evaluate the keys and
// arguments, and number the groups within each batch. Add then feeds the aggregates
// in file order, so that a sum is SQLite's to the bit on any number of cores.
type Grouper struct {
	*Grouping
	budget int

	mu         sync.Mutex
	evaluators []*evaluator
	partials   map[*scan.Batch]*partial

	groups       tuples
	count        int
	accumulators []accumulator
	result       cell.Block // so far the carried values, and after them the keys
	kept         []Expr     // what those columns hold
	keyColumns   []int      // by key: its place in kept

	ids     []uint32 // the group of each row of a batch
	choices choices
}

// partial is a worker's part of the work on one batch.
type partial struct {
	frame
	err        error
	local      tuples         // the groups within the batch
	identities []*cell.Vector // of the keys
	kept       []*cell.Vector
	arguments  []arguments // by aggregate
	skip       int         // batches for which the groups are not to be numbered
}

// numberGroups spares the one goroutine that knows all groups a look-up for each
// row. If most rows have a group of their own that is futile, and is seldom tried.
func (p *partial) numberGroups(b *cell.Block) {
	if p.skip > 0 {
		p.skip--
		p.local.assumeDistinct(b.Rows)
		return
	}
	p.local.reset()
	p.local.number(b, p.identities, b.Rows)
	if len(b.Rows) > 100 && 2*len(p.local.firsts) > len(b.Rows) {
		p.skip = 30
	}
}

// NewGrouper returns a grouper that has seen no rows. It must be closed.
func NewGrouper(grouping *Grouping, budget int) *Grouper {
	g := &Grouper{Grouping: grouping, budget: budget, partials: map[*scan.Batch]*partial{}}
	g.kept = append(g.kept, g.Carried...)
	for _, key := range g.Keys {
		if !g.Unsorted {
			g.keyColumns = append(g.keyColumns, g.keep(key.Expr))
		}
	}
	g.result.Reset(len(g.kept))
	for i := range g.Aggregates {
		aggregate := &g.Aggregates[i]
		var chosen *choices
		if aggregate == g.Chooser {
			chosen = &g.choices
		}
		g.accumulators = append(g.accumulators, aggregate.newAccumulator(chosen))
	}
	return g
}

// keep returns the place of an expression among those that are kept for each group.
func (g *Grouper) keep(x Expr) int {
	for i, kept := range g.kept {
		if kept == x {
			return i
		}
	}
	g.kept = append(g.kept, x)
	return len(g.kept) - 1
}

// Request returns the request for the scan whose batches Add takes.
func (g *Grouper) Request() scan.Request {
	return scan.Request{Keep: g.Keep, Columns: g.Columns, NewStage: func() scan.Stage {
		e, scratch := newEvaluator(), &frame{}
		g.mu.Lock()
		defer g.mu.Unlock()
		g.evaluators = append(g.evaluators, e)
		return scan.Stage{
			Filter: func(b *scan.Batch) { e.filter(&b.Block, scratch, g.Conditions) },
			Finish: func(b *scan.Batch) {
				e.filter(&b.Block, scratch, g.LateConditions)
				g.prepare(e, &b.Block, g.partialOf(b))
			},
		}
	}}
}

func (g *Grouper) partialOf(b *scan.Batch) *partial {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.partials[b] == nil {
		g.partials[b] = &partial{arguments: make([]arguments, len(g.Aggregates))}
	}
	return g.partials[b]
}

// prepare is the work of a worker.
func (g *Grouper) prepare(e *evaluator, b *cell.Block, p *partial) {
	e.begin(b, &p.frame)
	p.identities, p.kept = p.identities[:0], resize(p.kept, len(g.kept))
	for i, key := range g.Keys {
		values := key.evaluate(e, b.Rows)
		p.identities = append(p.identities, key.identify(e, values, b.Rows))
		if !g.Unsorted {
			p.kept[g.keyColumns[i]] = values
		}
	}
	p.numberGroups(b)
	carriedRows := p.local.firsts
	if g.Chooser != nil {
		carriedRows = b.Rows // any of them may be chosen
	}
	for i, x := range g.Carried {
		p.kept[i] = x.evaluate(e, carriedRows)
	}
	for i := range g.Aggregates {
		g.Aggregates[i].evaluateArguments(e, &p.arguments[i])
	}
	// A batch that was read from a wrong start is made again, and its failure is void.
	p.err, e.err = e.err, nil
}

// Add takes the rows of a batch into their groups.
func (g *Grouper) Add(b *scan.Batch) error {
	p := g.partialOf(b)
	if p.err != nil || len(b.Rows) == 0 {
		return p.err
	}
	ids := g.assignGroups(&b.Block, p)[:len(b.Rows)] // max_errors may have cut the batch short
	size := g.groups.size() + g.result.Size()
	for i, a := range g.accumulators {
		a.grow(g.count)
		rows, groups := p.arguments[i].choose(b.Rows, ids)
		if err := a.add(&b.Block, &p.arguments[i], rows, groups); err != nil {
			return err
		}
		size += a.size()
	}
	if size > g.budget {
		return ErrOverBudget
	}
	return g.carryChosenRows(&b.Block, p)
}

// assignGroups returns the group of each row of a batch, and starts those that are new.
func (g *Grouper) assignGroups(b *cell.Block, p *partial) []uint32 {
	g.groups.number(b, p.identities, p.local.firsts)
	newRows := g.groups.firsts
	if len(g.Keys) == 0 {
		newRows = newRows[:1-g.count]
	}
	g.count += len(newRows)
	for column, v := range p.kept {
		out := &g.result.Columns[column]
		out.Kinds, out.Bits = reserve(out.Kinds, len(newRows)), reserve(out.Bits, len(newRows))
		for _, row := range newRows {
			g.result.Append(column, valueIn(b, v.Kinds[row], v.Bits[row]))
		}
	}
	if len(g.Keys) == 0 {
		return p.local.ids // they are all 0
	}
	g.ids = resize(g.ids, len(p.local.ids))
	for i, local := range p.local.ids {
		g.ids[i] = g.groups.ids[local]
	}
	return g.ids
}

// Close releases what the workers held. The scan must have been closed.
func (g *Grouper) Close() {
	for _, e := range g.evaluators {
		e.close()
	}
	g.evaluators, g.partials = nil, nil
}
