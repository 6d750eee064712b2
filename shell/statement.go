package shell

import (
	"fmt"
	"time"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/session"
)

// command runs a statement or a dot command, and then ends a .once that was waiting for it.
func (s *Shell) command(run func() error) error {
	once := s.once
	err := s.busy(run)
	if once == nil || once != s.once {
		return err
	}
	if err != nil {
		s.once.discard()
		s.once = nil
		return err
	}
	return s.finishOutput(&s.once)
}

// statement runs the first statement of sql. It returns the statement's length,
// or 0 if it does not compile.
func (s *Shell) statement(sql string) (length int, err error) {
	began := time.Now()
	statement, err := s.session.Compile(sql)
	for err != nil {
		if added, err := s.addNamedFile(sql, err); !added {
			return 0, s.suggest(sql, err)
		}
		statement, err = s.session.Compile(sql)
	}
	if statement == nil {
		return len(sql), nil
	}
	length = statement.Length()
	err = s.session.CheckUse(sql[:length])
	if err == nil {
		err = s.show(statement)
	}
	statement.Close()
	reads := s.session.TakeReads()
	if err == nil {
		s.notice(reads)
	}
	if s.timer {
		s.stderr.say(render.Dim, fmt.Sprintf("time: %.3f s", time.Since(began).Seconds()))
	}
	return length, err
}

// show runs a statement and writes its result, if it has one.
func (s *Shell) show(statement *session.Statement) error {
	columns := statement.Columns()
	if len(columns) == 0 {
		return statement.EachBlock(nil, func(*session.Block) error { return nil })
	}
	to, options := s.results()
	if err := s.claimDestination(options.Format); err != nil {
		return err
	}
	options.Origins = statement.Origins()
	w := render.NewWriter(to, columns, options) // it holds the header back until it has rows, or is closed
	defer w.Discard()
	begun := false
	err := statement.EachBlock(nil, func(b *session.Block) error {
		if len(b.Rows) == 0 {
			return nil
		}
		begun = true
		return w.Write(b)
	})
	if err == nil {
		err = w.Close()
	}
	if err != nil && (begun || options.Format.IsBinary()) && s.once == nil && s.output != nil {
		s.output.incomplete = fmt.Errorf("%s was not written, since it would hold part of a result that failed", s.output.name)
	}
	return err
}
