package shell

import (
	"cmp"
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
	statement, err := s.session.Prepare(sql)
	for err != nil {
		if added, err := s.addNamedFile(sql, err); !added {
			return 0, err
		}
		statement, err = s.session.Prepare(sql)
	}
	if statement == nil {
		return len(sql), nil
	}
	err = s.show(statement)
	statement.Close()
	reads := s.session.TakeReads()
	if err == nil {
		s.notice(reads)
	}
	if s.timer {
		s.stderr.say(render.Dim, fmt.Sprintf("time: %.3f s", time.Since(began).Seconds()))
	}
	return statement.Length, err
}

// show runs a statement and writes its result, if it has one. A long result is
// formatted on another goroutine while SQLite goes on.
func (s *Shell) show(statement *session.Stmt) error {
	columns := statement.Columns()
	if len(columns) == 0 {
		return statement.Each(nil, func([]session.Value) error { return nil })
	}
	const firstRows, cellsPerBlock = 64, 32 << 10
	first := &session.Block{}
	more, err := statement.Fill(first, firstRows)
	if err != nil && len(first.Rows) == 0 {
		return err
	}
	to, options := s.results()
	w := render.NewWriter(to, columns, options)
	err = cmp.Or(err, w.Write(first))
	if more && err == nil {
		err = stream(statement, w, cellsPerBlock/len(columns))
	}
	if err == nil {
		return w.Close()
	}
	if s.once == nil && s.output != nil {
		s.output.spoilt = fmt.Errorf("%s was not written, since it would hold part of a result that failed", s.output.name)
	}
	return err
}

// stream writes the rest of a result. Blocks of rows go round between this
// goroutine, which fills them, and one that writes them.
func stream(statement *session.Stmt, w *render.Writer, rows int) (err error) {
	const blocks = 4
	free, full, written := make(chan *session.Block, blocks), make(chan *session.Block, blocks), make(chan error, 1)
	for range blocks {
		free <- &session.Block{}
	}
	go func() {
		defer close(free)
		var err error
		for b := range full {
			err = w.Write(b)
			if err != nil {
				break
			}
			free <- b
		}
		written <- err
	}()
	for b := range free {
		var more bool
		more, err = statement.Fill(b, rows)
		full <- b
		if !more {
			break
		}
	}
	close(full)
	return cmp.Or(<-written, err)
}
