package exec

import (
	"bytes"
	"slices"
	"sync/atomic"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/scan"
)

// Sorter gives rows in the order of their keys, and those of one key in file
// order. Each worker sorts its batches into runs, and the runs are merged as they
// are read. It is filled by Add, and can then be read any number of times.
type Sorter struct {
	selection Selection
	keys      []plan.Key
	limits    Limits

	runs  []run
	pages pages
	spill spill

	top   int                    // if not 0, only the first rows are kept: at least so many
	kept  int                    // segments in runs, if there is a top
	bound atomic.Pointer[[]byte] // the key from which on no row can be among the top
}

// Limits bounds the work of an operator.
type Limits struct {
	Budget int         // bytes of memory; what is past it goes to a temporary file
	Stop   func() bool // polled during long work
}

// NewSorter returns an empty sorter. If top is not 0, it may drop all but so many
// of the first rows.
func NewSorter(selection Selection, keys []plan.Key, top int, limits Limits) *Sorter {
	return &Sorter{selection: selection, keys: keys, top: top, limits: limits}
}

// Request returns the request for the scan whose batches Add takes.
func (s *Sorter) Request() scan.Request {
	request := s.selection.request(s.keys, func() func(*scan.Batch) {
		p := &packer{keys: s.keys, columns: s.selection.columns, sorted: true}
		return func(b *scan.Batch) {
			if bound := s.bound.Load(); bound != nil {
				s.dropFrom(&b.Block, *bound)
			}
			p.pack(b)
		}
	})
	if s.top == 0 {
		request.ChunkSize = packedChunkSize
	}
	return request
}

// dropFrom drops the rows whose key is not before the bound. One with the bound's
// own key comes after the rows that set it, since those were of earlier batches.
func (s *Sorter) dropFrom(b *cell.Block, bound []byte) {
	key := make([]byte, 0, 256)
	b.Rows = slices.DeleteFunc(b.Rows, func(row uint32) bool {
		key = key[:0]
		for _, k := range s.keys {
			key = appendKey(key, k, b.Get(k.Column, row))
		}
		return bytes.Compare(key, bound) >= 0
	})
}

// Add stores the rows of a batch.
func (s *Sorter) Add(b *scan.Batch) error {
	if len(b.Rows) == 0 {
		return nil
	}
	s.runs = append(s.runs, run{s.pages.copy(b.Packed), b.FirstID, b.FirstLine})
	s.kept += len(b.Rows)
	switch {
	case s.top > 0 && s.kept > 2*s.top && len(s.spill.runs) == 0:
		return s.cutToTop()
	case s.pages.size > s.limits.Budget:
		merged := &merger{sources: s.readers()}
		s.runs, s.pages = nil, pages{}
		return s.spill.addRun(merged, s.limits.Stop)
	}
	return nil
}

// readers returns a reader for each run in memory, oldest first.
func (s *Sorter) readers() []segments {
	readers := make([]segments, len(s.runs))
	for i, r := range s.runs {
		readers[i] = &runReader{run: r}
	}
	return readers
}

// cutToTop replaces the runs by one of their first rows.
func (s *Sorter) cutToTop() error {
	merged := &merger{sources: s.readers()}
	var data, lastKey []byte
	for rows := 0; rows < s.top; {
		next, err := merged.next()
		if err != nil {
			return err
		}
		data, lastKey = appendSegment(data, *next), next.key
		rows += next.count()
	}
	s.pages = pages{}
	s.runs, s.kept = []run{{data: s.pages.copy(data)}}, s.top
	s.bound.Store(new(bytes.Clone(lastKey)))
	return nil
}

// IsWhole reports whether the sorter has dropped no row.
func (s *Sorter) IsWhole() bool { return s.bound.Load() == nil }

// Close removes the temporary file, if there is one. All readers must be closed.
func (s *Sorter) Close() { s.spill.close() }
