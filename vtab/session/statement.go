package session

import (
	"cmp"
	"errors"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
	"github.com/flatsift/flatsift/vtab/internal/rewrite"
	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// Statement is a compiled statement. Where it can, it has the workers of a scan
// filter, group and sort, in place of SQLite's one thread. The result is the same.
type Statement struct {
	session *Session
	written *modernc.Stmt
	parsed  *rewrite.Statement // nil if there is nothing to rewrite
}

// Compile compiles the first statement of sql. It returns nil if there is none.
func (s *Session) Compile(sql string) (*Statement, error) {
	written, err := s.Prepare(sql)
	if written == nil {
		return nil, err
	}
	statement := &Statement{session: s, written: written}
	if s.namesFlatfileTable(sql[:written.Length]) {
		statement.parsed = rewrite.Parse(sql[:written.Length])
	}
	return statement, nil
}

// namesFlatfileTable spares other statements the cost of trying to rewrite them.
// SQLite has opened the tables that a statement names by the time it is prepared.
func (s *Session) namesFlatfileTable(sql string) bool {
	return len(s.tables.Tables()) > 0 && slices.ContainsFunc(sqltext.Tokens(sql), func(t sqltext.Token) bool { return s.tables.Find(t.Text) != nil })
}

// Length returns how many bytes of the SQL that it was compiled from the statement takes.
func (st *Statement) Length() int { return st.written.Length }

// Columns returns the names of the result's columns.
func (st *Statement) Columns() []string { return st.written.Columns() }

// Close releases the statement.
func (st *Statement) Close() { st.written.Close() }

// Rows is one run of a statement. It must be closed before the statement is run again.
type Rows struct {
	stmt *modernc.Stmt // gives the rows, unless the run does
	run  *rewrite.Run  // nil if the statement runs as it was written
	// reason says why there is no run, if one was tried.
	reason error

	block *Block // of the run, that Next is going through
	at    int
	row   []Value
}

// Start begins a run of the statement, with a value for each of its parameters.
func (st *Statement) Start(arguments []Value) (*Rows, error) {
	rows := &Rows{stmt: st.written}
	if st.parsed != nil {
		padded := append(slices.Clone(arguments), make([]Value, max(len(st.written.Parameters())-len(arguments), 0))...)
		rows.run, rows.reason = st.session.rewriter.Start(st.parsed, padded)
	}
	switch {
	case errors.Is(rows.reason, ErrInterrupted):
		return nil, rows.reason
	case rows.run != nil:
		rows.stmt = rows.run.Stmt
		return rows, nil
	}
	return rows, st.written.Bind(arguments)
}

// Next returns the next row, which expires with the next call, or nil at the end.
func (r *Rows) Next() ([]Value, error) {
	if r.stmt != nil {
		return r.stmt.Step()
	}
	if r.block == nil || r.at == len(r.block.Rows) {
		var err error
		if r.block, err = r.run.Rows.Next(); r.block == nil {
			return nil, err
		}
		r.at = 0
	}
	r.row = r.row[:0]
	for column := range r.block.Columns {
		r.row = append(r.row, r.block.Get(column, r.block.Rows[r.at]))
	}
	r.at++
	return r.row, nil
}

// Close ends the run.
func (r *Rows) Close() {
	if r.run != nil {
		r.run.Close()
	} else {
		r.stmt.Reset()
	}
}

// Query runs one statement, and calls do with each row, which expires with the call.
func (s *Session) Query(sql string, arguments []Value, do func(row []Value) error) error {
	statement, err := s.Compile(sql)
	if statement == nil {
		return err
	}
	defer statement.Close()
	rows, err := statement.Start(arguments)
	if err != nil {
		return err
	}
	defer rows.Close()
	for {
		row, err := rows.Next()
		if row == nil {
			return err
		}
		if err := do(row); err != nil {
			return err
		}
	}
}

// EachBlock runs the statement, and calls do with each block of its result, which
// expires with the call. The calls come one at a time, but perhaps from another
// goroutine, so that a long result is written out while SQLite goes on.
func (st *Statement) EachBlock(arguments []Value, do func(*Block) error) error {
	rows, err := st.Start(arguments)
	if err != nil {
		return err
	}
	defer rows.Close()
	if rows.stmt != nil {
		return stepBlocks(rows.stmt, do)
	}
	for {
		b, err := rows.run.Rows.Next()
		if b == nil {
			return err
		}
		if err := do(b); err != nil {
			return err
		}
	}
}

// stepBlocks makes its first block small, so that a slow query shows something soon.
func stepBlocks(stmt *modernc.Stmt, do func(*Block) error) error {
	const firstRows, cellsPerBlock = 64, 32 << 10
	first := &Block{}
	more, err := stmt.Fill(first, firstRows)
	if len(first.Rows) == 0 {
		return err
	}
	if err := cmp.Or(do(first), err); err != nil || !more {
		return err
	}
	return pipeBlocks(stmt, cellsPerBlock/len(first.Columns), do)
}

// pipeBlocks steps the statement on this goroutine, and calls do on another.
func pipeBlocks(stmt *modernc.Stmt, rows int, do func(*Block) error) (err error) {
	const blocks = 4
	free, full, done := make(chan *Block, blocks), make(chan *Block, blocks), make(chan error, 1)
	for range blocks {
		free <- &Block{}
	}
	go func() {
		defer close(free)
		for b := range full {
			if err := do(b); err != nil {
				done <- err
				return
			}
			free <- b
		}
		done <- nil
	}()
	for b := range free {
		var more bool
		more, err = stmt.Fill(b, rows)
		if len(b.Rows) > 0 {
			full <- b
		}
		if !more {
			break
		}
	}
	close(full)
	return cmp.Or(<-done, err)
}
