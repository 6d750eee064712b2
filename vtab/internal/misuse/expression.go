package misuse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// These functions read each argument as a number.
var (
	statistics = strings.Fields(`sum total avg median percentile percentile_cont percentile_disc
		stddev stddev_pop variance var_pop corr decimal_sum`)
	mathFunctions = strings.Fields("abs round sign ceil ceiling floor trunc sqrt pow power exp ln log log2 log10 mod")
)

// presentMoments holds the types of CURRENT_DATE and its like.
var presentMoments = map[ast.LiteralKind]value.Class{
	ast.LitCurrentDate: value.Date, ast.LitCurrentTime: value.Time, ast.LitCurrentTimestamp: value.DateTime,
}

// expression checks an expression, and returns what is known of its values.
func (s *scope) expression(x ast.Expr) operand {
	switch x := x.(type) {
	case *ast.Ident:
		return s.resolve("", x.Name)
	case *ast.QualifiedRef:
		return s.resolve(x.Parts[len(x.Parts)-2].Name, nameOf(x))
	case *ast.Literal:
		return operand{literal: x, number: x.Kind == ast.LitInteger || x.Kind == ast.LitFloat, moment: presentMoments[x.Kind]}
	case *ast.ParenExpr:
		return s.expression(x.X)
	case *ast.CollateExpr:
		// Whoever names a collation means the column to be text.
		inner := s.expression(x.X)
		inner.note = nil
		inner.dates = nil
		return inner
	case *ast.CastExpr:
		s.checkDateCast(x, s.expression(x.X))
		return operand{number: x.Type != nil && isNumeric(schema.AffinityOf(x.Type.Name))}
	case *ast.UnaryExpr:
		return s.unary(x)
	case *ast.BinaryExpr:
		return s.binary(x)
	case *ast.FuncCall:
		return s.call(x)
	case *ast.SubqueryExpr:
		return s.firstColumn(x.Select)
	case *ast.CaseExpr:
		return s.caseExpression(x)
	case *ast.BetweenExpr:
		tested := s.expression(x.X)
		s.checkOrder(x, tested, s.expression(x.Lo))
		s.checkOrder(x, tested, s.expression(x.Hi))
	case *ast.IsExpr:
		s.checkEquality(x, s.expression(x.X), s.expression(x.Y))
	case *ast.LikeExpr:
		s.checkBoolean(s.expression(x.X), s.expression(x.Y))
	case *ast.InExpr:
		tested := s.expression(x.X)
		for _, item := range x.List {
			s.checkEquality(x, tested, s.expression(item))
		}
		if x.Select != nil {
			s.checkEquality(x, tested, s.firstColumn(x.Select))
		}
	default:
		s.children(x)
	}
	return operand{}
}

// children checks the expressions and the subqueries within a node.
func (s *scope) children(node ast.Node) {
	for _, child := range node.Children() {
		switch child := child.(type) {
		case *ast.SelectStmt:
			s.selectStatement(child)
		case ast.Expr:
			s.expression(child)
		default:
			s.children(child)
		}
	}
}

func (s *scope) firstColumn(statement *ast.SelectStmt) operand {
	result := s.selectStatement(statement)
	if result.partial || len(result.columns) == 0 {
		return operand{}
	}
	return result.columns[0].operand
}

func (s *scope) unary(x *ast.UnaryExpr) operand {
	inner := s.expression(x.X)
	if x.Op == ast.OpPlus { // it changes no value
		return inner
	}
	if x.Op != ast.OpNot {
		s.checkArithmetic(x, inner)
	}
	return operand{number: true}
}

func (s *scope) binary(x *ast.BinaryExpr) operand {
	left, right := s.expression(x.X), s.expression(x.Y)
	switch x.Op {
	case ast.OpEq, ast.OpNe:
		s.checkEquality(x, left, right)
	case ast.OpLt, ast.OpLe, ast.OpGt, ast.OpGe:
		s.checkOrder(x, left, right)
	case ast.OpAdd, ast.OpSub, ast.OpMul, ast.OpDiv, ast.OpMod, ast.OpBitAnd, ast.OpBitOr, ast.OpLShift, ast.OpRShift:
		s.checkArithmetic(x, left)
		s.checkArithmetic(x, right)
		return operand{number: true}
	default: // AND, OR and the operators on text
	}
	return operand{}
}

func (s *scope) caseExpression(x *ast.CaseExpr) operand {
	var tested operand
	if x.Operand != nil {
		tested = s.expression(x.Operand)
	}
	for _, branch := range x.Whens {
		s.checkEquality(x, tested, s.expression(branch.When))
		s.expression(branch.Then)
	}
	if x.Else != nil {
		s.expression(x.Else)
	}
	return operand{}
}

func (s *scope) call(x *ast.FuncCall) (result operand) {
	var arguments []operand
	for _, argument := range x.Args {
		arguments = append(arguments, s.expression(argument))
	}
	s.children(&ast.FuncCall{OrderBy: x.OrderBy, Filter: x.Filter, Over: x.Over})
	name := fold(x.Name.Name)
	if _, ok := dateFunctions[name]; ok {
		return s.dateCall(x, name, arguments)
	}
	switch {
	case slices.Contains(statistics, name):
		for _, argument := range arguments {
			s.checkStatistic(x, argument)
		}
		result.number = name != "decimal_sum"
	case slices.Contains(mathFunctions, name):
		for _, argument := range arguments {
			s.checkArithmetic(x, argument)
		}
		result.number = true
	case name == "count" || name == "length":
		result.number = true
	case (name == "min" || name == "max") && len(arguments) == 1:
		s.checkExtreme(x, arguments[0])
		result = arguments[0]
	case name == "min" || name == "max":
		for i := 1; i < len(arguments); i++ {
			s.checkOrder(x, arguments[i-1], arguments[i])
		}
	case name == "coalesce" || name == "ifnull":
		for _, argument := range arguments {
			result.note = cmp.Or(result.note, argument.note)
			result.dates = cmp.Or(result.dates, argument.dates)
		}
	}
	return result
}
