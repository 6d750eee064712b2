package session

import "github.com/flatsift/flatsift/vtab/internal/misuse"

// CheckUse returns an error if a statement that has been compiled takes a flatfile
// column for another type than it has, so that its answer would be wrong: text of
// mostly numbers for a number, or a BOOLEAN for a word.
func (s *Session) CheckUse(sql string) error { return misuse.Check(s.Conn, s.tables, sql) }
