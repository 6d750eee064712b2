package sniff

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/judge"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// votes counts what the sampled values show of the decimal mark and the order of dates.
type votes struct {
	points, commas, days, months int // values with one reading
	lonePoints, loneCommas       int // numbers with two, such as 1.250
	twoWayDates, yearFirst       int
}

func (v *votes) addNumber(text []byte) {
	switch mark := value.ShownMark(text); {
	case mark == value.Point:
		v.points++
	case mark == value.Comma:
		v.commas++
	case bytes.Count(text, []byte(".")) == 1 && bytes.IndexByte(text, ':') < 0:
		v.lonePoints++
	case bytes.IndexByte(text, ',') >= 0:
		v.loneCommas++
	}
}

func (v *votes) addDate(text []byte) {
	switch order := value.ShownOrder(text); {
	case order == value.DayFirst:
		v.days++
	case order == value.MonthFirst:
		v.months++
	case len(text) > 4 && isDigit(text[1]) && isDigit(text[2]):
		v.yearFirst++
	case isDigit(text[0]):
		v.twoWayDates++
	}
}

// clear reports whether more of the sample is unlikely to change the outcome, for
// numbers or for dates: many values agree, and none dissents.
func (v *votes) clear() (mark, order bool) {
	const many = 100
	unanimous := func(a, b int) bool { return max(a, b) >= many && min(a, b) == 0 }
	return unanimous(v.points, v.commas), unanimous(v.days, v.months) || v.yearFirst >= many && v.days+v.months+v.twoWayDates == 0
}

// mark returns the decimal mark that most values show.
func (v *votes) mark(dialects []*split.Dialect) value.Mark {
	separatedBy := func(delimiter string) bool {
		return slices.ContainsFunc(dialects, func(d *split.Dialect) bool { return d.Delimiter == delimiter })
	}
	// A few stray commas must not multiply a column of 1.250 by a thousand.
	strays := v.lonePoints / 20
	if separatedBy(",") {
		strays = v.lonePoints - 1
	}
	switch {
	case v.points > v.commas:
		return value.Point
	case v.commas > max(v.points, strays):
		return value.Comma
	case v.commas > 0 || separatedBy(";"):
		return value.EitherMark
	}
	return value.LikelyPoint
}

// settle gives a form the mark and the order that were declared, or else shown.
func (v *votes) settle(form *judge.Form, s *schema.Schema) {
	form.Mark = cmp.Or(s.Mark, v.mark(form.Dialects))
	switch {
	case s.Order != value.EitherOrder:
		form.Order = s.Order
	case v.days > v.months:
		form.Order = value.DayFirst
	case v.months > v.days:
		form.Order = value.MonthFirst
	}
}

// decisive lists the options whose value decides how some of the file's values read.
func (v *votes) decisive() (options []string) {
	// Once the vote is clear, the rest of the sample has not been looked at.
	mark, order := v.clear()
	if mark || v.lonePoints+v.loneCommas > 0 {
		options = append(options, "decimal")
	}
	if order || v.twoWayDates > 0 {
		options = append(options, "date_order")
	}
	return options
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
	v.file.Decisive = count.decisive()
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
