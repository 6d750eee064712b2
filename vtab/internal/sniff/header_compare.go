package sniff

import (
	"bytes"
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
	for field, cell := range r.cells {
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
	case coded && bytes.Equal(pattern(cell), pattern(column[0])):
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
