package rewrite

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// joinKey names the column that holds the value of a join's expression.
const joinKey = `"flatsift key"`

// rewriteExpressionJoin makes a join such as ON lower(a.city) = lower(b.city) linear.
// SQLite would compare each row with each, since it indexes only columns. So the
// table becomes a subquery that has the expression as a column.
func (run *Run) rewriteExpressionJoin(core selectCore) error {
	for _, item := range core.From {
		merges := len(item.Using) > 0 || item.Join != nil && item.Join.Type&(ast.JoinNatural|ast.JoinRight) != 0
		if merges || item.Name == nil && item.Alias == nil {
			return notUnderstood("this kind of join")
		}
	}
	for _, item := range core.From[1:] {
		t := run.flatfile(item)
		if t == nil {
			continue
		}
		s := &scope{Run: run, core: core, table: t, relations: []*relation{relationOf(item, t)}}
		left := item.Join.Type&ast.JoinLeft != 0
		candidates := conjuncts(item.On)
		if !left {
			candidates = append(candidates, conjuncts(core.Where)...)
		}
		if equality, own, other := s.findExpressionKey(candidates, left); equality != nil {
			return s.indexExpression(item, equality, own, other)
		}
	}
	return notUnderstood("a join that has no expression as its key")
}

// findExpressionKey returns an equality between an expression of the scope's one
// table and something of the others, unless SQLite already has a column to look up.
func (s *scope) findExpressionKey(conditions []ast.Expr, left bool) (equality *ast.BinaryExpr, own, other ast.Expr) {
	for _, x := range conditions {
		candidate, ok := unparen(x).(*ast.BinaryExpr)
		if !ok || candidate.Op != ast.OpEq {
			continue
		}
		for _, sides := range [][2]ast.Expr{{candidate.X, candidate.Y}, {candidate.Y, candidate.X}} {
			ours, foreign := s.countNames(sides[0])
			oursOnOtherSide, foreignOnOtherSide := s.countNames(sides[1])
			if ours == 0 || foreign > 0 || oursOnOtherSide > 0 || foreignOnOtherSide == 0 {
				continue
			}
			if isName(sides[0]) || isName(sides[1]) && !left {
				return nil, nil, nil
			}
			if equality == nil && !s.hasCollate(candidate) && !s.isRowValue(sides[0]) {
				equality, own, other = candidate, sides[0], sides[1]
			}
		}
	}
	return equality, own, other
}

func isName(x ast.Expr) bool {
	switch unparen(x).(type) {
	case *ast.Ident, *ast.QualifiedRef:
		return true
	}
	return false
}

// countNames counts an expression's columns of the scope's table, and all else
// that could make its value differ from row to row.
func (s *scope) countNames(x ast.Expr) (ours, foreign int) {
	if s.columnOf(x) != nil {
		return 1, 0
	}
	operands, ok := operandsOf(x)
	call, isCall := x.(*ast.FuncCall)
	if !ok || isName(x) || isCall && (!s.isPure(call) || slices.ContainsFunc(call.Args, isNow)) {
		return 0, 1
	}
	for _, operand := range operands {
		moreOurs, moreForeign := s.countNames(operand)
		ours, foreign = ours+moreOurs, foreign+moreForeign
	}
	return ours, foreign
}

// indexExpression replaces an item of FROM by a subquery that also has the key.
func (s *scope) indexExpression(item *ast.TableRef, equality *ast.BinaryExpr, own, other ast.Expr) error {
	mentioned := s.mentionedNames()
	if mentioned["rowid"] || mentioned["oid"] || mentioned["_rowid_"] || mentioned["_input"] {
		return notUnderstood("a column that a subquery lacks")
	}
	edits := s.expandStars(item)
	columns := []string{s.statement.text(own) + " AS " + joinKey}
	for _, c := range s.relations[0].columns {
		if mentioned[lower(c.Name)] || len(edits) > 0 && c.place >= schema.Hidden {
			columns = append(columns, schema.Name(c.Name))
		}
	}
	name := schema.Name(nameOf(item))
	from := " FROM " + s.statement.text(item.Name) + " AS " + name
	// The key is now evaluated for rows that WHERE would have dropped first, so it must not fail.
	trial, err := prepare(s.Conn, "SELECT count("+s.statement.text(own)+")"+from, s.arguments)
	if err != nil {
		return err
	}
	defer trial.Close()
	if _, err := trial.Step(); err != nil {
		return err
	}
	end := item.Name.End()
	if item.Alias != nil {
		end = item.Alias.End()
	}
	// The OFFSET keeps SQLite from flattening the subquery.
	edits = append(edits, edit{item.Name.Pos(), end, "(SELECT " + strings.Join(columns, ", ") + from + " LIMIT -1 OFFSET 0) AS " + name})
	// A column has a collation even if its expression had none, so it then goes on the right.
	sides := []string{"(" + s.statement.text(other) + ")", name + "." + joinKey}
	if own == equality.X && s.traitsOf(own).collation != "" {
		slices.Reverse(sides)
	}
	s.edits = append(append(s.edits, edits...), replace(equality, strings.Join(sides, " = ")))
	return nil
}

// expandStars writes out each * that covers an item of FROM, so that it does not show the key.
func (s *scope) expandStars(item *ast.TableRef) (edits []edit) {
	var own []string
	for _, c := range s.relations[0].columns[schema.Hidden:] {
		own = append(own, schema.Name(nameOf(item))+"."+schema.Name(c.Name))
	}
	for _, result := range s.core.Columns {
		star, isStar := result.Expr.(*ast.Star)
		switch {
		case !isStar:
		case star.Table == nil:
			var all []string
			for _, each := range s.core.From {
				if each == item {
					all = append(all, own...)
				} else {
					all = append(all, schema.Name(nameOf(each))+".*")
				}
			}
			edits = append(edits, replace(star, strings.Join(all, ", ")))
		case lower(star.Table.Name) == lower(nameOf(item)):
			edits = append(edits, replace(star, strings.Join(own, ", ")))
		}
	}
	return edits
}
