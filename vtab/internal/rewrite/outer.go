package rewrite

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// outer rewrites the parts of a SELECT that SQLite still evaluates, over a result
// in place of the table: its results, HAVING and ORDER BY.
type outer struct {
	*scope
	// computed returns the number of a call that the result has a column for, or -1.
	computed func(*ast.FuncCall) (int, error)

	carried []*column // the columns of the table that the result needs
	calls   []computedCall
	edits   []edit
}

// computedCall is a call that is replaced by the column after the carried ones that has its number.
type computedCall struct {
	node   *ast.FuncCall
	number int
}

// carry returns the name under which the result has a column.
func (o *outer) carry(c *column) (string, error) {
	if !slices.Contains(o.carried, c) {
		o.carried = append(o.carried, c)
	}
	return resultName(slices.Index(o.carried, c)), o.use(c)
}

// rewriteResults keeps the name of each result, since an outer query may use it.
func (o *outer) rewriteResults() error {
	_, createsTable := o.statement.root.(*ast.CreateTableStmt)
	for _, result := range o.core.Columns {
		if _, isStar := result.Expr.(*ast.Star); isStar {
			if err := o.rewriteStar(result); err != nil {
				return err
			}
			continue
		}
		if err := o.rewrite(result.Expr); err != nil {
			return err
		}
		if result.Alias != nil {
			continue
		}
		name := o.statement.sql[result.Expr.Pos():result.Expr.End()]
		if c := o.columnOf(result.Expr); c != nil {
			name = c.Name
		} else if createsTable || o.hasCollate(result.Expr) && !o.core.whole {
			return notUnderstood("a result whose name depends on fine points")
		}
		o.edits = append(o.edits, edit{result.Expr.End(), result.Expr.End(), "AS " + schema.Name(name)})
	}
	return nil
}

func (o *outer) rewriteStar(result *ast.ResultColumn) error {
	columns, err := o.expand()
	if err != nil {
		return err
	}
	var list []string
	for _, c := range columns {
		name, err := o.carry(c)
		if err != nil {
			return err
		}
		list = append(list, name+" AS "+schema.Name(c.Name))
	}
	o.edits = append(o.edits, replace(result.Expr, strings.Join(list, ", ")))
	return nil
}

// rewriteOrder leaves a term that is an alias as it is, since there it comes before a column.
func (o *outer) rewriteOrder() error {
	for _, term := range o.core.OrderBy {
		bare := unparen(term.Expr)
		for collate, ok := bare.(*ast.CollateExpr); ok; collate, ok = bare.(*ast.CollateExpr) {
			bare = unparen(collate.X)
		}
		if o.aliased(bare) != nil {
			continue
		}
		if err := o.rewrite(term.Expr); err != nil {
			return err
		}
	}
	return nil
}

// rewrite replaces the columns and the computed calls in an expression.
func (o *outer) rewrite(x ast.Expr) error {
	x = unparen(x)
	if c := o.columnOf(x); c != nil {
		name, err := o.carry(c)
		o.edits = append(o.edits, replace(x, name))
		return err
	}
	operands, ok := operandsOf(x)
	switch node := x.(type) {
	case *ast.Ident, *ast.QualifiedRef:
		ok = o.resolve(x) != x || isTruthWord(x)
	case *ast.SubqueryExpr:
		ok = o.standsAlone(node.Select)
	case *ast.FuncCall:
		number, err := o.computed(node)
		if err != nil {
			return err
		}
		if number >= 0 {
			o.calls = append(o.calls, computedCall{node, number})
			return nil
		}
	}
	if !ok {
		return notUnderstood(o.statement.text(x))
	}
	for _, operand := range operands {
		if err := o.rewrite(operand); err != nil {
			return err
		}
	}
	return nil
}

// standsAlone reports whether a subquery reads nothing of the queries around it.
func (o *outer) standsAlone(subquery *ast.SelectStmt) bool {
	if len(o.statement.ctes) > 0 {
		return false
	}
	stmt, err := o.Conn.Prepare(o.statement.text(subquery))
	if err != nil {
		return false
	}
	stmt.Close()
	return true
}

// finish makes the SELECT read a result whose columns are the carried ones and then so many calls.
func (o *outer) finish(calls, rows int, open func() exec.Reader) error {
	result := &resultTable{columns: make([]schema.Declared, len(o.carried)+calls), rows: rows, open: open}
	for i, c := range o.carried {
		result.columns[i] = c.Declared
	}
	from, err := o.publish(result)
	if err != nil {
		return err
	}
	for _, call := range o.calls {
		// Like the call, and unlike a column, a function has no affinity and no collation.
		o.edits = append(o.edits, replace(call.node, "ifnull("+resultName(len(o.carried)+call.number)+", NULL)"))
	}
	clauses := edit{o.core.From[0].Pos(), o.endOfClauses(), from + " WHERE 1"}
	if o.core.Having != nil {
		clauses = edit{clauses.start, o.core.Having.Pos(), from + " WHERE"}
	}
	o.Run.edits = append(append(o.Run.edits, clauses), o.edits...)
	return nil
}

// endOfClauses returns where the last of FROM, WHERE, GROUP BY and HAVING ends.
func (s *scope) endOfClauses() int {
	end := s.core.From[len(s.core.From)-1].End()
	for _, x := range slices.Concat([]ast.Expr{s.core.Where, s.core.Having}, s.core.GroupBy) {
		if x != nil {
			end = max(end, x.End())
		}
	}
	return end
}
