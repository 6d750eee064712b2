package sniff

import (
	"slices"
	"unicode/utf8"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// widthVotes counts the fixed-width lines of each length.
type widthVotes map[int]int

// commonest returns the width of the most lines. A tie goes to the width that the
// columns fill, and else to the greater.
func (w widthVotes) commonest(full int) int {
	best := full
	for width, n := range w {
		if n > w[best] || n == w[best] && best != full && width > best {
			best = width
		}
	}
	return best
}

// lastColumn returns the column that ends furthest to the right.
func (p *sample) lastColumn() schema.Column {
	return slices.MaxFunc(p.Columns, func(a, b schema.Column) int { return a.To - b.To })
}

// detectWidth finds the width of fixed-width lines, and whether it counts bytes or
// characters. It returns the preview in that unit.
func (v *preview) detectWidth(fileFormat *record.FileFormat, header int) *preview {
	characters, bytes := widthVotes{}, widthVotes{}
	lines, trimmed := 0, true
	for r := range v.body(header, len(v.Columns)) {
		characters[utf8.RuneCount(r.text)]++
		bytes[len(r.text)]++
		lines++
		trimmed = trimmed && r.text[len(r.text)-1] != ' '
	}
	// A short last line with no line end was cut, and not trimmed.
	if tail := v.tail(); lines > 2 && v.lines.LastLineStart(tail) < len(tail) && len(characters) == 2 {
		lastLine := tail[v.lines.LastLineStart(tail):]
		trimmed = trimmed && characters[utf8.RuneCount(lastLine)] > 1
	}

	inBytes := v.BytePositions
	if !v.Settings.Has("positions") && v.RecordLength == 0 {
		inBytes = v.countsBytes(characters, bytes, lines, header)
	}
	votes := characters
	if inBytes && v.file.Encoding.Name == "" { // the bytes of another encoding are characters by now
		votes = bytes
		v = v.inBytes()
	}
	fileFormat.Dialects = v.dialects()
	fileFormat.Width = max(v.Width, 0)
	if v.Width == 0 {
		fileFormat.Width = votes.width(v.lastColumn(), lines, trimmed)
		fileFormat.Ragged = fileFormat.Width == 0
	}
	return v
}

func (v *preview) inBytes() *preview {
	d := *v.dialect
	d.Bytes = true
	return v.newPreview(&d)
}

// countsBytes reports whether more lines agree on their width in bytes than in characters.
func (v *preview) countsBytes(characters, bytes widthVotes, lines, header int) bool {
	if v.file.Encoding.Name != "" {
		return false
	}
	if v.Width > 0 {
		return bytes[v.Width] > characters[v.Width]
	}
	full := v.lastColumn().To
	byBytes, byCharacters := bytes[bytes.commonest(full)], characters[characters.commonest(full)]
	switch {
	case 2*max(byBytes, byCharacters) <= lines: // ragged lines can only show it by their values
		return v.inBytes().countGoodRagged(header) > v.countGoodRagged(header)
	case byBytes == byCharacters:
		return bytes[full] > characters[full]
	}
	return byBytes > byCharacters
}

// countGoodRagged counts the records of the preview that are good rows as ragged lines.
func (v *preview) countGoodRagged(header int) (good int) {
	layout := v.layoutUnder(header)
	if layout == nil {
		return 0
	}
	layout.Ragged = true
	reader := v.reader(layout)
	reader.Clean = false // a character that is cut in two counts against bytes
	for _, r := range v.records[v.firstRow(header):] {
		if reader.ParseRecord(r.start, r.end).Good() {
			good++
		}
	}
	return good
}

// width returns the width of most lines, or 0 if the lines are ragged. They are also
// ragged if a writer has trimmed their spaces, however many then happen to agree.
func (w widthVotes) width(last schema.Column, lines int, trimmed bool) int {
	full := last.To
	width := w.commonest(full)
	if nearlyAll(w[width], lines) {
		return width
	}
	if lines == 0 || 2*w[width] < lines || 2*w[width] == lines && width != full {
		return 0
	}
	shorter, lacksColumn := 0, false
	for other, n := range w {
		if other > max(width, full) {
			return width // trimming makes no line longer
		}
		if other < full {
			shorter += n
		}
		lacksColumn = lacksColumn || other < last.From
	}
	// One line that ends within the last column is more likely to be shifted or cut.
	if trimmed && (shorter > 1 || lacksColumn) {
		return 0
	}
	return width
}
