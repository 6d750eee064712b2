package outfile

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Fresh is a file that is being written, and that is to take a name which no other
// file has. It is for a database, where replacing one that another process has
// made in the meantime would lose data.
type Fresh struct{ file File }

// CreateFresh starts a file with at most the given permissions.
func CreateFresh(name string, permissions fs.FileMode) (*Fresh, error) {
	f := &Fresh{file: File{name: name}}
	if err := f.file.openNew(name, permissions); err != nil {
		return nil, err
	}
	if err := f.tryLink(); err != nil {
		f.Discard()
		return nil, f.file.withName(err)
	}
	return f, nil
}

// tryLink fails on a file system that has no hard links, before any work is done.
func (f *Fresh) tryLink() error {
	if f.file.temporary == "" {
		return nil
	}
	trial := f.file.temporaryName()
	if err := os.Link(f.file.temporary, trial); err != nil {
		return err
	}
	return os.Remove(trial)
}

// WriteAt also has the system begin to store the bytes, so that Sync has little left to wait for.
func (f *Fresh) WriteAt(p []byte, offset int64) (int, error) {
	n, err := f.file.file.WriteAt(p, offset)
	startStoring(f.file.file, offset, int64(n))
	return n, f.file.withName(err)
}

// Sync makes sure that the content is stored.
func (f *Fresh) Sync() error { return f.file.Sync() }

// Link gives the file its name, after Sync. It fails if the name is taken.
func (f *Fresh) Link() error {
	var err error
	if f.file.temporary == "" {
		err = giveName(f.file.file, f.file.path)
	} else {
		err = os.Link(f.file.temporary, f.file.path)
	}
	if err != nil {
		return f.file.withName(err)
	}
	f.Discard()
	syncFolder(filepath.Dir(f.file.path))
	return nil
}

// Discard drops the file, unless it has its name. It can be called again.
func (f *Fresh) Discard() { f.file.Discard() }

// syncFolder makes a new name last through a loss of power. Like SQLite, it accepts
// that some systems cannot sync a folder.
func syncFolder(path string) {
	folder, err := os.Open(path)
	if err != nil {
		return
	}
	defer folder.Close()
	_ = folder.Sync()
}

// RemoveEmptyDatabase removes the file that opening a new database has left, unless it
// has content, or a journal that shows that another process is filling it.
func RemoveEmptyDatabase(path string) {
	_, journalErr := os.Stat(path + "-journal")
	info, err := os.Stat(path) // after the journal, which goes only once the content is there
	if journalErr != nil && err == nil && info.Size() == 0 {
		_ = os.Remove(path) // an empty file is no loss if it stays
	}
}
