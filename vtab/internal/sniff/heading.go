package sniff

import (
	"bytes"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/record"
)

// A header can have more than one line. Those that header_rows declares are joined.
// Otherwise one line gives the names, and the lines of units or of more names below
// it are passed over with it.

// mostHeaderLines bounds the lines that are taken for a header without being declared.
const mostHeaderLines = 4

// headerRows returns how many lines hold the names.
func (p *sample) headerRows() int { return max(p.HeaderRows, 1) }

// names returns the names of a header that starts at the given record.
func (v *preview) names(header int) []string {
	var lines [][]string
	for i := header; i < v.namesEnd(header); i++ {
		lines = append(lines, v.namesOn(i))
	}
	return joinNames(lines)
}

// namesOn returns the cells of one record as names.
func (v *preview) namesOn(i int) []string {
	names := record.Names(v.dialect, v.records[i].text)
	if v.records[i].marked {
		return names[1:]
	}
	return names
}

// namesEnd returns the record after those that hold the header's names.
func (v *preview) namesEnd(header int) int { return min(header+v.headerRows(), len(v.records)) }

// joinNames joins the lines of a header with spaces. An upper name carries on over
// the blank cells to its right, until a name above it changes.
func joinNames(lines [][]string) []string {
	if len(lines) == 1 {
		return lines[0]
	}
	longest := slices.MaxFunc(lines, func(a, b []string) int { return len(a) - len(b) })
	joined := make([]string, len(longest))
	carried := make([]string, len(lines))
	for field := range joined {
		carried[len(lines)-1] = ""
		for i, names := range lines {
			if field < len(names) && names[field] != "" {
				carried[i] = names[field]
				clear(carried[i+1:])
			}
		}
		parts := slices.DeleteFunc(slices.Clone(carried), func(name string) bool { return name == "" })
		joined[field] = strings.Join(parts, " ")
	}
	return joined
}

// firstRow returns the first record below a header and all its lines.
func (v *preview) firstRow(header int) int {
	if header == noHeader {
		return v.remarks
	}
	row := v.namesEnd(header)
	if v.Settings.Has("header_rows") {
		return row
	}
	for row < min(header+mostHeaderLines, len(v.records)) && v.continuesHeader(header, row) {
		row++
	}
	return row
}

// rowsStart returns the offset in head of what follows the header, or the titles of
// a file that has none.
func (v *preview) rowsStart(header int) int {
	row := v.firstRow(header)
	switch {
	case row == 0 && v.isHeadlessBox():
		return v.records[0].start
	case row == 0:
		return 0
	case header == noHeader:
		return v.records[row-1].next
	}
	return max(v.records[row-1].next, v.records[row-1].rule.next)
}

// continuesHeader reports whether a record under the header holds units or more
// names: it has words above typed columns, and nothing that a row would have.
func (v *preview) continuesHeader(header, i int) bool {
	r := &v.records[i]
	if r.afterGap || r.broken || v.records[i-1].isUnderlined() || r.repeats(&v.records[header]) ||
		r.length != v.fields && !v.Fixed() || slices.ContainsFunc(r.cells, isValue) {
		return false
	}
	words := map[string]bool{} // above typed columns
	free := 0                  // cells that could be a row's text
	for field, cell := range r.cells {
		if len(cell.bytes) == 0 || v.isNullWord(cell) {
			continue
		}
		column := v.columnBelow(i, field)
		switch {
		case compareToColumn(cell, column) == resembles:
			return false
		case isTyped(column):
			words[string(cell.bytes)] = true
		case !isBracketed(cell):
			free++
		}
	}
	// Ann,unknown,unknown is a row with bad values, and so is one word in one column.
	if len(words) == 0 || len(words) == 1 && (free > 0 || len(r.cells) == 1) && !slices.ContainsFunc(r.cells, isBracketed) {
		return false
	}
	if len(v.Columns) == 0 {
		return true
	}
	layout := v.layoutUnder(header)
	return layout != nil && !v.reader(layout).ParseRecord(r.start, r.end).Good()
}

// isBracketed reports whether a cell is written as units are, as in [kg] or (m/s).
// A value in brackets, such as the negative (5%), is no unit.
func isBracketed(c text) bool {
	if len(c.bytes) < 2 || isBracketedPercentage(c.bytes) {
		return false
	}
	ends := string([]byte{c.bytes[0], c.bytes[len(c.bytes)-1]})
	return ends == "[]" || ends == "()"
}

func isBracketedPercentage(cell []byte) bool {
	return bytes.HasSuffix(cell, []byte("%)")) && measure.Match(cell)
}

// namingLine returns the line that names the most columns, among those of the header
// that starts at the given record.
func (v *preview) namingLine(header int) int {
	if v.Settings.Has("skip") {
		return header
	}
	if v.Settings.Has("header_rows") {
		return v.topOfHeader(header)
	}
	best := header
	for i := header + 1; i < v.firstRow(header); i++ {
		if v.countNames(i) > v.countNames(best) || v.isRemark(best) && v.countNames(i) == v.countNames(best) {
			best = i
		}
	}
	return best
}

// countNames counts the cells of a record that are neither blank nor units.
func (v *preview) countNames(i int) (count int) {
	for _, cell := range v.records[i].cells {
		if len(cell.bytes) > 0 && !isBracketed(cell) {
			count++
		}
	}
	return count
}

// topOfHeader returns the first of the declared lines of a header, given the first
// that is full. The upper ones may be as sparse as titles.
func (v *preview) topOfHeader(full int) int {
	// Lines of names below the full one count first.
	lines := 1
	for below := full + 1; below < len(v.records) && lines < v.headerRows() && v.differsFromRows(below); below++ {
		lines++
	}
	top := full
	for ; lines < v.headerRows() && top > 0 && !v.records[top].afterGap && v.records[top-1].length > 1; lines++ {
		top--
	}
	return top
}
