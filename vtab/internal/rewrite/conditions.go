package rewrite

import (
	"slices"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// query compiles the conditions. It must come last, when all the columns that are
// read are known. With native set, it asks SQLite nothing, and so cannot fail later.
func (s *scope) query(native bool) (exec.Query, error) {
	q := exec.Query{Keep: scan.All, Width: s.table.Width()}
	c := &compiler{scope: s, native: native}
	if s.joined != nil {
		q.Conditions = append(q.Conditions, s.joined)
	}
	for _, x := range s.conditions {
		if keep, isVerdict := s.verdictOf(x); isVerdict {
			q.Keep &= keep
			s.explains = true
			continue
		}
		c.readsHidden = false
		condition, err := c.condition(x)
		switch {
		case err != nil:
			return q, err
		case c.readsHidden && native:
			return q, notUnderstood("a condition on a hidden column")
		case c.readsHidden:
			q.LateConditions = append(q.LateConditions, condition)
		default:
			q.Conditions = append(q.Conditions, condition)
		}
	}
	q.Columns = slices.Sorted(slices.Values(s.read))
	return q, nil
}

// verdictOf returns the rows that a condition asks for, if it is _error IS NULL or the like.
func (s *scope) verdictOf(x ast.Expr) (keep scan.Verdicts, ok bool) {
	tested, negated := nullTestOf(x)
	if tested == nil {
		return 0, false
	}
	c := s.columnOf(tested)
	if c == nil || c.place != schema.Error && c.place != schema.ErrorKind {
		return 0, false
	}
	if negated {
		return scan.Bad, true
	}
	return scan.Good, true
}

// nullTestOf returns the operand of IS NULL or IS NOT NULL, or nil for any other expression.
func nullTestOf(x ast.Expr) (tested ast.Expr, negated bool) {
	switch x := unparen(x).(type) {
	case *ast.NullCheckExpr:
		return x.X, x.Test != ast.TestIsNull
	case *ast.IsExpr:
		if literal, ok := unparen(x.Y).(*ast.Literal); ok && literal.Kind == ast.LitNull {
			return x.X, x.Not != x.Distinct
		}
	}
	return nil, false
}
