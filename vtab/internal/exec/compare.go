package exec

import (
	"bytes"
	"cmp"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/plan"
)

// compareValues orders two values as https://sqlite.org/datatype3.html#sort_order says.
func compareValues(a, b cell.Value, domain plan.Domain) int {
	switch {
	case a.Kind == cell.Integer && b.Kind == cell.Real:
		return compareIntegerWithReal(a.Int(), b.Real())
	case a.Kind == cell.Real && b.Kind == cell.Integer:
		return -compareIntegerWithReal(b.Int(), a.Real())
	case a.Kind != b.Kind:
		return cmp.Compare(a.Kind, b.Kind)
	case a.Kind == cell.Integer:
		return cmp.Compare(a.Int(), b.Int())
	case a.Kind == cell.Real:
		return cmp.Compare(a.Real(), b.Real())
	case a.Kind == cell.Text && domain > plan.Binary:
		var roomA, roomB [64]byte
		return bytes.Compare(fold(a.Bytes(), domain, roomA[:0]), fold(b.Bytes(), domain, roomB[:0]))
	}
	return bytes.Compare(a.Bytes(), b.Bytes())
}

// compareIntegerWithReal is exact, also for integers that no double holds.
func compareIntegerWithReal(n int64, f float64) int {
	switch {
	case f < -(1 << 63):
		return 1
	case f >= 1<<63:
		return -1
	}
	return cmp.Or(cmp.Compare(n, int64(f)), cmp.Compare(float64(n), f))
}

// bound is a value that many others are compared with.
type bound struct {
	value    cell.Value
	domain   plan.Domain
	isDouble bool // double holds the value exactly
	double   float64
	folded   []byte // of a text
	room     []byte
}

func newBound(v cell.Value, domain plan.Domain) *bound {
	b := &bound{value: v, domain: domain, double: floatOf(v), room: make([]byte, 0, 64)}
	b.isDouble = v.Kind == cell.Real || v.Kind == cell.Integer && compareIntegerWithReal(v.Int(), b.double) == 0
	b.folded = fold(v.Bytes(), domain, nil)
	return b
}

// orderOf compares a value with the bound.
func (b *bound) orderOf(v cell.Value) int {
	if v.Kind == cell.Text && b.value.Kind == cell.Text {
		return bytes.Compare(fold(v.Bytes(), b.domain, b.room), b.folded)
	}
	return compareValues(v, b.value, b.domain)
}

// Comparison is one of =, !=, <, <=, >, >=, IS and IS NOT.
type Comparison struct {
	X, Y   Expr
	Op     host.Op
	Domain plan.Domain // of text
}

func (c *Comparison) evaluate(e *evaluator, rows []uint32) *cell.Vector {
	x, wanted := c.X.evaluate(e, rows), outcomes[c.Op]
	nullIsValue := c.Op == host.Is || c.Op == host.IsNot
	if constant, ok := c.Y.(Constant); ok && !nullIsValue && constant.Value.Kind != cell.Null {
		return compareWithConstant(e, x, rows, wanted, newBound(constant.Value, c.Domain))
	}
	y, out := c.Y.evaluate(e, rows), e.newVector()
	for _, row := range rows {
		first, second := valueIn(e.block, x.Kinds[row], x.Bits[row]), valueIn(e.block, y.Kinds[row], y.Bits[row])
		known := nullIsValue || first.Kind != cell.Null && second.Kind != cell.Null
		out.Put(row, cell.Kind(one(known)), uint64(one(wanted.has(compareValues(first, second, c.Domain)))))
	}
	return out
}

func compareWithConstant(e *evaluator, x *cell.Vector, rows []uint32, wanted outcome, with *bound) *cell.Vector {
	out := e.newVector()
	for _, row := range rows {
		kind, bits := x.Kinds[row], x.Bits[row]
		var order int
		switch { // the usual cases take no call, and no branch on the outcome
		case kind == cell.Integer && with.value.Kind == cell.Integer:
			order = one(int64(bits) > with.value.Int()) - one(int64(bits) < with.value.Int())
		case kind == cell.Real && with.isDouble:
			f := cell.Value{Bits: bits}.Real()
			order = one(f > with.double) - one(f < with.double)
		default:
			order = with.orderOf(valueIn(e.block, kind, bits))
		}
		out.Put(row, min(kind, cell.Integer), uint64(wanted>>(order+1)&1))
	}
	return out
}

// Operand is an expression whose values are compared with each other.
type Operand struct {
	Expr
	Domain plan.Domain
	// Exact is set if values that compare as equal always have the same kind and bytes.
	Exact bool
	// Stored is set for a table's dates and times, which their first eight bytes order if those differ.
	Stored bool
}

// identify gives the operand's values that compare as equal the same kind and
// bytes, so that they can be told apart by those alone.
func (o Operand) identify(e *evaluator, values *cell.Vector, rows []uint32) *cell.Vector {
	if o.Exact {
		return values
	}
	out := e.newVector()
	for _, row := range rows {
		kind, bits := values.Kinds[row], values.Bits[row]
		switch {
		case kind == cell.Real:
			if f := (cell.Value{Bits: bits}).Real(); -(1<<63) <= f && f < 1<<63 && f == float64(int64(f)) {
				kind, bits = cell.Integer, uint64(int64(f))
			}
		case kind == cell.Text && o.Domain != plan.Binary:
			bits = e.block.Keep(fold(e.block.Bytes(bits), o.Domain, e.room[:0]))
		}
		out.Put(row, kind, bits)
	}
	return out
}
