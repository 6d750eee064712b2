package function

import (
	"bytes"
	"cmp"
	"container/heap"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// mode is the commonest value. Of several it is the least, so that the order of
// the rows does not matter.
type mode struct {
	numbers      map[numberKey]*tally
	texts, blobs map[string]*tally
	tallies      tallies
	isHeap       bool // it becomes one at the first result, and a window then keeps it so
}

// numberKey is the same for numbers that are equal, such as 1 and 1.0.
type numberKey struct{ kind, bits uint64 }

func keyOfNumber(v cell.Value) numberKey {
	v = integerIfWhole(v)
	return numberKey{uint64(v.Kind), v.Bits}
}

type tally struct {
	value cell.Value
	count int64
	place int // in the tallies
}

func newMode(string) host.Aggregate { return &mode{} }

// find returns the tally of a value that is not NULL, and starts one if there is none.
func (m *mode) find(v cell.Value) *tally {
	if v.IsNumber() {
		key := keyOfNumber(v)
		if t, ok := m.numbers[key]; ok {
			return t
		}
		return startTally(m, &m.numbers, key, v)
	}
	index := m.indexOfBytes(v.Kind)
	if t, ok := (*index)[string(v.Bytes())]; ok {
		return t
	}
	return startTally(m, index, v.String(), v.Clone())
}

func (m *mode) indexOfBytes(kind cell.Kind) *map[string]*tally {
	if kind == cell.Blob {
		return &m.blobs
	}
	return &m.texts
}

func startTally[K comparable](m *mode, index *map[K]*tally, key K, v cell.Value) *tally {
	if *index == nil {
		*index = map[K]*tally{}
	}
	t := &tally{value: v}
	(*index)[key] = t
	m.tallies.Push(t)
	return t
}

func (m *mode) Step(arguments []cell.Value) error {
	if isNull(arguments[0]) {
		return nil
	}
	t := m.find(arguments[0])
	t.count++
	if m.isHeap {
		heap.Fix(&m.tallies, t.place)
	}
	return nil
}

func (m *mode) Remove(arguments []cell.Value) error {
	v := arguments[0]
	if isNull(v) {
		return nil
	}
	m.makeHeap()
	t := m.find(v)
	t.count--
	if t.count > 0 {
		heap.Fix(&m.tallies, t.place)
		return nil
	}
	heap.Remove(&m.tallies, t.place)
	if v.IsNumber() {
		delete(m.numbers, keyOfNumber(v))
	} else {
		delete(*m.indexOfBytes(v.Kind), v.String())
	}
	return nil
}

func (m *mode) makeHeap() {
	if !m.isHeap {
		heap.Init(&m.tallies)
		m.isHeap = true
	}
}

func (m *mode) Result() (cell.Value, error) {
	if len(m.tallies) == 0 {
		return cell.Value{}, nil
	}
	m.makeHeap()
	return m.tallies[0].value, nil
}

// tallies is a heap.Interface that has the mode on top.
type tallies []*tally

func (h *tallies) Len() int { return len(*h) }

func (h *tallies) Less(i, j int) bool {
	a, b := (*h)[i], (*h)[j]
	if a.count != b.count {
		return a.count > b.count
	}
	return compareValues(a.value, b.value) < 0
}

func (h *tallies) Swap(i, j int) {
	all := *h
	all[i], all[j] = all[j], all[i]
	all[i].place, all[j].place = i, j
}

func (h *tallies) Push(item any) {
	t, _ := item.(*tally)
	t.place = len(*h)
	*h = append(*h, t)
}

func (h *tallies) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// compareValues puts numbers before texts, and those before blobs, as ORDER BY does.
func compareValues(a, b cell.Value) int {
	switch {
	case a.Kind == cell.Integer && b.Kind == cell.Integer:
		return cmp.Compare(a.Int(), b.Int())
	case a.IsNumber() && b.IsNumber():
		return cmp.Or(cmp.Compare(floatOf(a), floatOf(b)), cmp.Compare(a.Kind, b.Kind))
	}
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), bytes.Compare(a.Bytes(), b.Bytes()))
}
