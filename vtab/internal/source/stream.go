package source

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"strings"
	"sync/atomic"
)

// Stream is the text of one source.
type Stream struct {
	Name     string
	Encoding Encoding
	// Random gives the same text at any offset, if the source is a plain file.
	Random *io.SectionReader
	// Version differs between two streams of one name if the file has changed.
	Version [2]int64

	text     io.Reader
	framing  Framing
	bytes    *bufio.Reader // unpacked but not decoded, after the byte-order mark
	consumed atomic.Int64
	finish   func() error // called at the end of the file
	closers  []func() error
}

// Text returns a stream of the given text.
func Text(text string) *Stream {
	text = strings.TrimPrefix(text, "\ufeff")
	stored := bufio.NewReaderSize(strings.NewReader(text), 0)
	return &Stream{text: stored, bytes: stored, Random: io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))}
}

// Open opens a source in the named encoding, or "" for UTF-8. A read that waits
// for a pipe gives up when stop reports true.
func (f *Files) Open(name, encoding string, stop func() bool) (*Stream, error) {
	s := &Stream{Name: name}
	err := s.open(f, encoding, stop)
	if err != nil {
		s.Close()
		return nil, named(name, err)
	}
	return s, nil
}

func (s *Stream) open(f *Files, encoding string, stop func() bool) error {
	stored, err := s.openStored(f, stop)
	if err != nil {
		return err
	}
	packed := bufio.NewReader(counter{stored, &s.consumed})
	if s.bytes, err = s.unpack(packed, stored); err != nil {
		return err
	}
	head, err := peek(s.bytes)
	if err != nil {
		return err
	}
	if err := refuseOtherFormats(head); err != nil {
		return err
	}
	if s.Encoding, err = encodingOf(head, encoding); err != nil {
		return err
	}
	mark, _ := s.bytes.Discard(len(s.Encoding.mark)) // they were peeked
	s.text = s.Encoding.decode(s.bytes)
	if whole, ok := stored.(*io.SectionReader); ok && s.bytes == packed && s.Encoding.Name == "" {
		s.Random = io.NewSectionReader(whole, int64(mark), whole.Size()-int64(mark))
	}
	return nil
}

// openStored returns the source's bytes as they are stored.
func (s *Stream) openStored(f *Files, stop func() bool) (io.Reader, error) {
	if kept := f.spooled(s.Name); kept != nil {
		return &spoolReader{spool: kept, stop: stop}, nil
	}
	info, err := f.stat(s.Name)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, errors.New("is a folder; a glob such as '" + strings.TrimSuffix(s.Name, "/") + "/*.csv' reads the files in it")
	}
	f.remember(s.Name, info)
	if !info.Mode().IsRegular() {
		kept, err := f.spool(s.Name)
		return &spoolReader{spool: kept, stop: stop}, err
	}
	s.Version = [2]int64{info.Size(), info.ModTime().UnixNano()}
	s.finish = func() error { return f.unchanged(s.Name, info) }
	if f.isStdin(s.Name) { // a file, of which an earlier command may have read some
		start, err := f.Stdin.Seek(0, io.SeekCurrent)
		return io.NewSectionReader(f.Stdin, start, info.Size()-start), err
	}
	file, err := f.open(s.Name)
	if err != nil {
		return nil, err
	}
	s.closers = append(s.closers, file.Close)
	if random, ok := file.(io.ReaderAt); ok && info.Size() > 0 {
		return io.NewSectionReader(random, 0, info.Size()), nil
	}
	return file, nil
}

func (f *Files) remember(name string, info fs.FileInfo) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.opened == nil {
		f.opened = map[string]fs.FileInfo{}
	}
	if f.opened[name] == nil && info.Mode().IsRegular() && f.Remember {
		f.opened[name] = info
	}
}

// Read reads text. It gives io.EOF only if the whole source was read, unchanged.
func (s *Stream) Read(p []byte) (int, error) {
	n, err := s.text.Read(p)
	if err != nil && s.finish != nil {
		if changed := s.finish(); changed != nil {
			return n, changed
		}
	}
	return n, err
}

// Consumed returns how many of the source's stored bytes have been read.
func (s *Stream) Consumed() int64 { return s.consumed.Load() }

// Close releases the source. It was only read, so there is no error to report.
func (s *Stream) Close() {
	for _, closer := range s.closers {
		_ = closer()
	}
	s.closers = nil
}

// peek returns the first bytes of a reader, enough to tell its format.
func peek(r *bufio.Reader) ([]byte, error) {
	head, err := r.Peek(512)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return head, err
}

type counter struct {
	io.Reader
	count *atomic.Int64
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count.Add(int64(n))
	return n, err
}

// WrapError puts the stream's name before an error, if there is one.
func (s *Stream) WrapError(err error) error { return named(cmp.Or(s.Name, "data"), err) }
