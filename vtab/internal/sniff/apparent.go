package sniff

import (
	"bytes"
	"slices"
	"strconv"
	"unicode"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// apparentHeader finds the header by its look alone.
func (v *view) apparentHeader() int {
	limit := v.headerRange()
	if limit == 0 {
		return noHeader
	}
	if v.Fixed() {
		return 0
	}
	first := 0
	for first < limit && v.isTitle(first) {
		first++
	}
	if first < limit {
		odd, usual := v.contrast(first)
		if odd > usual && !v.hasDataAbove(first) || odd+usual == 0 && v.hasOnlyTitlesAbove(first) {
			return first
		}
	}
	// What looked like a title may head a table whose rows are sparse or ragged.
	for i := min(first, limit) - 1; i >= 0; i-- {
		if odd, usual := v.contrast(i); odd > usual && v.regular(v.records[i].length) > 1 && v.records[i].length > 1 {
			return i
		}
	}
	if v.Header == schema.Yes {
		return 0
	}
	return noHeader
}

// isTitle reports whether a record cannot head the table, by its shape.
func (v *view) isTitle(i int) bool {
	r, below := &v.records[i], v.records[i+1:]
	if i < v.start {
		return true
	}
	if r.length != v.fields {
		names, trailing := fitHeader(v.names(i), below)
		if (len(names) != v.fields || r.filled() < 2) && (!trailing || r.length < 2) {
			return true
		}
	}
	fullest := 0
	for _, next := range below[:min(len(below), 8)] {
		if next.length == v.fields {
			fullest = max(fullest, next.filled())
		}
	}
	label := r.cells[0].bytes
	return 2*r.filled() <= fullest && (len(label) > 0 || fullest > 2) || bytes.HasSuffix(label, []byte(":")) && r.filled() < fullest
}

// hasDataAbove reports whether a record above the given one has the table's
// length, and values where the table has them.
func (v *view) hasDataAbove(header int) bool {
	for i, r := range v.records[:header] {
		if odd, usual := v.contrast(i); r.length == v.fields && usual > 0 && odd == 0 {
			return true
		}
	}
	return false
}

// hasOnlyTitlesAbove is the stricter test for a table of text, in which a header
// looks like any row: what is above must be set apart, or much shorter.
func (v *view) hasOnlyTitlesAbove(header int) bool {
	return header == 0 || v.records[header].afterGap || !slices.ContainsFunc(v.records[:header], func(r record) bool {
		return 2*r.filled() > v.records[header].filled()
	})
}

// contrast counts the cells of a record that are unlike their column below, and
// those that are like it. A column of free text says neither.
func (v *view) contrast(i int) (odd, usual int) {
	r := &v.records[i]
	var column []text
	for field, cell := range r.cells {
		if len(cell.bytes) == 0 || v.isNullWord(cell) {
			continue
		}
		column = column[:0]
		for _, below := range v.records[i+1 : min(i+41, len(v.records))] {
			if (below.length == r.length || below.length == v.fields) && field < len(below.cells) && !below.repeats(r) &&
				len(below.cells[field].bytes) > 0 && !v.isNullWord(below.cells[field]) {
				column = append(column, below.cells[field])
			}
		}
		switch likeness(cell, column) {
		case -1:
			odd++
		case 1:
			usual++
		}
	}
	return odd, usual
}

// likeness is 1 if a cell belongs with a column, -1 if it does not, and 0 if there is no telling.
func likeness(cell text, column []text) int {
	values, years, alike := 0, 0, 0
	for _, c := range column {
		if isValue(c) {
			values++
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
	case isYear(cell) && len(column) > 1 && years == 0 && !hasFourDigits(column):
		return -1
	case isValue(cell), slices.ContainsFunc(column, func(c text) bool { return bytes.Equal(c.bytes, cell.bytes) }):
		return 1
	case 2*values > len(column):
		return -1
	case coded && bytes.Equal(pattern(cell), pattern(column[0])):
		return 1
	case coded && !bytes.ContainsAny(cell.bytes, "0123456789"):
		return -1
	}
	return 0
}

// hasFourDigits reports whether a column has a whole number of four digits, beside which a year is no name.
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
	word := string(c.bytes)
	return slices.Contains(p.Nulls, word) || slices.Contains(nullWords, word)
}

var nullWords = []string{"NULL", "null", "NA", "N/A", "n/a", "NaN", "-", `\N`}

var valueParsers = []value.Parser{
	{Type: value.Type{Class: value.Real}, Mark: value.EitherMark},
	{Type: value.Type{Class: value.DateTime}},
	{Type: value.Type{Class: value.Time}},
	{Type: value.Type{Class: value.Money}, Mark: value.EitherMark},
}

// isValue reports whether a cell is a number, an amount, a date, a time or a
// truth value under some setting.
func isValue(c text) bool {
	if len(c.bytes) > 40 || !bytes.ContainsAny(c.bytes, "0123456789") {
		return bytes.EqualFold(c.bytes, []byte("true")) || bytes.EqualFold(c.bytes, []byte("false"))
	}
	arena := make([]byte, 0, 96)
	for i := range valueParsers {
		if _, fault := valueParsers[i].Parse(c.bytes, &arena); fault != value.Malformed {
			return true
		}
	}
	return false
}
