package sniff

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"unicode"

	"github.com/flatsift/flatsift/vtab/internal/value"
)

// columnBelow returns some of the values under a cell of a record: those of the
// records like it, or else those of the table.
func (v *preview) columnBelow(i, field int) (column []text) {
	const enough = 40
	r, rest := &v.records[i], v.records[i+1:min(i+1+enough, len(v.records))]
	length := v.fields
	if len(rest) > 1 && rest[0].length == r.length && rest[1].length == r.length {
		length = r.length
	}
	for _, below := range rest {
		if (below.length == r.length || below.length == length) && field < len(below.cells) && !below.repeats(r) &&
			len(below.cells[field].bytes) > 0 && !v.isNullWord(below.cells[field]) {
			column = append(column, below.cells[field])
		}
	}
	return column
}

// countMismatches counts the cells of a record that differ from the column below
// them, as names do, and those that resemble it. A column of free text counts for
// neither.
func (v *preview) countMismatches(i int) (mismatches, matches int) {
	return v.countMismatchesOf(&v.records[i], i)
}

// countMismatchesOf is countMismatches for r against the columns below another record.
func (v *preview) countMismatchesOf(r *sampledRecord, header int) (mismatches, matches int) {
	years := v.hasYearsForNames(r, header)
	for field, cell := range r.cells {
		if years && isYear(cell) {
			mismatches++
			continue
		}
		if r.broken {
			cell.bytes = bytes.Trim(cell.bytes, `"`)
		}
		if len(cell.bytes) == 0 || v.isNullWord(cell) {
			continue
		}
		switch compareToColumn(cell, v.columnBelow(header, field)) {
		case differs:
			mismatches++
		case resembles:
			matches++
		case inconclusive:
		}
	}
	return mismatches, matches
}

// differsFromRows reports whether a record is more unlike the rows below it than like them.
func (v *preview) differsFromRows(i int) bool {
	mismatches, matches := v.countMismatches(i)
	return mismatches > matches
}

// looksLikeRow reports whether a record is more like the rows below it than unlike them.
func (v *preview) looksLikeRow(i int) bool {
	mismatches, matches := v.countMismatches(i)
	return matches > mismatches
}

// hasYearsForNames reports whether the values of r are a series of years, such as
// 2019, 2020, 2021, above columns that hold something else.
func (v *preview) hasYearsForNames(r *sampledRecord, header int) bool {
	var years []int
	below, yearsBelow := 0, 0
	for field, cell := range r.cells {
		if !isYear(cell) {
			if isValue(cell) {
				return false
			}
			continue
		}
		year, _ := strconv.Atoi(string(cell.bytes))
		years = append(years, year)
		for _, c := range v.columnBelow(header, field) {
			below++
			if isYear(c) {
				yearsBelow++
			}
		}
	}
	if len(years) < 2 || 4*yearsBelow > 3*below || below == 0 {
		return false
	}
	// Two years must be neighbours. More need only be in order.
	if len(years) == 2 {
		return years[0]-years[1] == 1 || years[1]-years[0] == 1
	}
	if years[0] > years[1] {
		slices.Reverse(years)
	}
	return slices.IsSorted(years) && years[0] < years[1]
}

// isTyped reports whether most of a column is numbers, dates or other values.
func isTyped(column []text) bool { return mostOf(column, isValue) }

// mostOf reports whether over half of the cells pass a test.
func mostOf(column []text, test func(text) bool) bool {
	passing := 0
	for _, c := range column {
		if test(c) {
			passing++
		}
	}
	return 2*passing > len(column)
}

var (
	digitRun = regexp.MustCompile(`[0-9]+`)
	address  = regexp.MustCompile(`^(\S+@\S+\.\w+|\w+://\S+)$`)
)

// isBuiltLike reports whether a text is made as most of a column is: of the same
// letters around other digits, as Kettle 1 and Kettle 10 are, or as an address.
func isBuiltLike(cell text, column []text) bool {
	if address.Match(cell.bytes) {
		return mostOf(column, func(c text) bool { return address.Match(c.bytes) })
	}
	if !digitRun.Match(cell.bytes) {
		return false
	}
	frame := func(c text) string { return string(digitRun.ReplaceAllLiteral(c.bytes, []byte("0"))) }
	own := frame(cell)
	return mostOf(column, func(c text) bool { return frame(c) == own })
}

// comparison is the result of comparing a cell with the column below it.
type comparison uint8

const (
	inconclusive comparison = iota // as in a column of free text
	resembles                      // the cell could be one of the column's values
	differs                        // it could not, so it may be the column's name
)

// compareToColumn says whether a cell looks like the values of a column.
func compareToColumn(cell text, column []text) comparison {
	values, numbers, years, alike := 0, 0, 0, 0
	for _, c := range column {
		if class := classOf(c); class != value.Text {
			values++
			if class.IsNumber() {
				numbers++
			}
		}
		if isYear(c) {
			years++
		}
		if bytes.Equal(pattern(c), pattern(column[0])) {
			alike++
		}
	}
	coded := len(column) > 1 && alike == len(column) && bytes.ContainsRune(pattern(column[0]), '9')
	switch {
	case isYear(cell) && len(column) > 1 && years == 0 && !hasFourDigits(column), classOf(cell).IsTemporal() && numbers == len(column) && numbers > 1:
		return differs
	case isValue(cell), slices.ContainsFunc(column, func(c text) bool { return bytes.Equal(c.bytes, cell.bytes) }):
		return resembles
	case 2*values > len(column):
		return differs
	case coded && bytes.Equal(pattern(cell), pattern(column[0])), isBuiltLike(cell, column):
		return resembles
	case coded && !bytes.ContainsAny(cell.bytes, "0123456789"):
		return differs
	}
	return inconclusive
}

// hasFourDigits reports whether a column has a whole number of four digits. If so, a
// year above it is probably one more value, and not the column's name.
func hasFourDigits(column []text) bool {
	return slices.ContainsFunc(column, func(c text) bool { return string(pattern(c)) == "9999" })
}

// pattern returns the start of a cell with each letter as a and each digit as 9.
func pattern(c text) []byte {
	return bytes.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			return '9'
		case unicode.IsLetter(r):
			return 'a'
		}
		return r
	}, c.bytes[:min(len(c.bytes), 24)])
}

func isYear(c text) bool {
	if len(c.bytes) != 4 {
		return false
	}
	year, _ := strconv.Atoi(string(c.bytes))
	return 1900 <= year && year <= 2100
}

func (p *sample) isNullWord(c text) bool {
	return slices.Contains(p.Nulls, string(c.bytes)) || len(c.bytes) > 0 && (isMissing(c.bytes) || isSpreadsheetError(c.bytes))
}

var valueParsers = []value.Parser{
	{Type: value.Type{Class: value.Real}, Mark: value.EitherMark},
	{Type: value.Type{Class: value.DateTime}},
	{Type: value.Type{Class: value.Time}},
	{Type: value.Type{Class: value.Money, AnyUnit: true}, Mark: value.EitherMark},
	{Type: value.Type{Class: value.Real, Unit: "%"}, Mark: value.EitherMark},
}

func isValue(c text) bool { return classOf(c) != value.Text }

// classOf returns the kind of value that a cell is under some setting.
func classOf(c text) value.Class {
	if len(c.bytes) > 40 || !bytes.ContainsAny(c.bytes, "0123456789") {
		if isTruth(c.bytes) {
			return value.Boolean
		}
		return value.Text
	}
	arena := make([]byte, 0, 96)
	for i := range valueParsers {
		if _, fault := valueParsers[i].Parse(c.bytes, &arena); fault != value.Malformed {
			return valueParsers[i].Class
		}
	}
	return value.Text
}
