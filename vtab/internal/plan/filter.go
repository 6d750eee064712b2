package plan

import (
	"bytes"
	"math"
	"slices"

	"github.com/flatsift/flatsift/vtab/bridge"
	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// outcome is a set of results of comparing a column's value with an argument.
type outcome uint8

const (
	less outcome = 1 << iota
	equal
	greater
)

var outcomes = map[bridge.Op]outcome{
	bridge.Equal: equal, bridge.Is: equal, bridge.NotEqual: less | greater,
	bridge.Less: less, bridge.LessEqual: less | equal, bridge.Greater: greater, bridge.GreaterEqual: greater | equal,
}

// filter drops rows of a block. It is safe for concurrent use, given a scratch
// buffer of the caller's.
type filter func(b *cell.Block, scratch *[]byte)

// filters returns the filters for the plan's terms, or only for those that hold
// on every call.
func (p *Plan) filters(arguments []bridge.Argument, literalOnly bool) []filter {
	var filters []filter
	for _, term := range p.Terms {
		if term.Column >= schema.Hidden && (term.Literal != "" || !literalOnly) {
			if f := term.filter(arguments[term.Argument-1]); f != nil {
				filters = append(filters, f)
			}
		}
	}
	return filters
}

// filter returns nil if the argument is one that SQLite had better compare.
func (t Term) filter(argument bridge.Argument) filter {
	switch {
	case t.Op == bridge.IsNull || t.Op == bridge.IsNotNull:
		return t.nullFilter(t.Op == bridge.IsNull)
	case t.List:
		return t.listFilter(argument)
	}
	switch v := t.operand(argument); {
	case v.Kind == cell.Null && t.Op == bridge.Is:
		return t.nullFilter(true)
	case v.Kind == cell.Null:
		return func(b *cell.Block, _ *[]byte) { b.Rows = b.Rows[:0] }
	case v.IsNumber() && !t.Domain.isText():
		return t.numberFilter(floatOf(v))
	case v.Kind == cell.Text && t.Domain.isText():
		return t.textFilter(v.Bytes())
	}
	return nil
}

// operand returns an argument as the column's affinity converts it.
func (k Key) operand(argument bridge.Argument) cell.Value {
	if k.Domain.isText() {
		return argument.Value()
	}
	return argument.Numeric()
}

// keep drops the rows in which the column is NULL or fails the test.
func keep(b *cell.Block, column int, test func(kind cell.Kind, bits uint64) bool) {
	v, kept := &b.Columns[column], 0
	for _, row := range b.Rows {
		b.Rows[kept] = row
		if kind := v.Kinds[row]; kind != cell.Null && test(kind, v.Bits[row]) {
			kept++
		}
	}
	b.Rows = b.Rows[:kept]
}

func (t Term) nullFilter(null bool) filter {
	return func(b *cell.Block, _ *[]byte) {
		kinds := b.Columns[t.Column].Kinds
		b.Rows = slices.DeleteFunc(b.Rows, func(row uint32) bool { return (kinds[row] == cell.Null) != null })
	}
}

func (t Term) numberFilter(bound float64) filter {
	wanted := outcomes[t.Op]
	if math.Abs(bound) >= 1<<53 {
		wanted |= equal // different integers can be the same double
	}
	return func(b *cell.Block, _ *[]byte) {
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

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (t Term) textFilter(operand []byte) filter {
	wanted, bound := outcomes[t.Op], appendFolded(nil, operand, t.Domain)
	if wanted == equal && t.Domain == Binary {
		return func(b *cell.Block, _ *[]byte) {
			keep(b, t.Column, func(_ cell.Kind, bits uint64) bool { return string(b.Bytes(bits)) == string(bound) })
		}
	}
	// Text from a column of numbers turns this column's numerals into numbers, which are less.
	doubtful := wanted&less != 0 && t.Literal == ""
	return func(b *cell.Block, scratch *[]byte) {
		keep(b, t.Column, func(_ cell.Kind, bits uint64) bool {
			text := b.Bytes(bits)
			if t.Domain != Binary {
				*scratch = appendFolded((*scratch)[:0], text, t.Domain)
				text = *scratch
			}
			if wanted>>(bytes.Compare(text, bound)+1)&1 != 0 {
				return true
			}
			if doubtful {
				_, numeral := spelledNumber(text)
				return numeral
			}
			return false
		})
	}
}

func (t Term) listFilter(list bridge.Argument) filter {
	members := map[string]bool{}
	var firsts [256]bool // rules most text out without a look-up
	for argument := range list.List() {
		v := t.operand(argument)
		if t.Domain.isText() && v.IsNumber() {
			return nil
		}
		members[string(t.appendKey(nil, v))] = true
		if len(v.Bytes()) > 0 {
			firsts[v.Bytes()[0]|0x20] = true
		}
	}
	return func(b *cell.Block, scratch *[]byte) {
		keep(b, t.Column, func(kind cell.Kind, bits uint64) bool {
			v := cell.Value{Kind: kind, Bits: bits}
			if kind == cell.Text {
				if v = cell.OfText(b.Bytes(bits)); len(v.Bytes()) > 0 && v.Bytes()[0] != ' ' && !firsts[v.Bytes()[0]|0x20] {
					return false
				}
			}
			*scratch = t.appendKey((*scratch)[:0], v)
			return members[string(*scratch)]
		})
	}
}
