package session

import (
	"context"
	"database/sql/driver"
	"errors"
	"strings"
)

// driverStmt is a driver.Stmt: a script of any number of statements. Each is
// compiled only when those before it have run, since they may create its tables.
type driverStmt struct {
	conn *driverConn
	sql  string
	// idle is the script's only statement, compiled for the next run. It is nil
	// during a run, so a run that overlaps with that one compiles its own.
	idle   *compiled
	closed bool
}

// compiled is one statement of a script.
type compiled struct {
	*Statement
	sql        string
	parameters []string
	rest       string // the statements after it
	isAlone    bool
}

func (c *driverConn) Prepare(sql string) (driver.Stmt, error) {
	st := &driverStmt{conn: c, sql: sql}
	first, err := st.compileFirst()
	if err != nil {
		return nil, err
	}
	st.release(first)
	return st, nil
}

func (c *driverConn) ExecContext(ctx context.Context, sql string, arguments []driver.NamedValue) (driver.Result, error) {
	return (&driverStmt{conn: c, sql: sql, closed: true}).ExecContext(ctx, arguments)
}

func (c *driverConn) QueryContext(ctx context.Context, sql string, arguments []driver.NamedValue) (driver.Rows, error) {
	return (&driverStmt{conn: c, sql: sql, closed: true}).QueryContext(ctx, arguments)
}

func (st *driverStmt) Close() error {
	st.closed = true
	if st.idle != nil {
		st.idle.Close()
		st.idle = nil
	}
	return nil
}

// NumInput leaves it to the run to count the arguments.
func (st *driverStmt) NumInput() int { return -1 }

var errNeedsContext = errors.New("call ExecContext or QueryContext, as package sql does")

func (st *driverStmt) Exec([]driver.Value) (driver.Result, error) { return nil, errNeedsContext }
func (st *driverStmt) Query([]driver.Value) (driver.Rows, error)  { return nil, errNeedsContext }

// driverResult is a driver.Result.
type driverResult struct{ lastID, changes int64 }

func (r *driverResult) LastInsertId() (int64, error) { return r.lastID, nil }
func (r *driverResult) RowsAffected() (int64, error) { return r.changes, nil }

func (st *driverStmt) ExecContext(ctx context.Context, arguments []driver.NamedValue) (driver.Result, error) {
	w := st.conn.session.watch(ctx)
	defer w.close()
	result := &driverResult{}
	err := st.each(w, arguments, func(statement *compiled, values []Value) error {
		changes, err := st.run(statement, values)
		result.changes += changes
		return err
	})
	if err != nil {
		return nil, err
	}
	result.lastID = st.conn.session.LastRowID()
	return result, nil
}

// QueryContext runs the script, and returns the rows of its last statement.
func (st *driverStmt) QueryContext(ctx context.Context, arguments []driver.NamedValue) (driver.Rows, error) {
	rows := &driverRows{stmt: st, watcher: st.conn.session.watch(ctx)}
	err := st.each(rows.watcher, arguments, func(statement *compiled, values []Value) error {
		if statement.rest == "" {
			return rows.start(statement, values)
		}
		_, err := st.run(statement, values)
		return err
	})
	if err != nil {
		rows.release()
		return nil, err
	}
	return rows, nil
}

// each calls use with each statement of the script and the values of its
// parameters. Use must see that the statement is released.
func (st *driverStmt) each(w *watcher, arguments []driver.NamedValue, use func(*compiled, []Value) error) error {
	b := binder{arguments: arguments}
	compile, isDone := st.compileFirst, false
	step := func() error {
		if err := st.conn.checkTransaction(); err != nil {
			return err
		}
		statement, err := compile()
		if statement == nil {
			isDone = true
			return err
		}
		isDone = statement.rest == ""
		if !isDone {
			compile = func() (*compiled, error) { return st.conn.compile(statement.rest) }
		}
		values, err := b.valuesFor(statement.parameters, isDone)
		if err != nil {
			st.release(statement)
			return err
		}
		return use(statement, values)
	}
	for !isDone {
		if err := w.do(step); err != nil {
			return err
		}
	}
	return nil
}

// run runs a statement to its end, releases it, and returns how many rows it changed.
func (st *driverStmt) run(statement *compiled, values []Value) (changes int64, err error) {
	defer st.release(statement)
	s := st.conn.session
	before := s.TotalChanges()
	rows, err := statement.Start(values)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for {
		row, err := rows.Next()
		if err != nil {
			return 0, err
		}
		if row == nil {
			break
		}
	}
	if s.TotalChanges() == before {
		return 0, nil // Changes would tell of an earlier statement
	}
	return s.Changes(), nil
}

// compileFirst returns the first statement, or nil if the script is empty.
func (st *driverStmt) compileFirst() (*compiled, error) {
	if first := st.idle; first != nil {
		st.idle = nil
		return first, nil
	}
	first, err := st.conn.compile(st.sql)
	if first != nil {
		first.isAlone = first.rest == ""
	}
	return first, err
}

// release keeps a statement for the next run, or closes it.
func (st *driverStmt) release(statement *compiled) {
	st.conn.session.TakeReads() // nobody else will, and they would pile up
	switch {
	case statement == nil:
	case statement.isAlone && st.idle == nil && !st.closed:
		st.idle = statement
	default:
		statement.Close()
	}
}

// compile returns the first statement of a script, or nil if it has none.
func (c *driverConn) compile(script string) (*compiled, error) {
	script = skipBlank(script)
	statement, err := c.session.Compile(c.wholeStatements(script))
	if statement == nil {
		return nil, err
	}
	sql, rest := script[:statement.Length()], script[statement.Length():]
	return &compiled{Statement: statement, sql: sql, parameters: statement.written.Parameters(), rest: skipBlank(rest)}, nil
}

// wholeStatements returns a short start of a script that holds its first statement.
// Compiling copies its text, so passing all of a long script each time would be quadratic.
func (c *driverConn) wholeStatements(script string) string {
	for end := 0; end < len(script); end *= 2 {
		semicolon := strings.IndexByte(script[end:], ';')
		if semicolon < 0 {
			break
		}
		end += semicolon + 1
		if c.session.Complete(script[:end]) {
			return script[:end]
		}
	}
	return script
}

// skipBlank returns a script without the spaces, comments and empty statements at its start.
func skipBlank(script string) string {
	for {
		script = strings.TrimLeft(script, "; \t\r\n\f")
		switch {
		case strings.HasPrefix(script, "--"):
			_, script, _ = strings.Cut(script, "\n")
		case strings.HasPrefix(script, "/*"):
			_, script, _ = strings.Cut(script[len("/*"):], "*/")
		default:
			return script
		}
	}
}
