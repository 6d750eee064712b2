package session

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/source"
)

// OpenDatabase is Open for a database that a user names, or for one in memory if
// path is "". It fails at once, and with the path, for a file that is no database,
// and its statements wait a little for a lock that another process holds.
func OpenDatabase(path string, stdin *os.File) (*Session, error) {
	return openDatabase(path, filesOf(stdin))
}

// OpenBeside is OpenDatabase for a session that takes over the reading from s. It
// can read a pipe again that s has read, and s reports its progress. Closing either
// drops what was read from pipes.
func (s *Session) OpenBeside(path string) (*Session, error) {
	other, err := openDatabase(path, s.files)
	if err != nil {
		return nil, err
	}
	s.beside.Store(other)
	return other, nil
}

// StandFor makes DatabaseFiles list a database that is yet to be made from this one.
func (s *Session) StandFor(path string) { s.standsFor = path }

func openDatabase(path string, files *source.Files) (*Session, error) {
	if path != "" {
		if err := refuseForeignJournal(path); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	s, err := open(cmp.Or(path, ":memory:"), files)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// The second statement is the first to read the file.
	for _, pragma := range []string{"PRAGMA busy_timeout = 3000", "PRAGMA schema_version"} {
		if err := s.Exec(pragma); err != nil {
			s.Close()
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return s, nil
}

// DatabaseFiles returns the paths of the main database and of those that are attached.
func (s *Session) DatabaseFiles() (paths []string) {
	if s.standsFor != "" {
		paths = append(paths, s.standsFor)
	}
	// This pragma reads no database, so a lock does not fail it.
	_ = s.Each("PRAGMA database_list", nil, func(row []Value) error {
		if path := row[2].String(); path != "" {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// IsUnused reports whether there is no file of a database's name, nor of that of its journals.
func IsUnused(database string) bool {
	for _, suffix := range append(slices.Collect(maps.Keys(journalSignatures)), "") {
		if _, err := os.Lstat(database + suffix); !errors.Is(err, fs.ErrNotExist) {
			return false
		}
	}
	return true
}

// IsDatabase reports whether a file is a SQLite database. It is not for one that is
// open: closing any descriptor of a file drops its POSIX locks.
func IsDatabase(name string) bool {
	const signature = "SQLite format 3\x00"
	return string(firstBytes(name, len(signature))) == signature
}

// journalSignatures holds how the files begin that SQLite keeps beside a database,
// by the suffix of their name. Any of them may also begin with zeros.
//
// See https://sqlite.org/fileformat2.html and https://sqlite.org/walformat.html.
var journalSignatures = map[string][]string{
	"-journal": {"\xd9\xd5\x05\xf9"},
	"-wal":     {"\x37\x7f\x06\x82", "\x37\x7f\x06\x83"},
	"-shm":     {"\x18\xe2\x2d\x00", "\x00\x2d\xe2\x18"},
}

// refuseForeignJournal fails if some other file, such as a source, has the name of
// a database's journal. Opening the database would delete or overwrite it.
func refuseForeignJournal(database string) error {
	if resolved, err := filepath.EvalSymlinks(database); err == nil {
		database = resolved
	}
	for suffix, signatures := range journalSignatures {
		head := firstBytes(database+suffix, len(signatures[0]))
		isSQLites := slices.ContainsFunc(signatures, func(s string) bool { return bytes.HasPrefix([]byte(s), head) })
		if !isSQLites && len(bytes.Trim(head, "\x00")) > 0 {
			return fmt.Errorf("%s has the name of this database's journal, so SQLite would delete it; rename it", database+suffix)
		}
	}
	return nil
}

// firstBytes returns up to count bytes of a regular file, and none if it cannot be read.
func firstBytes(name string, count int) []byte {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	head := make([]byte, count)
	n, _ := file.ReadAt(head, 0)
	return head[:n]
}
