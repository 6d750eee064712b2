package shell

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/flatsift/flatsift/vtab/session"
)

// outputFile is a file that takes its place only when it is complete.
type outputFile struct {
	file   *os.File
	name   string // as it was given
	path   string // where it is to go; "" for a device or a pipe, which is written directly
	hidden string // its name meanwhile, if it needs one
	spoilt error  // why it must not take its place
}

func (s *Shell) createOutput(name string) (*outputFile, error) {
	if session.IsArchive(name) {
		return nil, fmt.Errorf("%s is named as an archive, but flatsift writes plain text; choose another name", name)
	}
	o := &outputFile{name: name, path: name}
	if err := s.refuseToReplace(name); err != nil {
		return nil, err
	}
	info, err := os.Stat(name)
	switch {
	case err != nil:
	case !info.Mode().IsRegular() || isStandardStream(info):
		o.path = ""
		o.file, err = os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
		return o, err
	default:
		if o.path, err = filepath.EvalSymlinks(name); err != nil {
			return nil, err
		}
	}
	if o.file, err = createUnnamed(filepath.Dir(o.path)); err != nil {
		o.hidden = o.sibling()
		if o.file, err = os.OpenFile(o.hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
			return nil, o.blame(err)
		}
	}
	if info != nil { // what is private stays so
		if err := o.file.Chmod(info.Mode().Perm()); err != nil {
			o.discard()
			return nil, o.blame(err)
		}
	}
	return o, nil
}

func isStandardStream(info fs.FileInfo) bool {
	return slices.ContainsFunc([]*os.File{os.Stdout, os.Stderr}, func(f *os.File) bool {
		stream, err := f.Stat()
		return err == nil && os.SameFile(info, stream)
	})
}

func sameFile(a, b string) bool {
	first, err1 := os.Stat(a)
	second, err2 := os.Stat(b)
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}

var journal = regexp.MustCompile(`-(journal|wal|shm)$`)

// refuseToReplace fails for a source, a script, any database, and a file that is read-only.
func (s *Shell) refuseToReplace(name string) error {
	info, _ := os.Stat(name) // nil if there is nothing to replace
	stdin, _ := os.Stdin.Stat()
	attached, _ := s.strings("SELECT file FROM pragma_database_list") // none, if it is locked
	switch base := journal.ReplaceAllString(name, ""); {
	case sameFile(base, s.database) || slices.ContainsFunc(attached, func(path string) bool { return sameFile(base, path) }):
		return fmt.Errorf("%s belongs to a database, and is never written over; choose another name", name)
	case info == nil || !info.Mode().IsRegular():
	case s.session.HasRead(info) || os.SameFile(info, stdin) || slices.ContainsFunc(s.reserved, func(other string) bool { return sameFile(name, other) }):
		return fmt.Errorf("%s is one of this command's inputs, and is never written; choose another name", name)
	case isDatabase(name):
		return fmt.Errorf("%s is a database, and is never written over; choose another name", name)
	case info.Mode().Perm()&0o200 == 0:
		return fmt.Errorf("%s is read-only", name)
	}
	return nil
}

// isDatabase is not for one that is open: closing any descriptor of a file drops its POSIX locks.
func isDatabase(name string) bool {
	const signature = "SQLite format 3\x00"
	return string(firstBytes(name, len(signature))) == signature
}

func (o *outputFile) sibling() string {
	return filepath.Join(filepath.Dir(o.path), ".flatsift-"+rand.Text())
}

func (o *outputFile) blame(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return fmt.Errorf("%s: %w", o.name, err)
	}
	return nil
}

func (o *outputFile) Write(p []byte) (int, error) {
	n, err := o.file.Write(p)
	return n, o.blame(err)
}

// sync makes sure that the content is stored, so that only a rename is left.
func (o *outputFile) sync() error {
	if o.path == "" {
		return nil
	}
	return o.blame(o.file.Sync())
}

// finishOutput puts a file in its place, if there is one, and forgets it.
func (s *Shell) finishOutput(slot **outputFile) error {
	o := *slot
	if *slot = nil; o == nil {
		return nil
	}
	defer o.discard()
	if o.path == "" {
		return nil
	}
	if err := cmp.Or(o.spoilt, s.refuseToReplace(o.name)); err != nil {
		return err
	}
	if _, err := os.Stat(o.path); err == nil { // a crash must not leave less than there was
		if err := o.sync(); err != nil {
			return err
		}
	}
	if o.hidden == "" {
		o.hidden = o.sibling()
		if err := giveName(o.file, o.hidden); err != nil {
			return o.blame(err)
		}
	}
	if err := o.file.Close(); err != nil {
		return o.blame(err)
	}
	return o.blame(os.Rename(o.hidden, o.path))
}

// discard drops a file, which may be nil, unless it has taken its place.
func (o *outputFile) discard() {
	if o == nil {
		return
	}
	if _ = o.file.Close(); o.hidden != "" {
		_ = os.Remove(o.hidden)
	}
}
