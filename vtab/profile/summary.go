package profile

import (
	"math"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// summary gathers what is to be said of one column.
type summary struct {
	column Column
	place  int // in the table
	order  *order
	counts *counter

	least, greatest heldValue
	numbers         int64
	sum, lost       float64 // lost is what rounding has dropped from sum
}

// heldValue is a copy of a value, in memory that the next one reuses.
type heldValue struct {
	cell.Value
	text []byte
}

func (h *heldValue) set(v cell.Value) {
	h.Value = v
	if v.Kind >= cell.Text {
		h.text = append(h.text[:0], v.Bytes()...)
		h.Value = cell.OfBytes(v.Kind, h.text)
	}
}

func newSummary(s *schema.Schema, column, budget int) *summary {
	place := schema.Hidden + column
	order := newOrder(s.Declared(place).Collation)
	return &summary{
		column: Column{Name: s.Columns[column].Name, Type: s.Columns[column].TypeName},
		place:  place,
		order:  order,
		counts: newCounter(order, budget),
	}
}

func (s *summary) add(b *cell.Block, rows []uint32) {
	for _, row := range rows {
		v := b.Get(s.place, row)
		if v.Kind == cell.Null {
			s.column.Nulls++
			continue
		}
		if v.IsNumber() {
			s.addNumber(asReal(v))
		}
		isNew := s.counts.add(v)
		if !isNew {
			continue
		}
		if s.least.Kind == cell.Null || s.order.compare(v, s.least.Value) < 0 {
			s.least.set(v)
		}
		if s.greatest.Kind == cell.Null || s.order.compare(v, s.greatest.Value) > 0 {
			s.greatest.set(v)
		}
	}
}

// addNumber sums with Neumaier's compensation, as SQLite's avg does.
func (s *summary) addNumber(f float64) {
	s.numbers++
	sum := s.sum + f
	if math.Abs(s.sum) > math.Abs(f) {
		s.lost += s.sum - sum + f
	} else {
		s.lost += f - sum + s.sum
	}
	s.sum = sum
}

func (s *summary) result() Column {
	c := s.column
	c.Min, c.Max = s.least.Value, s.greatest.Value
	c.Distinct, c.Estimated = s.counts.distinct()
	c.Top = s.counts.top().Clone()
	sum := s.sum
	if !math.IsInf(sum, 0) {
		sum += s.lost
	}
	if s.numbers > 0 && !math.IsNaN(sum) {
		c.Mean = cell.OfReal(sum / float64(s.numbers))
	}
	return c
}
