// Package rewrite lets the scan's workers do what SQLite would do on one core.
//
// A virtual table never sees a query's expressions or aggregates, so this package
// reads the statement itself. Each SELECT over a flatfile table that it wholly
// understands is computed by package exec, and replaced by a read of the result:
//
//	SELECT city, sum(qty) FROM t WHERE qty > 0 GROUP BY city HAVING sum(qty) > 9
//	SELECT c0,   c1       FROM groups                        WHERE  c1       > 9
//
// SQLite does all that is left. The groups are computed before the statement takes
// its first step, so whatever goes wrong on the way, the statement can still be run
// as it was written. Errors are therefore always SQLite's own.
package rewrite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlc-dev/meyer/ast"
	"github.com/sqlc-dev/meyer/parser"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
	"github.com/flatsift/flatsift/vtab/internal/table"
)

// Rewriter rewrites the statements of one connection.
type Rewriter struct {
	Conn   *modernc.Conn
	Tables *table.Connection
	// Functions are those that Conn has besides SQLite's own.
	Functions []host.Function
	// Connect opens a connection in memory that has the same functions and collations.
	Connect func() (*modernc.Conn, error)

	builtins map[signature]functionKind // loaded when first needed
	modules  int                        // that have been made
}

// Statement is a statement that has SELECTs which may be worth rewriting.
type Statement struct {
	source
	root    ast.Stmt
	selects []selectCore
	ctes    map[string]bool // the names of all its common table expressions, in lower case
	nested  bool            // it has joins or subqueries, in which SQLite could scan a result again and again
}

// selectCore is one SELECT of a statement, and where it stands.
type selectCore struct {
	*ast.SelectQuery
	whole    bool // it is the statement itself
	compound bool // it is part of a UNION or the like, so that a LIMIT on it is not its own
}

// Parse returns nil for a statement that has nothing to rewrite. SQLite must have accepted it.
func Parse(sql string) *Statement {
	root, err := parser.ParseStatement(sql)
	if err != nil {
		return nil
	}
	switch root.(type) {
	case *ast.SelectStmt, *ast.InsertStmt, *ast.CreateTableStmt:
	default:
		return nil // a view or a trigger keeps its text, and EXPLAIN shows SQLite's own plan
	}
	s := &Statement{source: source{sql: sql}, root: root, ctes: map[string]bool{}}
	ast.Walk(root, s.visit)
	if len(s.selects) == 0 {
		return nil
	}
	return s
}

func (s *Statement) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.BindParam:
		// Anonymous parameters would get other numbers once some are cut out.
		s.parameters = append(s.parameters, replace(node, fmt.Sprint("?", node.Number)))
	case *ast.CTE:
		s.ctes[lower(node.Name.Name)] = true
	case *ast.SubqueryExpr, *ast.ExistsExpr:
		s.nested = true
	case *ast.InExpr:
		s.nested = s.nested || node.Select != nil || node.Table != nil
	case *ast.SelectQuery:
		s.nested = s.nested || len(node.From) > 1 || len(node.From) == 1 && node.From[0].List != nil
	case *ast.SelectStmt:
		s.addSelects(node)
	}
	return true
}

func (s *Statement) addSelects(node *ast.SelectStmt) {
	compound := len(node.Cores) > 1
	if last, ok := node.Cores[len(node.Cores)-1].(*ast.SelectQuery); ok && compound && len(last.OrderBy) > 0 {
		return // its terms are matched with the expressions of each part
	}
	for _, core := range node.Cores {
		if query, ok := core.(*ast.SelectQuery); ok && len(query.From) > 0 {
			s.selects = append(s.selects, selectCore{query, ast.Node(node) == s.root && !compound, compound})
		}
	}
}

// Run is one execution of a statement, with its parts computed. It must be closed.
type Run struct {
	// One of these two gives the result.
	Stmt *modernc.Stmt // bound, and not yet stepped
	Rows exec.Reader   // if nothing is left for SQLite to do

	*Rewriter
	statement *Statement
	arguments []cell.Value
	edits     []edit
	closers   []func()
}

// errNotUnderstood says that a SELECT is to run as it was written.
var errNotUnderstood = errors.New("not understood")

// notUnderstood says why a part of a statement is left to SQLite.
func notUnderstood(what string) error { return fmt.Errorf("%w: %s", errNotUnderstood, what) }

// Start computes what it can of a statement. After any error but an interruption,
// the caller is to run the statement as it was written.
func (r *Rewriter) Start(s *Statement, arguments []cell.Value) (*Run, error) {
	run := &Run{Rewriter: r, statement: s, arguments: arguments}
	code, message := host.Guard(run.start)
	if code == host.OK {
		return run, nil
	}
	run.Close()
	return nil, &host.Error{Message: message, Offset: -1, Code: code}
}

func (run *Run) start() error {
	// Keys and comparisons go by the bytes of UTF-8, and by SQLite's usual LIKE.
	usual, err := run.Conn.QueryInt("SELECT length(CAST('a' AS BLOB)) = 1 AND 'a' LIKE 'A'")
	if err != nil || usual == 0 {
		return cmp.Or(err, notUnderstood("the connection's settings"))
	}
	var reason error
	for _, core := range run.statement.selects {
		err := run.rewriteSelect(core)
		if errors.Is(err, errNotUnderstood) && len(core.From) > 1 {
			err = run.rewriteExpressionJoin(core)
		}
		if err != nil && !errors.Is(err, errNotUnderstood) {
			return err
		}
		reason = cmp.Or(reason, err)
	}
	switch {
	case run.Rows != nil:
		return nil
	case len(run.edits) == 0:
		return reason
	case run.Conn.Database().Interrupted(): // preparing a statement would forget it
		return host.ErrInterrupted
	}
	run.Stmt, err = prepare(run.Conn, run.statement.edited(0, len(run.statement.sql), run.edits), run.arguments)
	return err
}

func (run *Run) rewriteSelect(core selectCore) error {
	grouped := len(core.GroupBy) > 0 || core.Having != nil || run.hasCall(core, run.isAggregate)
	windowed := run.hasCall(core, func(call *ast.FuncCall) bool { return call.Over != nil })
	switch {
	case len(core.Windows) > 0 || grouped && windowed:
		return notUnderstood("a window")
	case windowed:
		return run.rewriteRanking(core)
	case grouped:
		return run.rewriteGroups(core, false)
	case core.Distinct == ast.DistinctDistinct:
		return run.rewriteGroups(core, true)
	}
	return run.readRows(core)
}

// hasCall reports whether a SELECT's own results have a call that passes a test.
func (run *Run) hasCall(core selectCore, test func(*ast.FuncCall) bool) (found bool) {
	for _, column := range core.Columns {
		ast.Walk(column, func(node ast.Node) bool {
			if call, ok := node.(*ast.FuncCall); ok && test(call) {
				found = true
			}
			_, isSubquery := node.(*ast.SelectStmt)
			return !isSubquery
		})
	}
	return found
}

// prepare compiles a statement and binds as many of the arguments as it has parameters.
func prepare(conn *modernc.Conn, sql string, arguments []cell.Value) (*modernc.Stmt, error) {
	stmt, err := conn.Prepare(sql)
	if err != nil {
		return nil, err
	}
	if err := stmt.Bind(arguments[:min(len(arguments), len(stmt.Parameters()))]); err != nil {
		stmt.Close()
		return nil, err
	}
	return stmt, nil
}

// Close ends the execution.
func (run *Run) Close() {
	if run.Stmt != nil {
		run.Stmt.Close()
	}
	if run.Rows != nil {
		run.Rows.Close()
	}
	for _, closer := range slices.Backward(run.closers) {
		closer()
	}
}
