package exec

import "github.com/flatsift/flatsift/vtab/internal/cell"

// RepeatFilter spares SQLite the rows that it would only drop for DISTINCT: those
// that are equal to an earlier one in all the columns that the query reads.
//
// Such rows still differ in their rowid, and SQLite does not say whether it reads
// that, as it does for an outer join or WHERE (a, rowid) > (1, 1). So a filtered
// block has no rowids, and the first request for one ends the filtering. The rows
// dropped until then were safe to drop, since their twins gave their result
// without a rowid.
type RepeatFilter struct {
	columns []int
	seen    tuples
	vectors []*cell.Vector
	stopped bool

	// The current block as it came.
	rows    []uint32
	firstID int64
}

// NewRepeatFilter returns a filter for a query that reads the given columns.
func NewRepeatFilter(columns []int) *RepeatFilter { return &RepeatFilter{columns: columns} }

// Filter drops the repeated rows of a block.
func (f *RepeatFilter) Filter(b *cell.Block) {
	const mostRemembered = 32 << 20
	if f.stopped {
		return
	}
	if f.seen.size() > mostRemembered {
		f.seen.reset()
	}
	f.vectors = f.vectors[:0]
	for _, column := range f.columns {
		f.vectors = append(f.vectors, &b.Columns[column])
	}
	f.seen.number(b, f.vectors, b.Rows)
	f.rows, f.firstID = append(f.rows[:0], b.Rows...), b.FirstID
	b.Rows, b.FirstID = append(b.Rows[:0], f.seen.firsts...), 0
}

// Stop gives the current block back its rowids and its rows, and leaves later blocks as they are.
func (f *RepeatFilter) Stop(b *cell.Block) {
	current := b.Rows[b.Current]
	b.Rows, b.FirstID = append(b.Rows[:0], f.rows...), f.firstID
	for b.Rows[b.Current] != current {
		b.Current++
	}
	f.stopped = true
}
