package sniff

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// guessHeader returns the index of the record that looks like a header, or noHeader.
// It goes by the sample alone, and not by the names of declared columns.
func (v *preview) guessHeader() int {
	limit := v.headerRange()
	if limit == 0 || v.isHeadlessBox() {
		return noHeader
	}
	if v.Fixed() {
		return max(v.underlined(), 0)
	}
	first := 0
	for first < limit && v.isTitle(first) {
		first++
	}
	if first < limit {
		first = v.skipMetadataLines(first, limit)
		if rows := v.rowsAbove(first); rows != noHeader { // there are two tables, and the second is bad rows
			first = rows
		} else if v.isHeader(first) {
			return v.namingLine(first)
		}
	}
	// What looked like a title may head a table whose rows are sparse, ragged or of another length.
	for i := min(first, limit) - 1; i >= v.remarks; i-- {
		r := &v.records[i]
		if r.length > 1 && v.countWithLength(r.length) > 1 && v.differsFromRows(i) && !slices.ContainsFunc(r.cells, isValue) {
			return v.namingLine(i)
		}
	}
	if above := min(first, limit) - 1; above >= v.remarks && v.isHeaderOfAnotherLength(above) {
		return above
	}
	if v.Header == schema.Yes {
		return v.remarks
	}
	return noHeader
}

// isHeader reports whether the first record that is not a title holds names.
func (v *preview) isHeader(i int) bool {
	if v.records[i].isUnderlined() && !v.looksLikeRow(i) {
		return true
	}
	mismatches, matches := v.countMismatches(i)
	if mismatches+matches == 0 {
		return v.isHeaderOfText(i)
	}
	return mismatches > matches && !v.hasDataAbove(i)
}

// isHeaderOfText decides whether a record is the header when comparing it with the
// columns below was inconclusive. It is not if it is empty or NULL above a typed
// column, as a row that lacks its values would be. And any lines above it must be
// much shorter, or set apart by an empty line.
func (v *preview) isHeaderOfText(header int) bool {
	r := &v.records[header]
	// A dump has no header unless it was asked for, and a line of the declared record type is a row.
	isRow := v.dialect.Dump != split.NoDump || len(v.Records) > 0 && v.RecordTypeOf(r.text) == schema.RowRecord
	if isRow && v.Header != schema.Yes {
		return false
	}
	for field, cell := range r.cells {
		// The first name is blank above an index.
		if (len(cell.bytes) == 0 && field > 0 || v.isNullWord(cell)) && compareToColumn(text{}, v.columnBelow(header, field)) == differs && v.Header != schema.Yes {
			return false
		}
	}
	if v.Settings.Has("header_rows") {
		return true
	}
	return r.afterGap || !slices.ContainsFunc(v.records[v.remarks:header], func(above sampledRecord) bool { return 2*above.filled() > r.filled() })
}
