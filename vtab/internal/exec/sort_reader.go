package exec

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// SortReader gives the rows of a Sorter that has been filled. It must be closed.
type SortReader struct {
	segments segments
	columns  []int
	width    int
	skip     int     // rows still to pass over
	ranker   *ranker // nil if there is no ranking

	block      cell.Block
	prefetcher *prefetcher
}

// Read returns a reader of the rows after the first so many.
func (s *Sorter) Read(skip int) *SortReader {
	var merged segments = &merger{sources: slices.Concat(s.spill.readers(), s.readers())}
	if !s.IsWhole() {
		merged = &topSegments{merged, s.top}
	}
	return &SortReader{segments: merged, columns: s.selection.columns, width: s.selection.width, skip: skip}
}

// ReadRanked returns a reader of all the rows, with the columns of a ranking.
func (s *Sorter) ReadRanked(ranking *Ranking) *SortReader {
	r := s.Read(0)
	r.ranker = &ranker{Ranking: ranking}
	r.width += len(ranking.Functions)
	return r
}

// topSegments ends a sequence after so many rows. Later ones may have gaps between them.
type topSegments struct {
	segments
	rows int
}

func (t *topSegments) next() (*segment, error) {
	if t.rows <= 0 {
		return nil, nil
	}
	s, err := t.segments.next()
	if s != nil {
		t.rows -= s.count()
	}
	return s, err
}

// Next returns the next rows, or nil.
func (r *SortReader) Next() (*cell.Block, error) {
	if r.prefetcher != nil {
		return r.prefetcher.Next()
	}
	if err := r.fill(&r.block); err != nil || len(r.block.Rows) == 0 {
		return nil, err
	}
	if isFull(&r.block, len(r.columns)) { // there is much to come, and the workers are idle by now
		r.prefetcher = prefetch(r.fill)
	}
	return &r.block, nil
}

// fill unpacks the next segments into b.
func (r *SortReader) fill(b *cell.Block) error {
	b.Reset(r.width)
	for len(b.Rows) <= r.skip || !isFull(b, len(r.columns)) {
		next, err := r.segments.next()
		if err != nil {
			return err
		}
		if next == nil {
			break
		}
		first := len(b.Rows)
		next.unpack(b, r.columns)
		if r.ranker != nil {
			r.ranker.rankRows(b, first, next.key)
		}
	}
	b.Rows = slices.Delete(b.Rows, 0, min(r.skip, len(b.Rows)))
	r.skip = 0
	return nil
}

// Close stops any reading ahead.
func (r *SortReader) Close() {
	if r.prefetcher != nil {
		r.prefetcher.stop()
		r.prefetcher = nil
	}
}
