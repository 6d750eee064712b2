// Package outfile writes files that take their place only when they are complete,
// and never that of an input or a database.
//
// It serves the flatsift command and the targets of a load. Its exported names
// may change in any release.
package outfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/term"

	"github.com/flatsift/flatsift/vtab/session"
)

// usualPermissions are those of a new file, before the umask.
const usualPermissions = 0o666

// File is a file that is being written. Commit puts it in its place.
type File struct {
	file      *os.File
	name      string // as it was given
	path      string // where it is to go; "" for a device or a pipe, which is written directly
	temporary string // its name meanwhile, if it needs one
	check     func(name string) error
}

// Create starts a file. Check, such as [Guard.Check], can forbid the name. It is
// asked now and again by Commit, since more may have been read by then.
func Create(name string, check func(name string) error) (*File, error) {
	if session.IsArchive(name) {
		return nil, fmt.Errorf("%s is named as an archive, but flatsift writes plain text; choose another name", name)
	}
	if err := check(name); err != nil {
		return nil, err
	}
	f := &File{name: name, check: check}
	existing, err := os.Stat(name)
	switch {
	case err != nil:
		err = f.openNew(name, usualPermissions)
	case isStream(existing):
		f.file, err = os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	default:
		err = f.openReplacement(existing.Mode().Perm())
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// WouldReplace reports whether a File of this name would take the place of another.
func WouldReplace(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !isStream(info)
}

// isStream reports whether a file is a device or a pipe, or is where standard
// output or standard error goes.
func isStream(info fs.FileInfo) bool {
	if !info.Mode().IsRegular() {
		return true
	}
	return slices.ContainsFunc([]*os.File{os.Stdout, os.Stderr}, func(f *os.File) bool {
		stream, err := f.Stat()
		return err == nil && os.SameFile(info, stream)
	})
}

// openNew opens a file that can later be renamed to path.
func (f *File) openNew(path string, permissions fs.FileMode) error {
	f.path = path
	file, err := createUnnamed(filepath.Dir(path), permissions)
	if err != nil {
		f.temporary = f.temporaryName()
		file, err = os.OpenFile(f.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	}
	f.file = file
	return f.withName(err)
}

// openReplacement keeps the permissions of the old file, so that what is private stays so.
func (f *File) openReplacement(permissions fs.FileMode) error {
	path, err := filepath.EvalSymlinks(f.name)
	if err != nil {
		return err
	}
	if err := f.openNew(path, usualPermissions); err != nil {
		return err
	}
	if err := f.file.Chmod(permissions); err != nil {
		f.Discard()
		return f.withName(err)
	}
	return nil
}

func (f *File) temporaryName() string {
	return filepath.Join(filepath.Dir(f.path), ".flatsift-"+rand.Text())
}

// withName makes an error name the file as the user did, and not by its temporary name.
func (f *File) withName(err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("%s: %w", f.name, err)
}

// IsStream reports whether what is written goes straight out, so that Discard cannot take it back.
func (f *File) IsStream() bool { return f.path == "" }

// IsTerminal reports whether the file is a terminal, which binary data would garble.
func (f *File) IsTerminal() bool { return f.IsStream() && term.IsTerminal(int(f.file.Fd())) }

func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.withName(err)
}

// Sync makes sure that the content is stored, so that only a rename is left for Commit.
func (f *File) Sync() error {
	if f.IsStream() {
		return nil
	}
	return f.withName(f.file.Sync())
}

// Commit closes the file and puts it in its place. If it fails, the file is discarded.
func (f *File) Commit() error {
	defer f.Discard()
	if f.IsStream() {
		return nil
	}
	if err := f.check(f.name); err != nil {
		return err
	}
	if _, err := os.Stat(f.path); err == nil { // a crash must not leave less than there was
		if err := f.Sync(); err != nil {
			return err
		}
	}
	if f.temporary == "" {
		f.temporary = f.temporaryName()
		if err := giveName(f.file, f.temporary); err != nil {
			return f.withName(err)
		}
	}
	if err := f.file.Close(); err != nil {
		return f.withName(err)
	}
	return f.withName(os.Rename(f.temporary, f.path))
}

// Discard drops the file, unless it has taken its place. It can be called again.
func (f *File) Discard() {
	_ = f.file.Close()
	if f.temporary != "" {
		_ = os.Remove(f.temporary)
	}
}
