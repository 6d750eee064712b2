package outfile

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/flatsift/flatsift/vtab/session"
)

// Guard knows the files that output must not replace.
type Guard struct {
	Session *session.Session // whose databases and sources are protected
	Inputs  []string         // other files, such as scripts and sources that are not yet read
}

var journalSuffix = regexp.MustCompile(`-(journal|wal|shm)$`)

// Check fails for an input, any database, the journal of an open one, and a file that is read-only.
func (g Guard) Check(name string) error {
	if isAmong(journalSuffix.ReplaceAllString(name, ""), g.Session.DatabaseFiles()) {
		return fmt.Errorf("%s belongs to a database, and is never written over; choose another name", name)
	}
	info, _ := os.Stat(name) // nil if there is nothing to replace
	if info == nil || !info.Mode().IsRegular() {
		return nil
	}
	stdin, _ := os.Stdin.Stat()
	switch {
	case g.Session.HasRead(info) || os.SameFile(info, stdin) || isAmong(name, g.Inputs):
		return fmt.Errorf("%s is one of this command's inputs, and is never written; choose another name", name)
	case session.IsDatabase(name):
		return fmt.Errorf("%s is a database, and is never written over; choose another name", name)
	case info.Mode().Perm()&0o200 == 0:
		return fmt.Errorf("%s is read-only", name)
	}
	return nil
}

func isAmong(name string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool { return SamePlace(name, other) })
}

// SameFile reports whether two names are those of one file that exists.
func SameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// SamePlace reports whether two names are those of one file, which need not exist yet.
func SamePlace(a, b string) bool {
	sameName := filepath.Base(a) == filepath.Base(b) && SameFile(filepath.Dir(a), filepath.Dir(b))
	return sameName || SameFile(a, b)
}
