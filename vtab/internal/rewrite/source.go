package rewrite

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-dev/meyer/ast"
)

// source is the text of a statement.
type source struct {
	sql        string
	parameters []edit // that give each parameter its number
}

// edit replaces some bytes of a statement.
type edit struct {
	start, end int
	text       string
}

func replace(node ast.Node, text string) edit { return edit{node.Pos(), node.End(), text} }

// edited returns a stretch of the statement with some edits made, and its parameters
// numbered. An edit within another has no effect.
func (s *source) edited(start, end int, edits []edit) string {
	edits = slices.Concat(edits, s.parameters)
	slices.SortStableFunc(edits, func(a, b edit) int { return a.start - b.start })
	var out strings.Builder
	for _, e := range edits {
		if e.start >= start && e.end <= end {
			// The spaces keep the new text from running into a word beside it.
			out.WriteString(s.sql[start:e.start] + " " + e.text + " ")
			start = e.end
		}
	}
	return out.String() + s.sql[start:end]
}

// text returns a part of the statement with some edits made.
func (s *source) text(node ast.Node, edits ...edit) string {
	return s.edited(node.Pos(), node.End(), edits)
}

// lower folds a name as SQLite does, which is only in ASCII.
func lower(name string) string {
	folded := []byte(name)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}

// unparen returns an expression without the parentheses around it, which mean nothing to SQLite.
func unparen(x ast.Expr) ast.Expr {
	for {
		parens, ok := x.(*ast.ParenExpr)
		if !ok {
			return x
		}
		x = parens.X
	}
}

// conjuncts returns the terms of a condition that AND joins.
func conjuncts(x ast.Expr) []ast.Expr {
	if x == nil {
		return nil
	}
	if and, ok := unparen(x).(*ast.BinaryExpr); ok && and.Op == ast.OpAnd {
		return append(conjuncts(and.X), conjuncts(and.Y)...)
	}
	return []ast.Expr{x}
}

// operandsOf returns the expressions directly within another. It reports false for
// one that has a subquery or is of no use in a query.
func operandsOf(x ast.Expr) (operands []ast.Expr, ok bool) {
	switch x := x.(type) {
	case *ast.Literal, *ast.BindParam, *ast.Ident, *ast.QualifiedRef:
	case *ast.ParenExpr:
		operands = []ast.Expr{x.X}
	case *ast.UnaryExpr:
		operands = []ast.Expr{x.X}
	case *ast.NullCheckExpr:
		operands = []ast.Expr{x.X}
	case *ast.CastExpr:
		operands = []ast.Expr{x.X}
	case *ast.CollateExpr:
		operands = []ast.Expr{x.X}
	case *ast.BinaryExpr:
		operands = []ast.Expr{x.X, x.Y}
	case *ast.IsExpr:
		operands = []ast.Expr{x.X, x.Y}
	case *ast.LikeExpr:
		operands = []ast.Expr{x.X, x.Y, x.Escape}
	case *ast.BetweenExpr:
		operands = []ast.Expr{x.X, x.Lo, x.Hi}
	case *ast.VectorExpr:
		operands = slices.Clone(x.List)
	case *ast.FuncCall:
		operands = slices.Clone(x.Args)
	case *ast.InExpr:
		if x.Select != nil || x.Table != nil {
			return nil, false
		}
		operands = append([]ast.Expr{x.X}, x.List...)
	case *ast.CaseExpr:
		operands = []ast.Expr{x.Operand}
		for _, branch := range x.Whens {
			operands = append(operands, branch.When, branch.Then)
		}
		operands = append(operands, x.Else)
	default:
		return nil, false
	}
	return slices.DeleteFunc(operands, func(operand ast.Expr) bool { return operand == nil }), true
}

// integerLiteral returns the value of a whole number that is written plainly.
func integerLiteral(x ast.Expr) (n int, ok bool) {
	literal, ok := unparen(x).(*ast.Literal)
	if !ok || literal.Kind != ast.LitInteger {
		return 0, false
	}
	n, err := strconv.Atoi(literal.Value)
	return n, err == nil
}

// stringLiteral returns the value of a string.
func stringLiteral(x ast.Expr) (text string, ok bool) {
	literal, ok := unparen(x).(*ast.Literal)
	if !ok || literal.Kind != ast.LitString {
		return "", false
	}
	return literal.Value, true
}
