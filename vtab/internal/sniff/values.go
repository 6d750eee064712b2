package sniff

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/judge"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// votes counts the values that have only one reading.
type votes struct {
	marks     [value.EitherMark + 1]int
	orders    [value.MonthFirst + 1]int
	yearFirst int // dates, which need no order
}

func (v *votes) addNumber(text []byte) { v.marks[value.ShownMark(text)]++ }

func (v *votes) addDate(text []byte) {
	if v.orders[value.ShownOrder(text)]++; len(text) > 4 && text[4] == '-' && isDigit(text[2]) {
		v.yearFirst++
	}
}

// clear reports whether more of the sample is unlikely to change the outcome, for
// numbers or for dates: many values agree, and none dissents.
func (v *votes) clear() (mark, order bool) {
	const many = 100
	unanimous := func(a, b int) bool { return max(a, b) >= many && min(a, b) == 0 }
	days, months := v.orders[value.DayFirst], v.orders[value.MonthFirst]
	return unanimous(v.marks[value.Point], v.marks[value.Comma]),
		unanimous(days, months) || unanimous(v.yearFirst, days+months+v.orders[value.EitherOrder]-v.yearFirst)
}

// settle gives a form the mark and the order that were declared, or else that
// most values show.
func (v *votes) settle(form *judge.Form, s *schema.Schema) {
	points, commas := v.marks[value.Point], v.marks[value.Comma]
	switch {
	case s.Mark != value.LikelyPoint:
		form.Mark = s.Mark
	case points > commas:
		form.Mark = value.Point
	case commas > points:
		form.Mark = value.Comma
	case commas > 0 || slices.ContainsFunc(form.Dialects, func(d *split.Dialect) bool { return d.Delimiter == ";" }):
		form.Mark = value.EitherMark
	default:
		form.Mark = value.LikelyPoint
	}
	switch days, months := v.orders[value.DayFirst], v.orders[value.MonthFirst]; {
	case s.Order != value.EitherOrder:
		form.Order = s.Order
	case days > months:
		form.Order = value.DayFirst
	case months > days:
		form.Order = value.MonthFirst
	}
}

// nearlyAll reports whether part is at least 98% of whole.
func nearlyAll(part, whole int) bool { return whole > 0 && 50*part >= 49*whole }

// settleValues finds the decimal mark, the order of dates and the line width
// for declared columns.
func (v *view) settleValues(form *judge.Form, layout *judge.Layout, header int) error {
	var numbers, dates []int // fields
	for i, c := range v.Columns {
		switch field := layout.Source[i]; {
		case field == judge.Absent:
		case c.Class.IsNumber() && v.Mark == value.LikelyPoint:
			numbers = append(numbers, field)
		case (c.Class == value.Date || c.Class == value.DateTime) && c.Format == nil && v.Order == value.EitherOrder:
			dates = append(dates, field)
		}
	}
	var count votes
	widths, lines := map[int]int{}, 0
	if len(numbers)+len(dates) > 0 || v.Fixed() && v.Width == 0 {
		for r := range v.body(header, layout.Most) {
			if v.Fixed() {
				widths[r.length]++
				lines++
			} else if r.length < layout.Least || r.length > layout.Most {
				continue
			}
			r.each(numbers, count.addNumber)
			r.each(dates, count.addDate)
			if mark, order := count.clear(); !v.Fixed() && (mark || numbers == nil) && (order || dates == nil) {
				break
			}
		}
	}
	count.settle(form, v.Schema)
	form.Width = max(v.Width, 0)
	for width, n := range widths {
		if v.Width == 0 && nearlyAll(n, lines) {
			form.Width = width
		}
	}
	return v.err
}

// each calls do with those of the given cells that the record has.
func (r *record) each(fields []int, do func([]byte)) {
	for _, field := range fields {
		if field < len(r.cells) && len(r.cells[field].bytes) > 0 {
			do(r.cells[field].bytes)
		}
	}
}
