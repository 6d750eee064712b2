package profile

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/table"
)

// reader adds a table's batches to the summaries of its columns.
type reader struct {
	summaries []*summary
	blame     *table.Blame
	good      []uint32 // the rows of the current batch
}

// read makes one pass over a table. Its columns share the table's max_memory equally.
func read(ctx context.Context, t *table.Table) ([]Column, error) {
	r := &reader{blame: t.Blame()}
	defer r.blame.Close()
	s := t.Schema()
	request := scan.Request{Keep: scan.All, Columns: []int{schema.Raw, schema.File}}
	for i := range s.Columns {
		r.summaries = append(r.summaries, newSummary(s, i, t.Limits().Budget/len(s.Columns)))
		request.Columns = append(request.Columns, schema.Hidden+i)
	}
	err := t.Feed(request, &plan.Plan{Columns: request.Columns}, func(b *scan.Batch) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return r.add(b)
	})
	if err != nil {
		return nil, err
	}
	columns := make([]Column, len(r.summaries))
	for i, summary := range r.summaries {
		columns[i] = summary.result()
	}
	return columns, nil
}

// add takes a batch. The scan's workers cannot do this, since a batch of theirs may
// be thrown away. So the work is shared out by column, and each sees its values in order.
func (r *reader) add(b *scan.Batch) error {
	r.good = r.good[:0]
	bad := b.Bad
	for _, row := range b.Rows {
		if len(bad) > 0 && bad[0] == row {
			bad = bad[1:]
		} else {
			r.good = append(r.good, row)
		}
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), len(r.summaries)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(r.summaries); i = int(taken.Add(1)) - 1 {
				r.summaries[i].add(&b.Block, r.good)
			}
		})
	}
	return r.countBad(b)
}

func (r *reader) countBad(b *scan.Batch) error {
	if len(b.Bad) == 0 {
		return nil
	}
	file := b.Get(schema.File, b.Bad[0]).String()
	for _, row := range b.Bad {
		columns, err := r.blame.Columns(file, b.Get(schema.Raw, row).Bytes())
		if err != nil {
			return err
		}
		for _, column := range columns {
			r.summaries[column].column.Bad++
		}
	}
	return nil
}
