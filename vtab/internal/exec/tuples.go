package exec

import "github.com/flatsift/flatsift/vtab/internal/cell"

// tuples numbers the distinct combinations of values in some vectors, from 0 and
// in the order in which they first appear. Values are the same only if their kinds
// and bytes are: 1 is not 1.0, and no collation applies.
//
// It is the cheap first step of grouping. Whatever is dear, such as making a key
// or asking SQLite, is then done once for each combination.
type tuples struct {
	levels []dictionary // one for each vector
	ids    []uint32     // for each row of the last call: the number of its combination
	firsts []uint32     // the rows of the last call in which a combination was new
}

// len returns how many combinations have been seen since the last reset.
func (t *tuples) len() int {
	if len(t.levels) == 0 {
		return 0
	}
	return len(t.levels[len(t.levels)-1].entries)
}

// size returns about how many bytes of memory the combinations take.
func (t *tuples) size() (size int) {
	for i := range t.levels {
		size += t.levels[i].size()
	}
	return size
}

func (t *tuples) reset() {
	for i := range t.levels {
		d := &t.levels[i]
		clear(d.slots)
		d.entries, d.text, d.indexed = d.entries[:0], d.text[:0], 0
	}
}

// assumeDistinct fills ids and firsts as if no two of some rows were alike.
func (t *tuples) assumeDistinct(rows []uint32) {
	t.ids, t.firsts = resize(t.ids, len(rows)), append(t.firsts[:0], rows...)
	for i := range t.ids {
		t.ids[i] = uint32(i)
	}
}

// number fills ids and firsts for some rows. With no vectors, all rows are alike.
func (t *tuples) number(b *cell.Block, vectors []*cell.Vector, rows []uint32) {
	if len(t.levels) != len(vectors) {
		t.levels = make([]dictionary, len(vectors))
	}
	t.ids = resize(t.ids, len(rows))
	clear(t.ids)
	t.firsts = append(t.firsts[:0], rows[:min(len(rows), 1)]...)
	for i, v := range vectors {
		t.firsts = t.levels[i].refine(b, v, rows, t.ids, t.firsts[:0])
	}
}
