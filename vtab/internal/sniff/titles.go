package sniff

import (
	"bytes"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/split"
)

// isRemark reports whether a record begins with #, as the comments of many programs do.
func (v *preview) isRemark(i int) bool { return v.head[v.records[i].start] == '#' }

// findRemarks counts the leading # lines that are titles whether or not a header follows.
// One that has the table's length may be the header or a row, and is judged as any other line.
func (v *preview) findRemarks() {
	leading := 0
	for leading < len(v.records) && v.isRemark(leading) {
		leading++
	}
	if leading == 0 || leading == len(v.records) || v.Fixed() || v.dialect.Dump != split.NoDump {
		return
	}
	fields := commonLength(v.records[leading:], 1)
	v.fields = fields
	// Where spaces part the fields, the # of "# year mean" is no name.
	if last := &v.records[leading-1]; v.isSpaced() && last.length == fields+1 && string(last.cells[0].bytes) == "#" {
		last.marked = true
		last.cells = last.cells[1:]
		last.length--
	}
	if v.Settings.Has("skip") {
		return
	}
	// Above another comment, a line of words has the right length by chance.
	for i := range leading {
		if v.isComment(i, leading, fields) {
			v.remarks = i + 1
		} else if !v.isProse(i) && v.mayBeRow(i, leading) {
			break
		}
	}
	v.start = v.remarks
}

// mayBeRow reports whether a record is not plainly unlike the table that starts at the given record.
func (v *preview) mayBeRow(i, table int) bool {
	mismatches, matches := v.countMismatchesOf(&v.records[i], table-1)
	return matches >= mismatches
}

// isComment reports whether a # line can be neither the names nor a row of the table
// that starts at the given record.
func (v *preview) isComment(i, table, fields int) bool {
	r := &v.records[i]
	line := r.text
	if r.length != fields {
		names, trailing := fitHeader(v.namesOn(i), v.records[table:])
		isNumbered := len(line) > 1 && isDigit(line[1]) // #7,Ann is a row, if a bad one
		return len(names) != fields && !trailing && !isNumbered
	}
	if !v.isProse(i) {
		return false
	}
	if fields == 1 || bytes.Contains(line, []byte(": ")) || bytes.HasSuffix(line, []byte(".")) {
		return true
	}
	// A sentence has spaces after its commas, and the table's own names may follow it.
	first := &v.records[table]
	spaced := []byte(v.dialect.Delimiter + " ")
	return !v.isSpaced() && bytes.Contains(line, spaced) && !bytes.Contains(v.head[first.start:first.end], spaced) && !slices.ContainsFunc(first.cells, isValue)
}

func (v *preview) isSpaced() bool { return v.dialect.Spaced() || v.dialect.Delimiter == " " }

// isProse reports whether the # of a record stands apart from what follows it.
func (v *preview) isProse(i int) bool {
	r := &v.records[i]
	return r.end-r.start == 1 || bytes.ContainsAny(v.head[r.start+1:r.start+2], " #!")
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
		if i < v.remarks {
			continue
		}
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
		names, trailing := fitHeader(v.namesOn(i), below)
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

// hasOnlyCountsAbove reports whether a full record has one line above it, such as
// 506,13,,,, with which data sets give their numbers of rows and columns.
func (v *preview) hasOnlyCountsAbove(header int) bool {
	const counts = 2
	if header != v.remarks+1 {
		return false
	}
	above, names := &v.records[header-1], &v.records[header]
	if above.filled() != counts || names.filled() != names.length || names.length < 2*counts || slices.ContainsFunc(names.cells, isValue) {
		return false
	}
	isCount := func(c text) bool { return len(c.bytes) > 0 && len(bytes.Trim(c.bytes, "0123456789")) == 0 }
	return isCount(above.cells[0]) && isCount(above.cells[1])
}

// hasDataAbove reports whether a record above the given one has the table's
// length, and values where the table has them.
func (v *preview) hasDataAbove(header int) bool {
	if v.hasOnlyCountsAbove(header) {
		return false
	}
	for _, r := range v.records[min(v.remarks, header):header] {
		if mismatches, matches := v.countMismatchesOf(&r, header); r.length == v.fields && matches > 0 && mismatches == 0 {
			return true
		}
	}
	return false
}
