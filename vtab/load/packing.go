package load

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/session"
)

// Packing is a way to read a File in which the workers of the scan put the good
// rows into the destination's own format.
type Packing struct {
	// Places says where in a batch each of the File's Values is. See [File.Places].
	Places []int
	// NewPacker is called for each worker. Its function appends a batch's Rows to out.
	NewPacker func() func(out []byte, batch *session.Block) ([]byte, error)
	// Write takes what was packed, in the order of the file.
	Write func(packed []byte) error
	// BadRow takes the RejectFields of each bad row, in order.
	BadRow func(fields []session.Value) error
}

// Places returns the column of SourceTable's batches that gives each of the Values.
// It reports false if any of them takes SQL to compute, or is a hidden column.
func (f *File) Places() (places []int, plain bool) {
	byName := map[string]int{}
	for i, c := range f.source.Schema().Columns {
		byName[session.Name(c.Name)] = schema.Hidden + i
	}
	for _, value := range f.Values {
		place, found := byName[value]
		if !found {
			return nil, false
		}
		places = append(places, place)
	}
	return places, true
}

// Pack reads the file once, without SQLite.
func (f *File) Pack(p Packing) error {
	f.source.Divert(func(fields []session.Value) error {
		f.NoteBadRow(fields)
		return p.BadRow(fields)
	})
	defer f.source.Divert(nil)

	var failure atomic.Pointer[error] // of any worker
	request := scan.Request{Keep: scan.Good, Columns: slices.Sorted(slices.Values(p.Places))}
	request.NewStage = func() scan.Stage {
		pack := p.NewPacker()
		return scan.Stage{Finish: func(b *scan.Batch) {
			packed, err := pack(b.Packed, &b.Block)
			if err != nil {
				failure.Store(&err)
			}
			b.Packed = packed
		}}
	}
	write := func(b *scan.Batch) error {
		if err := failure.Load(); err != nil {
			return *err
		}
		if err := context.Cause(f.ctx); err != nil {
			return err
		}
		return p.Write(b.Packed)
	}
	return f.scan(func() error {
		return f.source.Feed(request, &plan.Plan{Keep: scan.Good, Columns: request.Columns}, write)
	})
}
