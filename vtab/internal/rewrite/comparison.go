package rewrite

import (
	"cmp"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// comparison compiles x op y, if SQLite would convert neither side.
func (c *compiler) comparison(x ast.Expr, op host.Op, y ast.Expr) (exec.Expr, error) {
	if c.hasCollate(x) || c.hasCollate(y) || c.isRowValue(x) {
		return nil, errNotNative
	}
	first, err1 := c.compile(x)
	second, err2 := c.compile(y)
	if err := cmp.Or(err1, err2, c.checkBoolean(x, second), c.checkBoolean(y, first)); err != nil {
		return nil, err
	}
	left, right := c.traitsOf(x), c.traitsOf(y)
	domain, known := plan.CollationDomain(cmp.Or(left.collation, right.collation))
	if !known || left.converts(second, right) || right.converts(first, left) || left.converts(first, right) || right.converts(second, left) {
		return nil, errNotNative
	}
	return &exec.Comparison{X: first.Expr, Op: op, Y: second.Expr, Domain: domain}, nil
}

func (s *scope) isRowValue(x ast.Expr) bool {
	_, is := s.resolve(x).(*ast.VectorExpr)
	return is
}

// checkBoolean leaves a BOOLEAN that is compared with a word to the table, which refuses it.
func (s *scope) checkBoolean(x ast.Expr, other operand) error {
	c := s.columnOf(s.resolve(x))
	constant, isConstant := other.Expr.(exec.Constant)
	if c == nil || c.place < schema.Hidden || !isConstant {
		return nil
	}
	return plan.CheckBoolean(&s.table.Schema().Columns[c.place-schema.Hidden], constant.Value)
}

// in compiles x IN (constants), in which only the affinity and the collation of x count.
func (c *compiler) in(x *ast.InExpr) (exec.Expr, error) {
	if len(x.List) == 0 || c.hasCollate(x) || c.isRowValue(x.X) {
		return nil, errNotNative
	}
	tested, err := c.compile(x.X)
	if err != nil {
		return nil, err
	}
	own := c.traitsOf(x.X)
	domain, native := plan.CollationDomain(own.collation)
	native = native && !own.converts(tested, traits{})
	var values []cell.Value
	for _, item := range x.List {
		member, err := c.compile(item)
		if err := cmp.Or(err, c.checkBoolean(x.X, member)); err != nil {
			return nil, err
		}
		constant, _ := member.Expr.(exec.Constant)
		native = native && constant.Value.Kind != cell.Null && !own.converts(member, traits{})
		values = append(values, constant.Value)
	}
	if !native {
		return nil, errNotNative
	}
	return exec.NewIn(tested.Expr, domain, values), nil
}

// like compiles a text LIKE a constant.
func (c *compiler) like(x *ast.LikeExpr) (exec.Expr, error) {
	if lower(x.Op.Name) != "like" || x.Escape != nil {
		return nil, errNotNative
	}
	tested, err1 := c.compile(x.X)
	pattern, err2 := c.compile(x.Y)
	if err := cmp.Or(err1, err2, c.checkBoolean(x.X, pattern)); err != nil {
		return nil, err
	}
	constant, _ := pattern.Expr.(exec.Constant)
	like, native := exec.NewLike(tested.Expr, constant.Value.Bytes())
	if !native || constant.Value.Kind != cell.Text || !tested.only(texts) {
		return nil, errNotNative
	}
	return like, nil
}
