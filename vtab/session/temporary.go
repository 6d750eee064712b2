package session

import (
	"cmp"
	"context"
	"errors"
)

// WithTable makes a temporary flatfile table for the length of a call to use.
func (s *Session) WithTable(ctx context.Context, name string, d Definition, use func(about *Description) error) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	if err := s.Create(name, d); err != nil {
		return err
	}
	about, err := s.describeNew(name)
	if err == nil {
		err = use(about)
	}
	s.TakeReads()
	return cmp.Or(err, s.dropTemporary(name))
}

func (s *Session) describeNew(name string) (*Description, error) {
	t, err := s.Table(name)
	if err != nil {
		return nil, err
	}
	return t.DescribeNew()
}

// dropTemporary removes a table, even while the session is being interrupted.
func (s *Session) dropTemporary(name string) error {
	sql := "DROP TABLE IF EXISTS temp." + Name(name)
	first := s.Exec(sql)
	for err := first; errors.Is(err, ErrInterrupted); {
		s.ClearInterrupt()
		err = s.Exec(sql)
	}
	return first
}

// Scan calls pass, which is to read one flatfile table, and returns that table's
// tally. After an error the tally is of what had been read, as far as that is known.
func (s *Session) Scan(ctx context.Context, pass func() error) (Tally, error) {
	// SQLite forgets an interrupt that comes between two statements.
	if ctx.Err() != nil {
		return Tally{}, ErrInterrupted
	}
	s.TakeReads()
	err := pass()
	reads := s.TakeReads()
	if len(reads) == 0 {
		return Tally{}, err
	}
	return reads[0].Tally, err
}

// OpenScratch opens a database of one table, for more rows than memory should hold.
// It moves to a temporary file as it grows, and is gone when it is closed.
func OpenScratch(createTable string) (*Session, error) {
	s, err := Open("", nil)
	if err != nil {
		return nil, err
	}
	for _, sql := range []string{"PRAGMA cache_size = -32000", createTable, "BEGIN"} {
		if err := s.Exec(sql); err != nil {
			s.Close()
			return nil, err
		}
	}
	return s, nil
}

// OrInMemory returns s, or if that is nil a session in memory. Done closes only the latter.
func OrInMemory(s *Session) (_ *Session, done func(), err error) {
	if s != nil {
		return s, func() {}, nil
	}
	s, err = Open(":memory:", nil)
	if err != nil {
		return nil, nil, err
	}
	return s, s.Close, nil
}
