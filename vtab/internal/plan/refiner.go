package plan

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/scan"
)

// refiner is a plan's part in one worker.
type refiner struct {
	filters  []filter
	distinct []int   // the columns by which to drop repeated rows, if any
	packer   *packer // if the rows are to be stored

	seen    keyTable
	scratch []byte
}

func (r *refiner) Filter(b *scan.Batch) {
	for _, f := range r.filters {
		f(&b.Block, &r.scratch)
	}
}

func (r *refiner) Finish(b *scan.Batch) {
	if len(r.distinct) > 0 {
		// The first of equal rows is kept, so DISTINCT gives them in the usual order.
		r.seen.reset()
		b.Rows = slices.DeleteFunc(b.Rows, func(row uint32) bool {
			r.scratch = r.scratch[:0]
			for _, column := range r.distinct {
				r.scratch = appendValue(r.scratch, &b.Block, b.Columns[column].Kinds[row], b.Columns[column].Bits[row])
			}
			_, added := r.seen.add(r.scratch)
			return !added
		})
	}
	if r.packer != nil {
		r.packer.pack(b)
	}
}
