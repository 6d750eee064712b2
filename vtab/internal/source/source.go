// Package source turns file names into streams of UTF-8 text: it expands globs,
// unpacks archives and decodes other encodings. It never writes to a source.
package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
)

// ErrStopped is the error of a read that was told to stop waiting.
var ErrStopped = errors.New("interrupted")

// Stdin is the name of standard input.
const Stdin = "-"

// Files opens the sources of one connection. It keeps what it has read from
// pipes, so that they can be read again, until it is closed. It is safe for
// concurrent use.
type Files struct {
	FS    fs.FS    // all that can be read; nil for the operating system's files
	Stdin *os.File // what the name - reads, if anything
	// Remember keeps a note of each file that is opened, for HasRead and Unchanged.
	Remember bool

	mu     sync.Mutex
	spools map[string]*spool
	opened map[string]fs.FileInfo // the regular files, as they first were
}

// Expand returns the files that the patterns name, in order.
func (f *Files) Expand(patterns []string) ([]string, error) {
	var names []string
	for _, pattern := range patterns {
		_, err := f.stat(pattern)
		if err == nil || f.spooled(pattern) != nil {
			names = append(names, pattern)
			continue
		}
		if !strings.ContainsAny(pattern, "*?[{") {
			return nil, named(pattern, err)
		}
		matches, err := f.glob(pattern)
		if err == nil && len(matches) == 0 {
			err = errors.New("no file matches")
		}
		if err != nil {
			return nil, named(pattern, err)
		}
		slices.Sort(matches)
		names = append(names, slices.Compact(matches)...)
	}
	return names, nil
}

// Size returns the bytes that the files take, or 0 if one is a pipe.
func (f *Files) Size(names []string) (size int64) {
	for _, name := range names {
		info, err := f.stat(name)
		if err != nil || !info.Mode().IsRegular() {
			return 0
		}
		size += info.Size()
	}
	return size
}

// HasRead reports whether info is that of a file that was opened as a source.
func (f *Files) HasRead(info fs.FileInfo) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, opened := range f.opened {
		if os.SameFile(opened, info) {
			return true
		}
	}
	return false
}

// Unchanged returns an error if a file is no longer as it was when first opened.
func (f *Files) Unchanged(name string) error {
	f.mu.Lock()
	before := f.opened[name]
	f.mu.Unlock()
	if before == nil {
		return nil
	}
	return named(name, f.unchanged(name, before))
}

// Forget makes the next opening of each file its first.
func (f *Files) Forget(names []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, name := range names {
		delete(f.opened, name)
	}
}

// Close drops what was read from pipes.
func (f *Files) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range f.spools {
		s.close()
	}
	f.spools = nil
}

func (f *Files) unchanged(name string, before fs.FileInfo) error {
	now, err := f.stat(name)
	// Files that are not the operating system's have no identity, even with themselves.
	if err != nil || now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime()) ||
		os.SameFile(before, before) && !os.SameFile(before, now) {
		return errors.New("the file changed while it was being read")
	}
	return nil
}

func (f *Files) isStdin(name string) bool { return name == Stdin && f.Stdin != nil }

func (f *Files) stat(name string) (fs.FileInfo, error) {
	switch {
	case f.isStdin(name):
		return f.Stdin.Stat()
	case f.FS == nil:
		return os.Stat(name)
	case !fs.ValidPath(name):
		return nil, errors.New("the path is not within this module's files")
	}
	return fs.Stat(f.FS, name)
}

func (f *Files) open(name string) (fs.File, error) {
	switch {
	case f.isStdin(name):
		return f.Stdin, nil
	case f.FS == nil:
		return os.Open(name)
	}
	return f.FS.Open(name)
}

func (f *Files) spooled(name string) *spool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.spools[name]
}

// named puts a file's name before an error, in place of the operation's.
func named(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := err.(*fs.PathError); ok && pathError.Path == name { //nolint:errorlint // a wrapped one is about another file
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
