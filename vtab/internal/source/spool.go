package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"time"
)

// spool keeps what comes from a pipe in a temporary file, so that it can be
// read more than once. It takes from the pipe only what readers ask for.
type spool struct {
	file   *os.File
	want   chan struct{} // a reader has reached the end of file
	closed chan struct{}

	mu    sync.Mutex
	pipe  fs.File
	size  int64
	err   error         // why no more will come
	grown chan struct{} // closed when size or err changes
}

func (f *Files) spool(name string) (*spool, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if s := f.spools[name]; s != nil {
		return s, nil
	}
	file, err := TempFile()
	if err != nil {
		return nil, err
	}
	s := &spool{file: file, want: make(chan struct{}, 1), closed: make(chan struct{}), grown: make(chan struct{})}
	if f.spools == nil {
		f.spools = map[string]*spool{}
	}
	f.spools[name] = s
	// Opening a named pipe waits for its writer, so that too is left to the goroutine.
	go func() { s.grow(0, s.fill(func() (fs.File, error) { return f.open(name) })) }()
	return s, nil
}

// fill copies from the pipe on demand, and returns why it stopped.
func (s *spool) fill(open func() (fs.File, error)) error {
	pipe, err := open()
	if err != nil {
		return err
	}
	defer pipe.Close()
	s.mu.Lock()
	s.pipe = pipe
	s.mu.Unlock()
	buffer := make([]byte, 256<<10)
	for {
		select {
		case <-s.closed:
			return fs.ErrClosed
		case <-s.want:
		}
		n, err := pipe.Read(buffer)
		if _, err := s.file.Write(buffer[:n]); err != nil {
			return fmt.Errorf("cannot keep it in a temporary file (see TMPDIR): %w", err)
		}
		s.grow(n, nil)
		if err != nil {
			return err
		}
	}
}

func (s *spool) grow(n int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.size += int64(n)
	s.err = err
	close(s.grown)
	s.grown = make(chan struct{})
}

// await waits until the spool is longer than offset, and returns its size.
func (s *spool) await(offset int64, stop func() bool) (int64, error) {
	const patience = 50 * time.Millisecond
	for {
		s.mu.Lock()
		size, err, grown := s.size, s.err, s.grown
		s.mu.Unlock()
		if size > offset {
			return size, nil
		}
		if err != nil {
			return size, err
		}
		if stop() {
			return size, ErrStopped
		}
		select {
		case s.want <- struct{}{}:
		default:
		}
		select {
		case <-grown:
		case <-time.After(patience):
		}
	}
}

func (s *spool) close() {
	close(s.closed)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pipe != nil {
		_ = s.pipe.Close() // ends a read that is waiting
	}
	CloseTemp(s.file)
}

type spoolReader struct {
	spool  *spool
	offset int64
	stop   func() bool
}

func (r *spoolReader) Read(p []byte) (int, error) {
	size, err := r.spool.await(r.offset, r.stop)
	if err != nil {
		return 0, err
	}
	n, err := r.spool.file.ReadAt(p[:min(int64(len(p)), size-r.offset)], r.offset)
	r.offset += int64(n)
	return n, err
}

// whole waits for the end of the pipe.
func (r *spoolReader) whole() (*io.SectionReader, error) {
	var size int64
	var err error
	for err == nil {
		size, err = r.spool.await(size, r.stop)
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return io.NewSectionReader(r.spool.file, 0, size), nil
}

// TempFile returns a file that, where the system allows it, has no name, so
// that not even a kill leaves it behind.
func TempFile() (*os.File, error) {
	file, err := os.CreateTemp("", "flatsift-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary file (see TMPDIR): %w", err)
	}
	_ = os.Remove(file.Name()) // Windows refuses; CloseTemp tries again
	return file, nil
}

// CloseTemp closes and removes a file that TempFile gave.
func CloseTemp(file *os.File) {
	_ = file.Close()
	if runtime.GOOS == "windows" {
		_ = os.Remove(file.Name())
	}
}
