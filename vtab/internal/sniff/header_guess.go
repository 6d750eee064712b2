package sniff

import (
	"bytes"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// guessHeader returns the index of the record that looks like a header, or noHeader.
// It goes by the sample alone, and not by the names of declared columns.
func (v *preview) guessHeader() int {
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
		first = v.skipMetadataLines(first, limit)
		if rows := v.rowsAbove(first); rows != noHeader { // there are two tables, and the second is bad rows
			first = rows
		} else if mismatches, matches := v.countMismatches(first); mismatches > matches && !v.hasDataAbove(first) || mismatches+matches == 0 && v.isHeaderOfText(first) {
			return first
		}
	}
	// What looked like a title may head a table whose rows are sparse or ragged.
	for i := min(first, limit) - 1; i >= 0; i-- {
		r := &v.records[i]
		if mismatches, matches := v.countMismatches(i); mismatches > matches && r.length > 1 && v.countWithLength(r.length) > 1 && !slices.ContainsFunc(r.cells, isValue) {
			return i
		}
	}
	if v.Header == schema.Yes {
		return 0
	}
	return noHeader
}

// skipMetadataLines looks past lines such as "Account,123" that are as long as the
// table's, for a clear header after an empty line.
func (v *preview) skipMetadataLines(first, limit int) int {
	values := false
	for i := first + 1; i < limit; i++ {
		values = values || slices.ContainsFunc(v.records[i-1].cells, isValue)
		if r := &v.records[i]; r.afterGap {
			if mismatches, matches := v.countMismatches(i); values && mismatches > 1 && matches == 0 && r.length == v.fields && !v.hasDataAbove(i) && v.rowsAbove(i) == noHeader {
				return i
			}
			break
		}
	}
	return first
}

// rowsAbove returns where a run of records starts, above the given one, that are
// too much like rows to be titles; or else noHeader.
func (v *preview) rowsAbove(header int) int {
	run, keyed := 0, true
	for i, r := range v.records[:header] {
		if i == 0 || r.length != v.records[i-1].length {
			run, keyed = 0, true
		}
		if r.filled() < 2 || isLabel(r.cells[0]) || !slices.ContainsFunc(r.cells, isValue) {
			run, keyed = 0, true
			continue
		}
		// Pairs of a name and a value are how exports describe themselves.
		run, keyed = run+1, keyed && isValue(r.cells[0])
		if run >= 2 && keyed || run >= 4 && r.filled() > 2 {
			return i + 1 - run
		}
	}
	return noHeader
}

func isLabel(c text) bool { return bytes.HasSuffix(c.bytes, []byte(":")) }

// isTitle reports whether a record has the wrong length, or too few filled cells,
// to be the header.
func (v *preview) isTitle(i int) bool {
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
	return 2*r.filled() <= fullest && (len(r.cells[0].bytes) > 0 || fullest > 2) || isLabel(r.cells[0]) && r.filled() < fullest
}

// hasDataAbove reports whether a record above the given one has the table's
// length, and values where the table has them.
func (v *preview) hasDataAbove(header int) bool {
	for _, r := range v.records[:header] {
		if mismatches, matches := v.countMismatchesOf(&r, header); r.length == v.fields && matches > 0 && mismatches == 0 {
			return true
		}
	}
	return false
}

// isHeaderOfText decides whether a record is the header when comparing it with the
// columns below was inconclusive. It is not if it is empty or NULL above a typed
// column, as a row that lacks its values would be. And any lines above it must be
// much shorter, or set apart by an empty line.
func (v *preview) isHeaderOfText(header int) bool {
	r := &v.records[header]
	for field, cell := range r.cells {
		// The first name is blank above an index.
		if (len(cell.bytes) == 0 && field > 0 || v.isNullWord(cell)) && compareToColumn(text{}, v.columnBelow(header, field)) == differs && v.Header != schema.Yes {
			return false
		}
	}
	return r.afterGap || !slices.ContainsFunc(v.records[:header], func(above sampledRecord) bool { return 2*above.filled() > r.filled() })
}
