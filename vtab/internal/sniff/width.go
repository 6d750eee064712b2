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

// fullWidth returns where the last column ends.
func (p *sample) fullWidth() int {
	return slices.MaxFunc(p.Columns, func(a, b schema.Column) int { return a.To - b.To }).To
}

// detectWidth finds the width of fixed-width lines, and whether it counts bytes or
// characters. It returns the preview in that unit.
func (v *preview) detectWidth(fileFormat *record.FileFormat, header int) *preview {
	characters, bytes := widthVotes{}, widthVotes{}
	lines, padded := 0, false
	for r := range v.body(header, len(v.Columns)) {
		characters[utf8.RuneCount(r.text)]++
		bytes[len(r.text)]++
		lines++
		padded = padded || r.text[len(r.text)-1] == ' '
	}
	full := v.fullWidth()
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
		fileFormat.Width = votes.width(full, lines, padded)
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
	full := v.fullWidth()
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
func (w widthVotes) width(full, lines int, padded bool) int {
	width := w.commonest(full)
	if nearlyAll(w[width], lines) {
		return width
	}
	if lines == 0 || 2*w[width] < lines || 2*w[width] == lines && width != full {
		return 0
	}
	shorter, overlong := 0, 0
	for other, n := range w {
		if other < full {
			shorter += n
		} else if other > max(width, full) {
			overlong += n
		}
	}
	if trimmed := !padded && overlong == 0 && shorter > 1; trimmed {
		return 0
	}
	return width
}
