package sniff

import (
	"bytes"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// votes counts what the sampled values show of the decimal mark and the order of dates.
type votes struct {
	points, commas, days, months int // values with one reading
	lonePoints, loneCommas       int // numbers with two, such as 1.250
	twoWayDates, yearFirst       int
	grouped                      bool // some column has commas that can hardly be a decimal mark
}

// grouping gathers whether the commas of one column set thousands apart. A
// writer of decimal commas that leaves none on 498 would not keep three places
// on every other number.
type grouping struct{ commas, short, long bool }

func (g *grouping) add(text []byte) {
	digits, commas := 0, 0
	for _, c := range text {
		switch {
		case isDigit(c):
			digits++
		case c == ',':
			commas++
		case c == '.':
			return
		}
	}
	switch {
	case digits == 0:
	case commas > 0:
		g.commas = true
	case digits > 3:
		g.long = true // 1250 would have had a comma too
	default:
		g.short = true
	}
}

func (v *votes) addGrouping(g grouping) { v.grouped = v.grouped || g.commas && g.short && !g.long }

func (v *votes) addNumber(number []byte) {
	if bytes.IndexByte(number, '.') < 0 && bytes.IndexByte(number, ',') < 0 {
		return
	}
	switch mark := value.ImpliedMark(number); {
	case mark == value.Point:
		v.points++
	case mark == value.Comma:
		v.commas++
	case !classOf(text{bytes: number}).IsNumber():
	case bytes.Count(number, []byte(".")) == 1:
		v.lonePoints++
	case bytes.IndexByte(number, ',') >= 0:
		v.loneCommas++
	}
}

func (v *votes) addDate(text []byte) {
	switch order := value.ImpliedOrder(text); {
	case order == value.DayFirst:
		v.days++
	case order == value.MonthFirst:
		v.months++
	case len(text) > 4 && isDigit(text[1]) && isDigit(text[2]):
		v.yearFirst++
	case isTwoWayDate(text):
		v.twoWayDates++
	}
}

// isTwoWayDate reports whether a text is a date such as 01/02/2024.
func isTwoWayDate(text []byte) bool {
	if len(text) < len("1/2/2024") || !isDigit(text[0]) {
		return false
	}
	var arena []byte
	dates := value.Parser{Type: value.Type{Class: value.DateTime}}
	_, fault := dates.Parse(text, &arena)
	return fault == value.UnsettledOrder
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

// order returns the order of day and month that most values show.
func (v *votes) order() value.Order {
	switch {
	case v.days > v.months:
		return value.DayFirst
	case v.months > v.days:
		return value.MonthFirst
	}
	return value.EitherOrder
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
