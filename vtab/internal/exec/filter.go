package exec

import (
	"bytes"
	"math"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// outcome is a set of results of comparing one value with another.
type outcome uint8

const (
	less outcome = 1 << iota
	equal
	greater
)

// has reports whether the set holds the result of a function like cmp.Compare.
func (o outcome) has(order int) bool { return o>>(order+1)&1 != 0 }

// outcomes holds the results for which each operator is true.
var outcomes = map[host.Op]outcome{
	host.Equal: equal, host.Is: equal, host.NotEqual: less | greater, host.IsNot: less | greater,
	host.Less: less, host.LessEqual: less | equal, host.Greater: greater, host.GreaterEqual: greater | equal,
}

// filter drops rows of a block that cannot meet a term. It is safe for concurrent use.
type filter func(b *cell.Block)

// filtersOf returns the filters for a plan's terms, or only for those that hold
// on every call.
func filtersOf(p *plan.Plan, arguments []host.Argument, literalOnly bool) []filter {
	var filters []filter
	for _, term := range p.Terms {
		if term.Column < schema.Hidden || literalOnly && term.Literal == "" {
			continue
		}
		if f := filterOf(term, arguments[term.Argument-1]); f != nil {
			filters = append(filters, f)
		}
	}
	return filters
}

// filterOf returns nil if the argument is one that SQLite had better compare.
func filterOf(t plan.Term, argument host.Argument) filter {
	switch {
	case t.Op == host.IsNull || t.Op == host.IsNotNull:
		return nullFilter(t.Column, t.Op == host.IsNull)
	case t.Op == host.Like:
		return likeFilter(t.Column, argument.Value().Bytes())
	case t.List:
		return listFilter(t, argument)
	}
	switch v := operand(t.Key, argument); {
	case v.Kind == cell.Null && t.Op == host.Is:
		return nullFilter(t.Column, true)
	case v.Kind == cell.Null:
		return func(b *cell.Block) { b.Rows = b.Rows[:0] }
	case v.IsNumber() && !t.Domain.IsText():
		return numberFilter(t, floatOf(v))
	case v.Kind == cell.Text && t.Domain.IsText():
		return textFilter(t, v.Bytes())
	}
	return nil
}

// operand returns an argument as the column's affinity converts it.
func operand(key plan.Key, argument host.Argument) cell.Value {
	if key.Domain.IsText() {
		return argument.Value()
	}
	return argument.Numeric()
}

// keep drops the rows in which the column is NULL or fails the test.
func keep(b *cell.Block, column int, test func(kind cell.Kind, bits uint64) bool) {
	v, kept := &b.Columns[column], 0
	for _, row := range b.Rows {
		b.Rows[kept] = row
		if v.Kinds[row] != cell.Null && test(v.Kinds[row], v.Bits[row]) {
			kept++
		}
	}
	b.Rows = b.Rows[:kept]
}

func nullFilter(column int, null bool) filter {
	return func(b *cell.Block) {
		kinds := b.Columns[column].Kinds
		b.Rows = slices.DeleteFunc(b.Rows, func(row uint32) bool { return (kinds[row] == cell.Null) != null })
	}
}

func numberFilter(t plan.Term, bound float64) filter {
	wanted := outcomes[t.Op]
	if math.Abs(bound) >= 1<<53 {
		wanted |= equal // different integers can be the same double
	}
	return func(b *cell.Block) {
		v, kept := &b.Columns[t.Column], 0
		for _, row := range b.Rows { // without a branch on the outcome, which follows no pattern
			kind := v.Kinds[row]
			f := floatOf(cell.Value{Kind: kind, Bits: v.Bits[row]})
			b.Rows[kept] = row
			kept += int(wanted>>(one(f >= bound)+one(f > bound))) & one(kind != cell.Null)
		}
		b.Rows = b.Rows[:kept]
	}
}

// one is 1 if the condition holds, and 0 if not. It compiles without a branch.
func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func textFilter(t plan.Term, operand []byte) filter {
	wanted := outcomes[t.Op]
	bound := bytes.Clone(fold(operand, t.Domain, nil))
	if wanted == equal && t.Domain == plan.Binary {
		return func(b *cell.Block) {
			keep(b, t.Column, func(_ cell.Kind, bits uint64) bool { return string(b.Bytes(bits)) == string(bound) })
		}
	}
	// If the text comes from a column of numbers, SQLite turns this column's
	// numerals into numbers, which are less than any text.
	keepsNumerals := wanted&less != 0 && t.Literal == ""
	return func(b *cell.Block) {
		room := make([]byte, 0, 256)
		keep(b, t.Column, func(_ cell.Kind, bits uint64) bool {
			text := fold(b.Bytes(bits), t.Domain, room)
			if wanted.has(bytes.Compare(text, bound)) {
				return true
			}
			if !keepsNumerals {
				return false
			}
			_, isNumeral := parseNumeral(text)
			return isNumeral
		})
	}
}

// likeFilter keeps text that is not ASCII, since a host may fold more cases than SQLite does.
func likeFilter(column int, text []byte) filter {
	pattern, ok := compileLike(text)
	if !ok || !isASCII(text) {
		return nil
	}
	return func(b *cell.Block) {
		keep(b, column, func(_ cell.Kind, bits uint64) bool {
			text := b.Bytes(bits)
			return pattern.matches(text) || !isASCII(text)
		})
	}
}

func listFilter(t plan.Term, list host.Argument) filter {
	var members keyTable
	var key []byte
	for argument := range list.List() {
		v := operand(t.Key, argument)
		if t.Domain.IsText() && v.IsNumber() {
			return nil
		}
		key = appendKey(key[:0], t.Key, v)
		members.add(key)
	}
	return func(b *cell.Block) {
		key := make([]byte, 0, 256)
		keep(b, t.Column, func(kind cell.Kind, bits uint64) bool {
			key = appendKey(key[:0], t.Key, valueIn(b, kind, bits))
			_, found := members.find(key)
			return found
		})
	}
}

// valueIn returns the value that a kind and bits of a block stand for.
func valueIn(b *cell.Block, kind cell.Kind, bits uint64) cell.Value {
	if kind >= cell.Text {
		return cell.OfBytes(kind, b.Bytes(bits))
	}
	return cell.Value{Kind: kind, Bits: bits}
}
