package exec

import (
	"bytes"
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/plan"
)

func TestKeysSortAsSQLiteDoes(t *testing.T) {
	// The values of a line are equal under NOCASE, and the lines are in order.
	ranks := [][]cell.Value{
		{{}},
		{cell.OfReal(math.Inf(-1))},
		{cell.OfInt(math.MinInt64), cell.OfReal(-(1 << 63))},
		{cell.OfInt(0), cell.OfReal(0), cell.OfReal(math.Copysign(0, -1))},
		{cell.OfReal(0.5)},
		{cell.OfInt(1 << 53), cell.OfReal(1 << 53)},
		{cell.OfInt(1<<53 + 1)},
		{cell.OfInt(math.MaxInt64)},
		{cell.OfReal(1 << 63)},
		{cell.OfString("")},
		{cell.OfString("a"), cell.OfString("A")},
		{cell.OfString("a\x00b"), cell.OfString("A\x00c")},
		{cell.OfString("ab")},
		{cell.OfBytes(cell.Blob, []byte{0})},
	}
	for _, sign := range []int{1, -1} {
		key := plan.Key{Domain: plan.NoCase, Descending: sign < 0}
		for i, first := range ranks {
			for j, second := range ranks {
				a, b := first[0], second[len(second)-1]
				if got := bytes.Compare(appendKey(nil, key, a), appendKey(nil, key, b)); got != sign*cmp.Compare(i, j) {
					t.Errorf("lines %d and %d compare as %d under %+v", i, j, got, key)
				}
			}
		}
	}
}

func TestKeySorterIsStable(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, count := range []int{0, 1, 20, 100, 5000} {
		var list keyList
		want := make([]uint32, count)
		for i := range want {
			text := string(bytes.Repeat([]byte("x"), r.IntN(3)*150)) + string(rune('a'+r.IntN(5)))
			list.text = appendKey(appendKey(list.text, plan.Key{}, cell.OfInt(r.Int64N(9))), plan.Key{Domain: plan.Binary}, cell.OfString(text))
			list.endKey()
			want[i] = uint32(i)
		}
		slices.SortStableFunc(want, func(a, b uint32) int { return bytes.Compare(list.key(a), list.key(b)) })
		if got := new(keySorter).sort(&list); !slices.Equal(got, want) {
			t.Errorf("%d keys are out of order", count)
		}
	}
}

func TestLike(t *testing.T) {
	for _, c := range []struct {
		text, pattern string
		want          bool
	}{
		{"Bolt", "bOLT", true}, {"bolts", "bolt", false}, {"", "%", true}, {"aba", "ab%ba", false},
		{"a nut, a bolt", "%NUT%bolt", true}, {"É", "é", false}, {"a\x00b", "%b", false}, {"@", "%`%", false},
	} {
		pattern, ok := compileLike([]byte(c.pattern))
		if !ok || pattern.matches([]byte(c.text)) != c.want {
			t.Errorf("%q LIKE %q is not %t", c.text, c.pattern, c.want)
		}
	}
}

func TestTuplesAreNumberedAsTheyFirstAppear(t *testing.T) {
	const long = "a text of over sixteen bytes"
	b := &cell.Block{}
	b.Reset(2)
	for row, v := range []cell.Value{cell.OfInt(1), cell.OfReal(1), {}, cell.OfString(""), cell.OfString(long), cell.OfInt(1), cell.OfString(long), cell.OfInt(1)} {
		b.Append(0, v)
		b.Append(1, cell.OfInt(int64(row/7)))
		b.Rows = append(b.Rows, uint32(row))
	}
	var seen tuples
	seen.number(b, []*cell.Vector{&b.Columns[0], &b.Columns[1]}, b.Rows)
	if !slices.Equal(seen.ids, []uint32{0, 1, 2, 3, 4, 0, 4, 5}) || !slices.Equal(seen.firsts, []uint32{0, 1, 2, 3, 4, 7}) {
		t.Error(seen.ids, seen.firsts)
	}
}
