package rewrite

import (
	"cmp"
	"errors"
	"slices"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// compiler turns the expressions of one SELECT into those of package exec. The
// operators run on vectors where no value needs converting. Anything else is asked
// of SQLite, so that none of its functions is written a second time.
type compiler struct {
	*scope
	// native refuses what would have to be asked of SQLite.
	native bool
	// substitute, unless it is nil, gives the operand for a column or an aggregate call.
	substitute func(ast.Expr) (operand, bool)

	readsHidden bool // set when a hidden column is compiled
}

// errNotNative says that an operator cannot run on vectors.
var errNotNative = notUnderstood("an expression that only SQLite can evaluate")

func (c *compiler) compile(x ast.Expr) (operand, error) {
	x = c.resolve(x)
	if c.substitute != nil {
		if substituted, ok := c.substitute(x); ok {
			return substituted, nil
		}
	}
	if column := c.columnOf(x); column != nil {
		return c.column(column)
	}
	if c.isConstant(x) {
		v, err := c.evaluate(x)
		return operand{Expr: exec.Constant{Value: v}, class: classOf(v)}, err
	}
	compiled, err := c.operator(x)
	if errors.Is(err, errNotNative) && !c.native {
		return c.ask(x, "%s", anything)
	}
	return compiled, err
}

func (c *compiler) column(column *column) (operand, error) {
	if column.place == schema.Line || c.substitute != nil {
		return operand{}, notUnderstood(column.Name) // workers do not know the numbers of their lines
	}
	c.readsHidden = c.readsHidden || 0 <= column.place && column.place < schema.Hidden
	return column.operand, c.use(column)
}

// condition compiles an expression for its truth, as a number.
func (c *compiler) condition(x ast.Expr) (exec.Expr, error) {
	compiled, err := c.compile(x)
	if err != nil || compiled.only(numbers) {
		return compiled.Expr, err
	}
	if c.native {
		return nil, errNotNative
	}
	compiled, err = c.ask(x, "NOT NOT (%s)", numbers)
	return compiled.Expr, err
}

// isConstant reports whether an expression has the same value in each row.
func (s *scope) isConstant(x ast.Expr) bool {
	x = s.resolve(x)
	switch x := x.(type) {
	case *ast.Ident, *ast.QualifiedRef:
		return s.columnOf(x) == nil && isTruthWord(x)
	case *ast.FuncCall:
		if !s.isPure(x) {
			return false
		}
	}
	operands, ok := operandsOf(x)
	return ok && !slices.ContainsFunc(operands, func(operand ast.Expr) bool { return !s.isConstant(operand) })
}

// evaluate asks SQLite for the value of a constant.
func (s *scope) evaluate(x ast.Expr) (v cell.Value, err error) {
	stmt, err := prepare(s.Conn, "SELECT "+s.withoutAliases(x), s.arguments)
	if err != nil {
		return v, notUnderstood(err.Error()) // a row value, for one
	}
	defer stmt.Close()
	err = stmt.Each(nil, func(row []cell.Value) error {
		v = row[0].Clone()
		return nil
	})
	return v, err
}

// withoutAliases returns the text of an expression, with what each alias stands for in its place.
func (s *scope) withoutAliases(x ast.Expr) string {
	x = s.resolve(x)
	operands, _ := operandsOf(x)
	var edits []edit
	for _, operand := range operands {
		edits = append(edits, replace(operand, "("+s.withoutAliases(operand)+")"))
	}
	return s.statement.text(x, edits...)
}

func number(x exec.Expr, err error) (operand, error) { return operand{Expr: x, class: numbers}, err }

// operator compiles an expression that is no column or constant, or returns errNotNative.
func (c *compiler) operator(x ast.Expr) (operand, error) {
	if tested, negated := nullTestOf(x); tested != nil {
		compiled, err := c.compile(tested)
		return number(negate(&exec.IsNull{X: compiled.Expr}, negated), err)
	}
	switch x := x.(type) {
	case *ast.UnaryExpr:
		return c.unary(x)
	case *ast.BinaryExpr:
		return number(c.binary(x))
	case *ast.IsExpr:
		if isTruthWord(c.resolve(x.Y)) {
			return operand{}, errNotNative
		}
		compiled, err := c.comparison(x.X, host.Is, x.Y)
		return number(negate(compiled, x.Not != x.Distinct), err)
	case *ast.BetweenExpr:
		low, err1 := c.comparison(x.X, host.GreaterEqual, x.Lo)
		high, err2 := c.comparison(x.X, host.LessEqual, x.Hi)
		return number(negate(&exec.Logic{X: low, Y: high}, x.Not), cmp.Or(err1, err2))
	case *ast.InExpr:
		compiled, err := c.in(x)
		return number(negate(compiled, x.Not), err)
	case *ast.LikeExpr:
		compiled, err := c.like(x)
		return number(negate(compiled, x.Not), err)
	case *ast.CaseExpr:
		return c.branches(x.Operand, x.Whens, x.Else)
	case *ast.CastExpr:
		return c.cast(x)
	case *ast.FuncCall:
		return c.call(x)
	}
	return operand{}, errNotNative
}

func negate(x exec.Expr, negated bool) exec.Expr {
	if negated {
		return &exec.Not{X: x}
	}
	return x
}

// numeric compiles an operand of arithmetic.
func (c *compiler) numeric(x ast.Expr) (exec.Expr, error) {
	compiled, err := c.compile(x)
	if err == nil && !compiled.only(numbers) {
		return nil, errNotNative
	}
	return compiled.Expr, err
}

func (c *compiler) unary(x *ast.UnaryExpr) (operand, error) {
	switch x.Op {
	case ast.OpPlus:
		return c.compile(x.X)
	case ast.OpNot:
		compiled, err := c.condition(x.X)
		return number(&exec.Not{X: compiled}, err)
	case ast.OpMinus:
		compiled, err := c.numeric(x.X)
		return number(&exec.Arithmetic{X: exec.Constant{Value: cell.OfInt(0)}, Op: '-', Y: compiled}, err)
	default:
		return operand{}, errNotNative
	}
}

var (
	comparisons = map[ast.Operator]host.Op{
		ast.OpEq: host.Equal, ast.OpNe: host.NotEqual, ast.OpLt: host.Less, ast.OpLe: host.LessEqual, ast.OpGt: host.Greater, ast.OpGe: host.GreaterEqual,
	}
	arithmetic = map[ast.Operator]byte{ast.OpAdd: '+', ast.OpSub: '-', ast.OpMul: '*', ast.OpDiv: '/', ast.OpMod: '%'}
)

func (c *compiler) binary(x *ast.BinaryExpr) (exec.Expr, error) {
	if op, ok := comparisons[x.Op]; ok {
		return c.comparison(x.X, op, x.Y)
	}
	if x.Op == ast.OpAnd || x.Op == ast.OpOr {
		first, err1 := c.condition(x.X)
		second, err2 := c.condition(x.Y)
		return &exec.Logic{X: first, Y: second, Or: x.Op == ast.OpOr}, cmp.Or(err1, err2)
	}
	op, ok := arithmetic[x.Op]
	if !ok {
		return nil, errNotNative
	}
	first, err := c.numeric(x.X)
	if err != nil {
		return nil, err
	}
	second, err := c.numeric(x.Y)
	return &exec.Arithmetic{X: first, Op: op, Y: second}, err
}

func (c *compiler) cast(x *ast.CastExpr) (operand, error) {
	to, ok := map[string]cell.Kind{"INTEGER": cell.Integer, "REAL": cell.Real}[castAffinity(x)]
	if !ok {
		return operand{}, errNotNative
	}
	compiled, err := c.numeric(x.X)
	if errors.Is(err, errNotNative) && !c.native {
		return c.ask(x, "%s", numbers)
	}
	return number(&exec.Cast{X: compiled, To: to}, err)
}

// branches compiles a CASE, from one of its branches on.
func (c *compiler) branches(base ast.Expr, whens []*ast.CaseWhen, otherwise ast.Expr) (operand, error) {
	if len(whens) == 0 && otherwise == nil {
		return operand{Expr: exec.Constant{}}, nil
	}
	if len(whens) == 0 {
		return c.compile(otherwise)
	}
	var when exec.Expr
	var err error
	if base == nil {
		when, err = c.condition(whens[0].When)
	} else {
		when, err = c.comparison(base, host.Equal, whens[0].When)
	}
	then, err1 := c.compile(whens[0].Then)
	rest, err2 := c.branches(base, whens[1:], otherwise)
	return operand{Expr: &exec.Case{When: when, Then: then.Expr, Else: rest.Expr}, class: then.class | rest.class}, cmp.Or(err, err1, err2)
}

// call compiles the functions that are a CASE by another name, and tells which give numbers.
func (c *compiler) call(x *ast.FuncCall) (operand, error) {
	name := lower(x.Name.Name)
	if name == "length" && len(x.Args) == 1 && c.columnOf(x.Args[0]) != nil {
		if text, err := c.compile(x.Args[0]); err == nil && text.only(texts) {
			return number(&exec.Length{X: text.Expr}, nil)
		}
	}
	switch {
	case name == "iif" && len(x.Args) == 3:
		return c.branches(nil, []*ast.CaseWhen{{When: x.Args[0], Then: x.Args[1]}}, x.Args[2])
	case (name == "coalesce" || name == "ifnull") && len(x.Args) == 2:
		first, err1 := c.compile(x.Args[0])
		second, err2 := c.compile(x.Args[1])
		either := &exec.Case{When: &exec.IsNull{X: first.Expr}, Then: second.Expr, Else: first.Expr}
		return operand{Expr: either, class: first.class | second.class}, cmp.Or(err1, err2)
	case slices.Contains([]string{"abs", "round", "length", "instr", "julianday", "unixepoch"}, name) && !c.native:
		return c.ask(x, "%s", numbers)
	}
	return operand{}, errNotNative
}
