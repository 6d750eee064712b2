package exec

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"sort"

	"github.com/flatsift/flatsift/vtab/internal/source"
)

// spill is a temporary file of runs, each of segments in the order of their keys.
// Its zero value has none.
type spill struct {
	file *os.File
	size int64
	runs []*io.SectionReader

	marks []mark // where keys begin in the last run, about pageSize apart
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

// addRun writes segments as a run, and marks it. It gives up when stop reports true.
func (s *spill) addRun(from segments, stop func() bool) (err error) {
	if s.file == nil {
		if s.file, err = source.TempFile(); err != nil {
			return err
		}
	}
	out := bufio.NewWriterSize(s.file, 256<<10)
	var entry, previousKey []byte
	var offset int64
	s.marks = nil
	for {
		next, err := from.next()
		if err != nil {
			return err
		}
		if next == nil {
			break
		}
		if s.isDueForMark(offset, next.key) && (offset == 0 || !bytes.Equal(next.key, previousKey)) {
			s.marks = append(s.marks, mark{slices.Clone(next.key), offset})
			if stop() {
				return source.ErrStopped
			}
		}
		previousKey = append(previousKey[:0], next.key...)
		entry = appendSegment(entry[:0], *next)
		if _, err := out.Write(entry); err != nil {
			return spillError(err)
		}
		offset += int64(len(entry))
	}
	s.runs = append(s.runs, io.NewSectionReader(s.file, s.size, offset))
	s.size += offset
	return spillError(out.Flush())
}

// isDueForMark keeps the marks to a small share of the run, even if the keys are long.
func (s *spill) isDueForMark(offset int64, key []byte) bool {
	return offset == 0 || offset-s.marks[len(s.marks)-1].offset >= max(pageSize, 16*int64(len(key)))
}

// readers returns a reader for each run, oldest first.
func (s *spill) readers() []segments {
	var readers []segments
	for _, run := range s.runs {
		readers = append(readers, &fileReader{in: bufio.NewReaderSize(io.NewSectionReader(run, 0, run.Size()), 64<<10)})
	}
	return readers
}

// mergeRuns merges the runs into one, so that a look-up reads one page.
func (s *spill) mergeRuns(stop func() bool) error {
	merged := &merger{sources: s.readers()}
	s.runs = nil
	return s.addRun(merged, stop)
}

// fileReader reads a run from the temporary file.
type fileReader struct {
	in      *bufio.Reader
	entry   []byte
	current segment
}

func (r *fileReader) next() (*segment, error) {
	start, err := r.in.Peek(4)
	if ended, err := source.Ended(err); ended || err != nil {
		return nil, spillError(err)
	}
	size := sizeOfSegment(start)
	r.entry = slices.Grow(r.entry[:0], size+8)[:size] // unpack reads a word at a time
	if _, err := io.ReadFull(r.in, r.entry); err != nil {
		return nil, spillError(err)
	}
	r.current.read(r.entry)
	return &r.current, nil
}

// skipBefore passes over the buffered segments whose keys come before key, without copying them.
func (r *fileReader) skipBefore(key []byte) {
	buffered, _ := r.in.Peek(r.in.Buffered()) // it reads nothing, and so cannot fail
	rest := buffered
	for len(rest) >= 4 && sizeOfSegment(rest) <= len(rest) {
		length, entry := cutUvarint(rest[4:])
		if bytes.Compare(entry[:length], key) >= 0 {
			break
		}
		rest = rest[sizeOfSegment(rest):]
	}
	_, _ = r.in.Discard(len(buffered) - len(rest)) // nor does this
}

// fileFinder yields the segments of one key, from a spill that has one run.
type fileFinder struct {
	reader fileReader
	key    []byte
}

// seek points a finder at a key, which must not change while the finder is read.
func (s *spill) seek(f *fileFinder, key []byte) {
	var from, to int64
	after := sort.Search(len(s.marks), func(i int) bool { return bytes.Compare(s.marks[i].key, key) > 0 })
	if after > 0 {
		from, to = s.marks[after-1].offset, s.runs[0].Size()
	}
	if after > 0 && after < len(s.marks) {
		to = s.marks[after].offset
	}
	if f.reader.in == nil {
		f.reader.in = bufio.NewReaderSize(nil, 2*pageSize)
	}
	f.reader.in.Reset(io.NewSectionReader(s.runs[0], from, to-from))
	f.key = key
}

func (f *fileFinder) next() (*segment, error) {
	for {
		s, err := f.reader.next()
		if s == nil {
			return nil, err
		}
		switch bytes.Compare(s.key, f.key) {
		case 0:
			return s, nil
		case 1:
			return nil, nil
		}
		f.reader.skipBefore(f.key)
	}
}
