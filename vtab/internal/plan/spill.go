package plan

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"slices"
	"sort"

	"github.com/flatsift/flatsift/vtab/internal/source"
)

// spill is a temporary file of runs, each of segments in the order of their keys.
type spill struct {
	file *os.File
	size int64
	runs []*io.SectionReader

	marks  []mark // where keys begin in the last run, about pageSize apart
	finder finder
}

type mark struct {
	key    []byte
	offset int64
}

const pageSize = 4 << 10

func spillError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot keep rows in a temporary file (see TMPDIR): %w", err)
}

func (s *spill) close() {
	if s.file != nil {
		source.CloseTemp(s.file)
	}
}

// addRun writes a run, and marks it.
func (s *spill) addRun(from segments) (err error) {
	if s.file == nil {
		if s.file, err = source.TempFile(); err != nil {
			return err
		}
	}
	out := bufio.NewWriterSize(s.file, 256<<10)
	var entry, previous []byte
	var offset int64
	for s.marks = nil; ; offset += int64(len(entry)) {
		segment, ok, err := from.next()
		if err != nil {
			return err
		}
		if !ok {
			break
		}
		if offset == 0 || offset-s.marks[len(s.marks)-1].offset >= max(pageSize, 16*int64(len(segment.key))) && !bytes.Equal(segment.key, previous) {
			s.marks = append(s.marks, mark{slices.Clone(segment.key), offset})
		}
		previous = append(previous[:0], segment.key...)
		entry = appendSized(append(entry[:0], 0, 0, 0, 0), segment.key)
		entry = append(binary.AppendVarint(binary.AppendVarint(entry, segment.firstID), segment.firstLine), segment.rows...)
		binary.LittleEndian.PutUint32(entry, uint32(len(entry)-4))
		if _, err := out.Write(entry); err != nil {
			return spillError(err)
		}
	}
	s.runs = append(s.runs, io.NewSectionReader(s.file, s.size, offset))
	s.size += offset
	return spillError(out.Flush())
}

// index merges the runs into one, so that a look-up reads one page.
func (s *spill) index(stop func() bool) error {
	merged := s.merge()
	merged.stop, s.runs = stop, nil
	return s.addRun(merged)
}

// runReader reads a run.
type runReader struct {
	in      *bufio.Reader
	entry   []byte
	current segment
	age     int // the run's place among the runs
}

func (r *runReader) next() (segment, bool, error) {
	length, err := r.in.Peek(4)
	if ended, err := source.Ended(err); ended || err != nil {
		return segment{}, false, spillError(err)
	}
	size := 4 + int(binary.LittleEndian.Uint32(length))
	r.entry = slices.Grow(r.entry[:0], size+8)[:size] // unpack reads a word at a time
	if _, err := io.ReadFull(r.in, r.entry); err != nil {
		return segment{}, false, spillError(err)
	}
	key, rest := cutSized(r.entry[4:])
	firstID, n := binary.Varint(rest)
	firstLine, m := binary.Varint(rest[n:])
	r.current = segment{key, firstID, firstLine, rest[n+m:]}
	return r.current, true, nil
}

// merger yields the segments of all runs by key, and for one key by age.
type merger struct {
	readers []*runReader // a heap, once started
	started bool
	stop    func() bool
}

func (s *spill) merge() *merger {
	m := &merger{}
	for age, run := range s.runs {
		m.readers = append(m.readers, &runReader{in: bufio.NewReaderSize(io.NewSectionReader(run, 0, run.Size()), 64<<10), age: age})
	}
	return m
}

func (m *merger) next() (segment, bool, error) {
	if m.stop != nil && m.stop() {
		return segment{}, false, source.ErrStopped
	}
	due := min(1, len(m.readers)) // the reader whose segment was yielded last
	if !m.started {
		due, m.started = len(m.readers), true
	}
	for i := due - 1; i >= 0; i-- {
		_, ok, err := m.readers[i].next()
		if err != nil {
			return segment{}, false, err
		}
		if !ok {
			last := len(m.readers) - 1
			m.readers[i], m.readers = m.readers[last], m.readers[:last]
		}
		m.sink(i)
	}
	if len(m.readers) == 0 {
		return segment{}, false, nil
	}
	return m.readers[0].current, true, nil
}

// sink moves a reader down the heap to its place.
func (m *merger) sink(i int) {
	before := func(a, b int) bool {
		return cmp.Or(bytes.Compare(m.readers[a].current.key, m.readers[b].current.key), m.readers[a].age-m.readers[b].age) < 0
	}
	for child := 2*i + 1; child < len(m.readers); i, child = child, 2*child+1 {
		if child+1 < len(m.readers) && before(child+1, child) {
			child++
		}
		if !before(child, i) {
			return
		}
		m.readers[i], m.readers[child] = m.readers[child], m.readers[i]
	}
}

// finder yields the segments of one key.
type finder struct {
	reader runReader
	key    []byte
}

func (s *spill) find(key []byte) segments {
	var from, to int64
	if i := sort.Search(len(s.marks), func(i int) bool { return bytes.Compare(s.marks[i].key, key) > 0 }); i > 0 {
		if from, to = s.marks[i-1].offset, s.runs[0].Size(); i < len(s.marks) {
			to = s.marks[i].offset
		}
	}
	f := &s.finder
	if f.reader.in == nil {
		f.reader.in = bufio.NewReaderSize(nil, 2*pageSize)
	}
	f.reader.in.Reset(io.NewSectionReader(s.runs[0], from, to-from))
	f.key = append(f.key[:0], key...)
	return f
}

func (f *finder) next() (segment, bool, error) {
	for {
		s, ok, err := f.reader.next()
		if order := bytes.Compare(s.key, f.key); !ok || order >= 0 {
			return s, ok && order == 0, err
		}
	}
}
