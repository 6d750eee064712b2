package session

import "github.com/flatsift/flatsift/vtab/internal/table"

// Table returns a flatfile table, for a package beside this one that reads its batches itself.
func (s *Session) Table(name string) (*table.Table, error) { return s.tables.Open(s.Database(), name) }
