package profile

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// MostExact is how many distinct values of a column are counted exactly, if its
// share of max_memory holds them.
const MostExact = 250_000

const (
	// candidates is how many values are kept after that, for the most frequent one.
	candidates = 1024
	// bytesPerEntry is an entry and its slots, with the room that they grow into.
	bytesPerEntry = 64
	leastBudget   = 16 << 10
)

// counter counts how often each value occurs. When it has too many to keep, it
// estimates their number, and keeps only the frequent ones, after Misra and Gries:
// whenever it is full, all counts are lowered, and those that reach 0 are dropped.
type counter struct {
	order   *order
	budget  int
	entries []entry
	slots   []uint32   // a hash table of places in entries, from 1
	text    cell.Block // only its Arena is used
	spare   []byte     // the Arena before the last pruning

	sketch   *sketch // nil while the counts are exact
	possible int64   // how often a value was new, which bounds the distinct ones
	lowered  int64   // no count is short by more than this
}

type entry struct {
	hash  uint64
	count int64
	bits  uint64 // as in a cell.Vector
	kind  cell.Kind
}

func newCounter(o *order, budget int) *counter {
	return &counter{order: o, budget: max(budget, leastBudget), slots: make([]uint32, 16)}
}

func (c *counter) value(e *entry) cell.Value {
	if e.kind >= cell.Text {
		return cell.OfBytes(e.kind, c.text.Bytes(e.bits))
	}
	return cell.Value{Kind: e.kind, Bits: e.bits}
}

// add counts a value that is not NULL. It reports false if the value was seen before and is still kept.
func (c *counter) add(v cell.Value) (isNew bool) {
	hash := c.order.hash(v)
	mask := uint64(len(c.slots) - 1)
	slot := hash & mask
	for ; c.slots[slot] != 0; slot = (slot + 1) & mask {
		e := &c.entries[c.slots[slot]-1]
		if e.hash == hash && c.order.compare(c.value(e), v) == 0 {
			e.count++
			return false
		}
	}
	added := entry{hash: hash, count: 1, bits: v.Bits, kind: v.Kind}
	if v.Kind >= cell.Text {
		added.bits = c.text.Keep(v.Bytes())
	}
	c.entries = append(c.entries, added)
	c.possible++
	c.slots[slot] = uint32(len(c.entries))
	if c.sketch != nil {
		c.sketch.add(hash)
	}
	switch {
	case c.isFull():
		c.prune()
	case 2*len(c.entries) > len(c.slots):
		c.index(2 * len(c.slots))
	}
	return true
}

func (c *counter) isFull() bool {
	most := MostExact
	if c.sketch != nil {
		most = candidates
	}
	size := bytesPerEntry*len(c.entries) + 2*len(c.text.Arena)
	return len(c.entries) > most || size > c.budget && len(c.entries) > 1
}

// index fills a hash table of a size that is a power of two.
func (c *counter) index(size int) {
	if size == len(c.slots) {
		clear(c.slots)
	} else {
		c.slots = make([]uint32, size)
	}
	mask := uint64(size - 1)
	for i := range c.entries {
		slot := c.entries[i].hash & mask
		for c.slots[slot] != 0 {
			slot = (slot + 1) & mask
		}
		c.slots[slot] = uint32(i + 1)
	}
}

// prune drops at least half of the values, the rarest first.
func (c *counter) prune() {
	first := c.sketch == nil
	if first {
		c.sketch = &sketch{}
		for i := range c.entries {
			c.sketch.add(c.entries[i].hash)
		}
	}
	lower := c.countOfRank(min(len(c.entries), candidates) / 2)
	c.lowered += lower
	old := c.text
	c.text.Arena = c.spare[:0]
	kept := c.entries[:0]
	for _, e := range c.entries {
		if e.count <= lower {
			continue
		}
		e.count -= lower
		if e.kind >= cell.Text {
			e.bits = c.text.Keep(old.Bytes(e.bits))
		}
		kept = append(kept, e)
	}
	c.entries, c.spare = kept, old.Arena
	if first { // the exact counts give their memory back
		c.entries, c.spare = slices.Clone(kept), nil
	}
	c.index(min(len(c.slots), 4*candidates))
}

// countOfRank returns the count that so many entries come before, the most frequent first.
func (c *counter) countOfRank(rank int) int64 {
	var repeated []int64
	for i := range c.entries {
		if count := c.entries[i].count; count > 1 {
			repeated = append(repeated, count)
		}
	}
	if len(repeated) <= rank {
		return 1
	}
	slices.Sort(repeated)
	return repeated[len(repeated)-1-rank]
}

func (c *counter) distinct() (count int64, estimated bool) {
	if c.sketch == nil {
		return int64(len(c.entries)), false
	}
	return min(c.sketch.estimate(), c.possible), true
}

// top returns the most frequent value. It is NULL if none repeats, or if another could be as frequent.
func (c *counter) top() cell.Value {
	if len(c.entries) == 0 {
		return cell.Value{}
	}
	best, second := &c.entries[0], int64(0)
	for i := 1; i < len(c.entries); i++ {
		e := &c.entries[i]
		second = max(second, min(e.count, best.count))
		if e.count > best.count || e.count == best.count && c.order.compare(c.value(e), c.value(best)) < 0 {
			best = e
		}
	}
	noneRepeats := best.count == 1 && second == 1
	uncertain := c.sketch != nil && best.count <= second+c.lowered
	if noneRepeats || uncertain {
		return cell.Value{}
	}
	return c.value(best)
}
