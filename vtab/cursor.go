package vtab

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/bridge"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// cursor reads a table for one place in a statement. The first time, it streams
// the file. If SQLite starts it again, as the inner side of a join or in a
// subquery, it stores the rows by the key that it is asked for.
type cursor struct {
	*table
	plans   map[string]*planState // by plan; OR can give a cursor several
	current *planState

	// At most one of these two gives the rows.
	reading *scan.Scanner
	store   *plan.Store

	batch *scan.Batch // the last of reading
	input input
	key   []byte
	keys  []plan.Key
}

// planState is what a cursor keeps from one use of a plan to the next.
type planState struct {
	*plan.Plan
	lookup []plan.Term
	used   bool
	stores []keptStore   // one for each type of argument
	inputs *scan.Scanner // of _input
}

type keptStore struct {
	*plan.Store
	keys []plan.Key
}

func (c *cursor) Filter(text []byte, arguments []bridge.Argument) error {
	c.stop()
	r := c.plans[string(text)]
	if r == nil {
		p, err := plan.Parse(text)
		if err != nil {
			return err
		}
		if r = (&planState{Plan: p, lookup: p.Lookup()}); c.plans == nil {
			c.plans = map[string]*planState{}
		}
		c.plans[string(text)] = r
	}
	again := r.used
	c.current, r.used = r, true
	return forSQLite(c.start(r, arguments, again))
}

func (c *cursor) start(r *planState, arguments []bridge.Argument, again bool) (err error) {
	switch {
	case r.Input != 0:
		return c.startInput(r, arguments)
	case again:
		return c.startStored(r, arguments)
	case len(r.GroupBy) > 0:
		if c.store, err = c.fill(r, arguments, plan.Storing{Keys: r.GroupBy, Sorted: true}); err == nil {
			c.store.Start(nil)
		}
	default:
		c.reading, err = c.scan(r.Stream(arguments))
	}
	return err
}

func (c *cursor) startStored(r *planState, arguments []bridge.Argument) error {
	var possible bool
	if c.key, c.keys, possible = plan.Probe(c.key[:0], c.keys[:0], r.lookup, arguments); !possible {
		return nil
	}
	c.keys = append(c.keys, r.GroupBy...)
	i := slices.IndexFunc(r.stores, func(s keptStore) bool { return slices.Equal(s.keys, c.keys) })
	if i < 0 {
		keys := slices.Clone(c.keys)
		store, err := c.fill(r, arguments, plan.Storing{Keys: keys, Reused: true, Sorted: len(r.lookup) == 0})
		if err != nil {
			return err
		}
		i, r.stores = len(r.stores), append(r.stores, keptStore{store, keys})
	}
	c.store = r.stores[i].Store
	c.store.Start(c.key)
	return nil
}

// fill reads the table into a store.
func (c *cursor) fill(r *planState, arguments []bridge.Argument, how plan.Storing) (store *plan.Store, err error) {
	how.Width = schema.Hidden + len(c.schema.Columns)
	store, request := r.Store(arguments, how)
	c.reading, err = c.scan(request)
	for err == nil && c.reading != nil {
		if err = c.nextBatch(); c.batch != nil {
			err = store.Add(c.batch)
		}
	}
	if c.stop(); err == nil {
		err = store.Seal(c.host.Interrupted)
	}
	if err != nil {
		store.Close()
		return nil, err
	}
	return store, nil
}

func (c *cursor) Next() (*bridge.Block, error) {
	if c.store != nil {
		return c.store.Next()
	}
	for c.reading != nil {
		if err := c.nextBatch(); err != nil {
			return nil, forSQLite(err)
		}
		if c.batch != nil && len(c.batch.Rows) > 0 {
			return &c.batch.Block, nil
		}
	}
	return nil, nil
}

func (c *cursor) nextBatch() (err error) {
	if c.batch, err = c.reading.Next(); c.batch == nil {
		c.stop()
	} else if c.current.Input == 0 {
		c.session.advance(c.reading, c.size)
	}
	return err
}

// Column gives the values that no scan has built: _input, the _error columns of
// rows that are known to be good, and those that SQLite did not announce.
func (c *cursor) Column(column int) (bridge.Value, error) {
	switch {
	case column == schema.Input && c.current.Input == 0:
		return bridge.Value{}, errNoInput
	case column == schema.Input:
		return c.input.argument, nil
	case schema.IsError(column) && c.current.Keep == scan.Good:
		return bridge.Value{}, nil
	}
	const oneByOne = 8 // a query that reads more is likely to read them all
	more := []int{column}
	for i := plan.Lumped; c.reading.Width() >= len(c.current.Columns)+oneByOne && i < len(c.batch.Columns); i++ {
		more = append(more, i)
	}
	c.reading.Widen(more...)
	return c.batch.Get(column, c.batch.Rows[c.batch.Current]), nil
}

// stop ends the current reading, and tells the session what it saw.
func (c *cursor) stop() {
	if s := c.reading; s != nil && c.current.Input == 0 {
		s.Close()
		seen := s.Tally
		if b := c.batch; b != nil && len(b.Rows) > 0 { // SQLite did not go past its current row
			passed, _ := slices.BinarySearch(b.Bad, b.Rows[b.Current]+1)
			seen.Bad -= int64(len(b.Bad) - passed)
		}
		c.session.record(c.table, seen, c.current.Plan)
	}
	if c.store != nil && !slices.ContainsFunc(c.current.stores, func(s keptStore) bool { return s.Store == c.store }) {
		c.store.Close()
	}
	c.reading, c.store, c.batch = nil, nil, nil
}

func (c *cursor) Close() {
	c.stop()
	for _, r := range c.plans {
		for _, store := range r.stores {
			store.Close()
		}
		if r.inputs != nil {
			r.inputs.Close()
		}
	}
}
