package vtab

import (
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/flatsift/flatsift/vtab/bridge"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/source"
)

// Session is a connection that has the flatfile module, and tells what its
// tables have read.
type Session struct {
	*bridge.Conn
	files  *source.Files
	tables []*table
	reads  []Read

	mu       sync.Mutex // guards progress
	progress Progress
}

// Tally accounts for the lines and rows of a table.
type Tally = record.Tally

// Read is what statements read of one table.
type Read struct {
	Table string
	Tally
	Explained bool   // they mentioned one of its _error columns
	Notes     []Note // on the table, and on the columns that they read
}

// Progress says how far the latest scan has come.
type Progress struct {
	Bytes, Total int64 // as the files are stored; Total is 0 if one is a pipe
	Rows, Bad    int64
}

// OpenSession opens a database in which the file name - reads stdin, unless that is nil.
func OpenSession(path string, stdin *os.File) (*Session, error) {
	conn, err := bridge.Open(path)
	if err != nil {
		return nil, err
	}
	s := &Session{Conn: conn, files: &source.Files{Stdin: stdin, Remember: true}}
	if err := conn.CreateModule(moduleName, &module{files: s.files, session: s}); err != nil {
		conn.Close()
		return nil, err
	}
	return s, nil
}

// TakeReads returns what was read since the last call. Of several scans of a
// table, it gives the one that saw the most.
func (s *Session) TakeReads() []Read {
	reads := s.reads
	s.reads = nil
	s.mu.Lock()
	defer s.mu.Unlock()
	s.progress = Progress{}
	return reads
}

// Progress can be called from any goroutine.
func (s *Session) Progress() Progress {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.progress
}

// Expand returns the files that the paths and globs name.
func (s *Session) Expand(patterns []string) ([]string, error) { return s.files.Expand(patterns) }

// HasRead reports whether the file was the source of a table.
func (s *Session) HasRead(file fs.FileInfo) bool { return s.files.HasRead(file) }

// Watch returns a function that fails if one of the files has changed since it
// was next opened.
func (s *Session) Watch(names []string) (unchanged func() error) {
	s.files.Forget(names)
	return func() error {
		for _, name := range names {
			if err := s.files.Unchanged(name); err != nil {
				return err
			}
		}
		return nil
	}
}

// The methods below are called by tables, whose session may be nil.

func (s *Session) add(t *table) {
	if s != nil {
		s.tables = append(s.tables, t)
	}
}

func (s *Session) remove(t *table) {
	if s != nil {
		s.tables = slices.DeleteFunc(s.tables, func(other *table) bool { return other == t })
	}
}

func (s *Session) advance(scanner *scan.Scanner, total int64) {
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.progress = Progress{scanner.Read, total, scanner.Tally.Rows, scanner.Tally.Bad}
	}
}

func (s *Session) record(t *table, seen Tally, p *plan.Plan) {
	if s == nil {
		return
	}
	i := slices.IndexFunc(s.reads, func(r Read) bool { return r.Table == t.name.Name })
	if i < 0 {
		i, s.reads = len(s.reads), append(s.reads, Read{Table: t.name.Name})
	}
	r := &s.reads[i]
	r.Explained = r.Explained || p.Explains
	for _, note := range t.notesFor(p) {
		if !slices.ContainsFunc(r.Notes, func(known Note) bool { return known.Column == note.Column && known.Reason == note.Reason }) {
			r.Notes = append(r.Notes, note)
		}
	}
	if seen.Lines() >= r.Lines() {
		r.Tally = seen
	}
}
