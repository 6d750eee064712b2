package rewrite

import (
	"cmp"
	"slices"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// operand is a compiled expression, and what is known of its values.
type operand struct {
	exec.Expr
	class  class
	exact  bool // under its own collation, values that compare as equal are the same
	stored bool // it is a table's column of dates or times
}

// class is the kinds of value that an expression can have, besides NULL.
type class uint8

const (
	numbers class = 1 << iota
	texts
	blobs
	anything = numbers | texts | blobs
)

func classOf(v cell.Value) class {
	return [...]class{cell.Null: 0, cell.Integer: numbers, cell.Real: numbers, cell.Text: texts, cell.Blob: blobs}[v.Kind]
}

// only reports whether all of an operand's values are of a class.
func (o operand) only(c class) bool { return o.class&^c == 0 }

// traits is how SQLite compares an expression with others. See
// https://sqlite.org/datatype3.html#affinity_of_expressions and #collation.
type traits struct {
	affinity  string // "" if it has none
	collation string // "" if it has none; that of a column is at least BINARY
}

func (t traits) isNumeric() bool {
	return t.affinity != "" && t.affinity != "TEXT" && t.affinity != "BLOB"
}

// traitsOf is for an expression that has no COLLATE.
func (s *scope) traitsOf(x ast.Expr) traits {
	x = s.resolve(x)
	if c := s.columnOf(x); c != nil {
		return traits{c.Affinity, cmp.Or(c.Collation, "BINARY")}
	}
	switch x := x.(type) {
	case *ast.CastExpr:
		return traits{castAffinity(x), s.traitsOf(x.X).collation}
	case *ast.UnaryExpr:
		if x.Op == ast.OpPlus {
			return traits{collation: s.traitsOf(x.X).collation}
		}
	}
	return traits{}
}

func castAffinity(cast *ast.CastExpr) string {
	if cast.Type == nil || cast.Type.Name == "" {
		return "NUMERIC"
	}
	return schema.AffinityOf(cast.Type.Name)
}

// hasCollate reports whether an expression has a COLLATE anywhere, which would reach outward.
func (s *scope) hasCollate(x ast.Expr) bool {
	x = s.resolve(x)
	if _, is := x.(*ast.CollateExpr); is {
		return true
	}
	operands, _ := operandsOf(x)
	return slices.ContainsFunc(operands, s.hasCollate)
}

// converts reports whether an affinity would change a value of the other side before they are compared.
func (t traits) converts(other operand, otherTraits traits) bool {
	if t.isNumeric() {
		return other.class&texts != 0
	}
	return t.affinity == "TEXT" && !otherTraits.isNumeric() && other.class&numbers != 0
}

// compared compiles an expression whose values are compared with each other, as a key is.
func (c *compiler) compared(x ast.Expr) (exec.Operand, error) {
	collation := c.traitsOf(x).collation
	if collate, ok := c.resolve(x).(*ast.CollateExpr); ok {
		x, collation = collate.X, collate.Name.Name
	} else if c.hasCollate(x) {
		return exec.Operand{}, notUnderstood("COLLATE")
	}
	compiled, err := c.compile(x)
	if err != nil {
		return exec.Operand{}, err
	}
	return comparedOperand(compiled, collation)
}

func comparedOperand(o operand, collation string) (exec.Operand, error) {
	domain, known := plan.CollationDomain(collation)
	if !known {
		return exec.Operand{}, notUnderstood(collation)
	}
	stored := o.stored && domain == plan.Moments
	exact := o.only(texts) && domain == plan.Binary || o.exact && (stored || o.only(numbers))
	return exec.Operand{Expr: o.Expr, Domain: domain, Exact: exact, Stored: stored}, nil
}
