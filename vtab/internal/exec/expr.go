package exec

import (
	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/plan"
)

// Expr is an expression that is evaluated for many rows at a time. It is not
// changed once it is built, and so all workers share it.
//
// Expressions apply no affinity, and convert no text to a number. Where SQLite
// would, whoever builds them must use an Oracle.
type Expr interface {
	// evaluate returns a vector that holds the value of each of the rows. It is a
	// column of the block, or belongs to the evaluator's frame.
	evaluate(e *evaluator, rows []uint32) *cell.Vector
}

// Column is a column of the block.
type Column int

func (c Column) evaluate(e *evaluator, _ []uint32) *cell.Vector { return &e.block.Columns[c] }

// Constant is the same value in each row.
type Constant struct{ Value cell.Value }

func (c Constant) evaluate(e *evaluator, rows []uint32) *cell.Vector {
	out, bits := e.newVector(), c.Value.Bits
	if c.Value.Kind >= cell.Text {
		bits = e.block.Keep(c.Value.Bytes())
	}
	for _, row := range rows {
		out.Put(row, c.Value.Kind, bits)
	}
	return out
}

// Not is NOT, of a number.
type Not struct{ X Expr }

func (n *Not) evaluate(e *evaluator, rows []uint32) *cell.Vector {
	x, out := n.X.evaluate(e, rows), e.newVector()
	for _, row := range rows {
		out.Put(row, min(x.Kinds[row], cell.Integer), uint64(1-truth(x, row)))
	}
	return out
}

// truth is 1 if a number is true, and 0 if it is false or NULL.
func truth(v *cell.Vector, row uint32) int {
	kind := v.Kinds[row]
	signless := v.Bits[row] << (kind >> 1) // -0.0 is false too
	return one(kind != cell.Null) & one(signless != 0)
}

// Logic is AND or OR, of numbers.
type Logic struct {
	X, Y Expr
	Or   bool
}

func (l *Logic) evaluate(e *evaluator, rows []uint32) *cell.Vector {
	x, y, out := l.X.evaluate(e, rows), l.Y.evaluate(e, rows), e.newVector()
	// With false as 0, NULL as 1 and true as 2, AND is the lesser side and OR the greater.
	rank := func(v *cell.Vector, row uint32) int { return 2*truth(v, row) + one(v.Kinds[row] == cell.Null) }
	for _, row := range rows {
		result := min(rank(x, row), rank(y, row))
		if l.Or {
			result = max(rank(x, row), rank(y, row))
		}
		out.Put(row, cell.Kind(one(result != 1)), uint64(result/2))
	}
	return out
}

// IsNull is IS NULL.
type IsNull struct{ X Expr }

func (n *IsNull) evaluate(e *evaluator, rows []uint32) *cell.Vector {
	x, out := n.X.evaluate(e, rows), e.newVector()
	for _, row := range rows {
		out.Put(row, cell.Integer, uint64(one(x.Kinds[row] == cell.Null)))
	}
	return out
}

// Case is CASE WHEN When THEN Then ELSE Else END, where When is a number. Each
// branch is evaluated only for the rows that take it.
type Case struct{ When, Then, Else Expr }

func (c *Case) evaluate(e *evaluator, rows []uint32) *cell.Vector {
	when, out := c.When.evaluate(e, rows), e.newVector()
	chosen, others := e.newRows(len(rows)), e.newRows(len(rows))
	count := 0
	for i, row := range rows {
		chosen[count], others[i-count] = row, row
		count += truth(when, row)
	}
	copyRows(out, c.Then.evaluate(e, chosen[:count]), chosen[:count])
	copyRows(out, c.Else.evaluate(e, others[:len(rows)-count]), others[:len(rows)-count])
	return out
}

func copyRows(to, from *cell.Vector, rows []uint32) {
	for _, row := range rows {
		to.Put(row, from.Kinds[row], from.Bits[row])
	}
}

// In is X IN (values), where no value is NULL.
type In struct {
	x       Expr
	key     plan.Key
	members keyTable
}

// NewIn returns X IN (values), under the collation of a domain.
func NewIn(x Expr, domain plan.Domain, values []cell.Value) *In {
	in := &In{x: x, key: plan.Key{Domain: domain}}
	for _, v := range values {
		in.members.add(appendKey(nil, in.key, v))
	}
	return in
}

func (in *In) evaluate(e *evaluator, rows []uint32) *cell.Vector {
	x, out := in.x.evaluate(e, rows), e.newVector()
	for _, row := range rows {
		e.room = appendKey(e.room[:0], in.key, valueIn(e.block, x.Kinds[row], x.Bits[row]))
		_, found := in.members.find(e.room)
		out.Put(row, min(x.Kinds[row], cell.Integer), uint64(one(found)))
	}
	return out
}

// Like is LIKE, of text, with a constant pattern.
type Like struct {
	x       Expr
	pattern likePattern
}

// NewLike returns X LIKE pattern, or false if that is a pattern to ask SQLite about.
func NewLike(x Expr, pattern []byte) (*Like, bool) {
	compiled, ok := compileLike(pattern)
	return &Like{x, compiled}, ok
}

func (l *Like) evaluate(e *evaluator, rows []uint32) *cell.Vector {
	x, out := l.x.evaluate(e, rows), e.newVector()
	for _, row := range rows {
		if x.Kinds[row] == cell.Null {
			out.Put(row, cell.Null, 0)
		} else {
			out.Put(row, cell.Integer, uint64(one(l.pattern.matches(e.block.Bytes(x.Bits[row])))))
		}
	}
	return out
}
