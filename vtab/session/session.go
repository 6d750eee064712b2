// Package session is a connection to SQLite that has the flatfile module, runs
// whole statements, and tells what its tables have read.
//
// It registers the database/sql driver "flatsift", which package vtab describes.
//
// It serves the flatsift command and the packages beside it. Its exported names
// may change in any release.
package session

import (
	"io/fs"
	"os"
	"strings"
	"sync/atomic"

	"github.com/flatsift/flatsift/vtab/internal/function"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
	"github.com/flatsift/flatsift/vtab/internal/rewrite"
	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/table"
)

// Session is a connection. It belongs to one goroutine at a time, but for
// Interrupt and Progress.
type Session struct {
	*modernc.Conn
	tables   *table.Connection
	files    *source.Files
	rewriter rewrite.Rewriter

	beside    atomic.Pointer[Session] // the latest from OpenBeside
	standsFor string                  // see StandFor
}

// Open opens or creates a database, in which the file name - reads stdin, unless that is nil.
func Open(path string, stdin *os.File) (*Session, error) { return open(path, filesOf(stdin)) }

func filesOf(stdin *os.File) *source.Files { return &source.Files{Stdin: stdin, Remember: true} }

func open(path string, files *source.Files) (*Session, error) {
	conn, err := modernc.Open(path)
	if err != nil {
		return nil, err
	}
	return newSession(conn, map[string]*source.Files{table.ModuleName: files})
}

// newSession takes over a connection, and gives it a module for each name.
func newSession(conn *modernc.Conn, modules map[string]*source.Files) (*Session, error) {
	s := &Session{Conn: conn, tables: &table.Connection{}, files: modules[table.ModuleName]}
	extension := s.tables.Extension(modules)
	extension.Modules = append(extension.Modules, function.Series())
	if err := install(conn, extension); err != nil {
		conn.Close()
		return nil, err
	}
	s.rewriter = rewrite.Rewriter{Conn: conn, Tables: s.tables, Functions: function.All(), Connect: openScratch}
	return s, nil
}

// install gives a connection an extension and the SQL functions.
func install(conn *modernc.Conn, extension host.Extension) error {
	if err := conn.Install(extension); err != nil {
		return err
	}
	return conn.CreateFunctions(function.All()...)
}

// openScratch opens a connection in memory that evaluates expressions as a session does.
func openScratch() (*modernc.Conn, error) {
	conn, err := modernc.Open(":memory:")
	if err != nil {
		return nil, err
	}
	if err := install(conn, new(table.Connection).Extension(nil)); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// Create makes a temporary flatfile table.
func (s *Session) Create(name string, d Definition) error {
	return s.Exec("CREATE VIRTUAL TABLE temp." + Name(name) + " USING " + table.ModuleName + "(" + strings.Join(d.Arguments(), ", ") + ")")
}

// Describe returns all that is known of a flatfile table. It reads no more of the
// first file than detection does.
func (s *Session) Describe(name string) (*Description, error) {
	t, err := s.tables.Open(s.Database(), name)
	if err != nil {
		return nil, err
	}
	return t.Describe()
}

// Notes returns the notes on an open flatfile table, without reading its file again.
func (s *Session) Notes(name string) []Note {
	t := s.tables.Find(name)
	if t == nil {
		return nil
	}
	return t.Notes()
}

// TakeReads returns what was read since the last call. Of several scans of a
// table, it gives the one that saw the most.
func (s *Session) TakeReads() []Read { return s.tables.TakeReads() }

// Progress says how far the latest scan has come.
func (s *Session) Progress() Progress {
	if other := s.beside.Load(); other != nil {
		return other.Progress()
	}
	return s.tables.Progress()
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
