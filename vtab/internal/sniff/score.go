package sniff

import (
	"bytes"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// singleScore is what a delimiter must beat, or the file has one column.
const singleScore = 0.2

// score says how much the preview looks like a table, from about 0 to about 1: how
// many records agree on their length, and how clean their cells are.
func (v *preview) score(c candidate) float64 {
	floor := 0.0
	if c.delimiter == "," {
		floor = singleScore
	} else if c.delimiter == ";" && v.isColumnOfDecimals() {
		return 2 * commonPrior
	}
	table := v.records[v.start:]
	fields := commonLength(table, 2)
	count := v.countCells(table, fields)
	if count.cells == 0 {
		return floor
	}
	share := count.regular / float64(len(table))
	switch {
	case c.prior > commonPrior: // lines without it are more likely to be pieces of a field than rows
		share = count.regular / (float64(len(table)) - 0.9*count.single)
		if first := table[0].length; first > 2 && v.countWithLength(first) > 1 {
			share = max(share, 0.9)
		}
	case c.prior > textPrior:
	case count.quoting > 0.8*float64(len(table)) && !v.dialect.Spaced(): // quotes that open and close at it outweigh ragged rows
		share = 1
	case share < 0.8 || count.values == 0 || len(table) < 2 || table[0].length != fields && len(table) < 20 || v.isColumnOfValues():
		return 0
	}
	agreement := share * (1 + share) / 2
	cleanliness := 0.4 + 0.6*count.clean/count.cells
	// Of a doubled delimiter, the single one leaves every other field empty.
	fullness := (1 - 0.2/float64(fields)) * (1 - 0.3*count.empty/count.cells)
	return max(floor, c.prior*agreement*cleanliness*fullness)
}

type cellCount struct {
	regular, single, quoting    float64 // records
	cells, clean, values, empty float64 // cells of the regular ones
}

func (v *preview) countCells(table []sampledRecord, fields int) (n cellCount) {
	for _, r := range table {
		if r.length == 1 {
			n.single++
		} else if !r.broken && slices.ContainsFunc(r.cells, func(c text) bool { return c.quoted }) &&
			!slices.ContainsFunc(r.cells, func(c text) bool { return !c.quoted && !isPlain(c.bytes, v.dialect) }) {
			n.quoting++
		}
		if r.broken || r.length != fields {
			continue
		}
		n.regular++
		for _, cell := range r.cells {
			n.cells++
			switch {
			case len(cell.bytes) == 0:
				n.clean++
				n.empty++
			case cell.quoted || isValue(cell):
				n.clean++
				n.values++
			case isPlain(cell.bytes, v.dialect):
				n.clean += 0.9
			}
		}
	}
	return n
}

// isPlain reports whether an unquoted cell shows no sign of a wrong split.
func isPlain(cell []byte, d *split.Dialect) bool {
	for i, c := range cell {
		last := i == len(cell)-1
		switch c {
		case '\t', '|', 1, 0x1f:
			return false
		case ',', ';':
			if last || cell[i+1] != ' ' && (c == ';' || i == 0 || !isDigit(cell[i-1]) || !isDigit(cell[i+1]) || bytes.Count(cell, []byte(",")) > 1) {
				return false
			}
		case '"':
			if i == 0 || last && bytes.Count(cell, []byte(`"`)) == 1 && !isDigit(cell[i-1]) {
				return false
			}
		case '+', '~':
			if last && d.Delimiter == "|" {
				return false
			}
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isColumnOfValues reports whether each line but the first is one value, such as 12:30.
func (v *preview) isColumnOfValues() bool {
	table := v.records[v.remarks:]
	return len(table) > 1 && !slices.ContainsFunc(table[1:], func(r sampledRecord) bool { return !isValue(text{bytes: r.text}) })
}

// isColumnOfDecimals reports whether the file is one name above numbers with commas.
func (v *preview) isColumnOfDecimals() bool {
	isNumber := func(r sampledRecord) bool { return classOf(text{bytes: r.text}).IsNumber() }
	table := v.records[v.remarks:]
	if len(table) < 2 || len(v.Columns) > 1 || slices.ContainsFunc(table[1:], func(r sampledRecord) bool { return !isNumber(r) }) {
		return false
	}
	first := table[0]
	if isNumber(first) {
		return len(v.Columns) == 1 && v.Columns[0].Class != value.Text && v.Columns[0].Field == 0 && bytes.Contains(v.head[first.start:], []byte(","))
	}
	return !bytes.Contains(first.text, []byte(",")) && bytes.Contains(v.head[first.end:], []byte(","))
}

// agreement says how well the declared columns fit the preview. It outweighs the score.
func (v *preview) agreement() float64 {
	if len(v.Columns) == 0 {
		return 0
	}
	// A delimiter that splits no record gets no credit, unless the header names the only column.
	if v.countWithLength(commonLength(v.records, 2)) == 0 && (len(v.Columns) > 1 || v.dialect.Delimiter != "," || v.declaredHeader() == noHeader) {
		return 0
	}
	header, named := v.declaredHeader(), 0.0
	if header != noHeader {
		named = float64(record.NewHeaderMatcher(v.Columns).Count(v.names(header))) / float64(len(v.Columns))
	}
	fileFormat := record.FileFormat{Dialects: []*split.Dialect{v.dialect}, Mark: value.EitherMark}
	v.describe(&fileFormat, header)
	layout, err := record.NewLayout(v.Schema, fileFormat)
	if err != nil {
		return 2 * named
	}
	// A record of one field fits only if it lacks the delimiter, which is no reason to leave the default.
	if layout.Most == 1 && header == noHeader && v.dialect.Delimiter != "," {
		return 0
	}
	reader := v.reader(layout)
	fitting := 0.0
	for _, r := range v.records[max(header+1, v.remarks):] {
		if row := reader.ParseRecord(r.start, r.end); row.Good() {
			fitting++
		} else if row.WellFormed() {
			fitting += 0.5
		}
	}
	return 2*named + 2*fitting/float64(len(v.records)-v.remarks)
}

func (v *preview) reader(layout *record.Layout) *record.Reader {
	return &record.Reader{Layout: layout, Text: record.Text{Data: v.head, Final: true, Clean: true}}
}
