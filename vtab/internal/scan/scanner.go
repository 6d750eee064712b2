// Package scan reads a table's files into batches of parsed rows, in parallel
// and in order.
//
// The files are cut into chunks at line ends. A worker assumes that its chunk
// starts with a record. The batch before confirms this by ending there; if it
// does not, the chunk is read again from the right place. So the rows never
// depend on the size of the chunks or on the number of workers.
package scan

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/source"
)

const (
	chunkSize = 256 << 10
	// The first chunks are smaller, and read without workers, so that a small
	// input or a LIMIT costs little.
	firstChunkShare = 8
	chunksAlone     = 2
)

// Scanner gives the batches of one pass over a table. It is not safe for
// concurrent use.
type Scanner struct {
	Tally record.Tally // of the batches given so far
	Read  int64        // bytes of the stored files that they came from

	request Request
	columns atomic.Pointer[[]int]
	chunker chunker
	own     *worker
	pool    *pool // nil until the input is long enough to need workers
	taken   int   // chunks
	alone   bool  // a computed column reads _line, which the pool's workers do not know

	batch   *Batch // the last one given
	spare   *Batch
	line    int64 // lines of the current file before the next batch
	limit   schema.ErrorLimit
	err     error // to be given by the next call
	closing atomic.Bool
}

// Opener opens one of a table's files. A read that blocks polls stop.
type Opener func(name string, stop func() bool) (*sniff.File, error)

// New returns a scanner of the named files. It must be closed.
func New(request Request, names []string, open Opener) *Scanner {
	request.ChunkSize = cmp.Or(request.ChunkSize, chunkSize)
	s := &Scanner{request: request}
	s.columns.Store(&request.Columns)
	s.own = newWorker(&s.request)
	s.chunker = chunker{
		names: names, size: max(min(request.ChunkSize, chunkSize)/firstChunkShare, 1), most: request.ChunkSize,
		open: func(name string) (*sniff.File, error) { return open(name, s.stopped) },
	}
	return s
}

// Restart makes a scanner that was given no files read the text as records of
// the file, which need not be open. It reuses all its memory.
func (s *Scanner) Restart(text []byte, file *sniff.File) {
	b := cmp.Or(s.batch, &Batch{})
	data := append(slices.Grow(b.Data[:0], len(text)+slack), text...)
	b.chunk = chunk{Text: record.Text{Data: data, Final: true}, file: file, limit: len(data), isArgument: true}
	b.end = 0
	b.short = false
	s.batch = b
	s.Tally = record.Tally{}
	s.line = 0
	s.err = nil
}

func (s *Scanner) stopped() bool {
	return s.closing.Load() || s.request.Interrupted != nil && s.request.Interrupted()
}

// Close stops the workers and closes the file.
func (s *Scanner) Close() {
	if s.closing.Swap(true) {
		return
	}
	if s.pool != nil {
		s.pool.close()
	}
	s.chunker.close()
	s.own.close()
}

// Next returns the next batch, or nil after the last. A batch may have no Rows,
// and expires with the next call. The rows before a failure come before its error.
func (s *Scanner) Next() (*Batch, error) {
	if s.err == nil && s.stopped() {
		s.err = source.ErrStopped
	}
	if s.err != nil {
		_, err := source.Ended(s.err)
		return nil, err
	}
	b, err := s.advance()
	if b == nil {
		if err == nil {
			err = s.limit.Check(s.Tally.Bad, s.Tally.Rows)
		}
		s.err = cmp.Or(err, io.EOF)
		return nil, err
	}
	s.accept(b)
	return b, nil
}

// advance returns the batch that starts where the last one ended.
func (s *Scanner) advance() (*Batch, error) {
	b, start := s.batch, 0
	if b != nil {
		b.StartsFile = false
		if b.short {
			if err := s.extend(b); err != nil {
				return nil, err
			}
		}
		if b.end < b.limit {
			s.process(b, b.end)
			return b, nil
		}
		start = b.end - b.limit
	}
	b, processed := s.take(b)
	if b == nil {
		return nil, nil
	}
	s.batch = b
	b.StartsFile = b.first
	if b.first && b.file != nil {
		s.line = b.file.Preamble.Lines()
		s.limit = b.file.Layout.Schema.MaxErrors
		s.alone = b.file.Layout.ReadsLine
		s.Tally.Add(&b.file.Preamble)
	}
	if b.err != nil {
		return nil, s.errorAt(b, s.line, b.err)
	}
	if !processed || start > 0 {
		s.process(b, start)
	}
	return b, nil
}

// process has the scanner's own worker make the next batch. Only that worker can be
// told the number of its first line.
func (s *Scanner) process(b *Batch, start int) {
	b.FirstLine = s.line + 1
	s.own.process(b, start, *s.columns.Load())
}

// take gives back a finished batch, and returns one with the next chunk, or nil at
// the end. It reports whether a worker has already read that chunk from its start.
func (s *Scanner) take(done *Batch) (next *Batch, processed bool) {
	if s.pool == nil && !s.alone && s.taken >= chunksAlone && !s.chunker.done() {
		s.pool = newPool(s)
	}
	s.taken++
	if s.pool != nil {
		return s.pool.exchange(done), true
	}
	if s.chunker.done() {
		return nil, false
	}
	next = cmp.Or(done, &Batch{})
	s.chunker.next(&next.chunk)
	return next, false
}

// extend joins chunks to b's, for a record that runs past it. The text at least
// doubles, so that a long record is not read over and over.
func (s *Scanner) extend(b *Batch) error {
	longest := b.file.Layout.Schema.MaxRecord
	have := len(b.Data) - b.end
	want := have + 1
	if have <= longest {
		want = min(2*have, longest+1)
	}
	joined := b.Data[:copy(b.Data, b.Data[b.end:b.limit])]
	for {
		next, _ := s.take(s.spare)
		s.spare = next
		if next.err != nil {
			return s.errorAt(next, s.line+int64(b.file.Layout.Dialects[0].Lines(joined)), next.err)
		}
		if s.stopped() {
			return source.ErrStopped
		}
		limit := len(joined) + next.limit
		if len(joined)+len(next.Data) < want && !next.Final {
			joined = append(slices.Grow(joined, want+2*s.request.ChunkSize-len(joined)), next.Data[:next.limit]...)
			continue
		}
		size := len(joined) + len(next.Data)
		joined = append(append(slices.Grow(joined, len(next.Data)+len(next.footer)+slack), next.Data...), next.footer...)
		b.chunk = next.chunk
		b.Data = joined[:size]
		b.footer = joined[size:]
		b.limit = limit
		b.end = 0
		return nil
	}
}

// accept numbers a batch's rows and lines, and applies max_errors and the footer check.
func (s *Scanner) accept(b *Batch) {
	b.FirstID = s.Tally.Rows + 1
	b.FirstLine = s.line + 1
	s.number(b)
	if room := s.limit.Count() - s.Tally.Bad; b.Tally.Bad > room {
		row := b.Bad[room]
		s.err = s.errorAt(b, s.line+int64(b.places[row].line), s.limit.Check(s.Tally.Bad+room+1, s.Tally.Rows+int64(row)+1))
		kept, _ := slices.BinarySearch(b.Rows, row)
		b.Rows = b.Rows[:kept]
	}
	if b.Tally.Rows > 0 {
		s.chunker.fitting.Store(min(int64(b.end-b.start)*int64(s.request.maxRows(b.file.Layout))*3/(4*b.Tally.Rows)+1, int64(s.request.ChunkSize)))
	}
	s.Tally.Add(&b.Tally)
	s.line += b.Tally.Lines()
	s.Read = b.read
	switch {
	case s.err != nil:
	case b.failure != nil:
		s.err = s.errorAt(b, s.line, b.failure)
	case b.Final && b.end >= b.limit && !b.isArgument:
		s.err = s.passFooter(b)
	}
}

func (s *Scanner) number(b *Batch) {
	lines := b.Columns[schema.Line].Bits
	if len(lines) == 0 {
		return
	}
	for _, row := range b.Rows {
		lines[row] += uint64(b.FirstLine)
	}
	if s.request.DescribeBad {
		for _, row := range b.Bad {
			lines[row] += uint64(b.FirstLine)
		}
	}
}

// errorAt prefixes err with the file's name and a line number, which is lines+1.
func (s *Scanner) errorAt(b *Batch, lines int64, err error) error {
	if b.file == nil || errors.Is(err, source.ErrStopped) {
		return err
	}
	return b.file.WrapError(fmt.Errorf("line %d: %w", lines+1, err))
}

// Width returns how many columns the scanner builds.
func (s *Scanner) Width() int { return len(*s.columns.Load()) }

// Widen builds more columns, in the last batch and from then on.
func (s *Scanner) Widen(more ...int) {
	columns := slices.Clone(*s.columns.Load())
	columns = append(columns, more...)
	slices.Sort(columns)
	columns = slices.Compact(columns)
	s.columns.Store(&columns)
	b := s.batch
	kept, current := len(b.Rows), b.Current
	s.own.process(b, b.start, columns)
	b.Rows = b.Rows[:kept]
	b.Current = current
	s.number(b)
}
