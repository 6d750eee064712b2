package split

import "math/bits"

// Spaces is the Delimiter that stands for any run of spaces and tabs. Runs at the
// ends of a line separate nothing.
const Spaces = `\s+`

// Spaced reports whether runs of spaces and tabs separate the fields.
func (d *Dialect) Spaced() bool { return d.Delimiter == Spaces }

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

// skipSpaces returns the offset of the first byte in data[at:end] that is neither a
// space nor a tab, or end.
func skipSpaces(data []byte, at, end int) int {
	for at < end && isSpace(data[at]) {
		at++
	}
	return at
}

// nextSpace returns the offset of the first space or tab in data[at:end], or end.
func nextSpace(data []byte, at, end int) int {
	for at < end && !isSpace(data[at]) {
		at++
	}
	return at
}

// AppendWords splits the line at data[start:] at runs of spaces and tabs, 64 bytes at a
// time. For each field it appends the offset before it and that of its end. It
// reports false, and a line end of no use, if the line holds a quote or is longer
// than most. The line ends are the usual ones, and data must have Slack.
func (x *Index) AppendWords(d *Dialect, data []byte, start, most int) (end int, ok bool) {
	blocks := x.step[:1]
	out := x.Separators
	var inWord uint64 // 1 if the block before ended in a field
	for at := start; at-start <= most; at += blockSize {
		classify(blocks, data[at:cap(data)], alphabet{delimiter: ' ', quote: d.Quote, escape: '\t'})
		m := &blocks[0]
		ends := m.lf | m.cr | ^uint64(0)<<min(len(data)-at, blockSize)
		inLine := ends&-ends - 1
		if m.quote&inLine != 0 && d.Quote != 0 {
			break
		}
		words := inLine &^ (m.delimiter | m.escape)
		for edges := words ^ (words<<1 | inWord); edges != 0; edges &= edges - 1 {
			bit := bits.TrailingZeros64(edges)
			opens := int(words >> bit & 1)
			out = append(out, uint32(at+bit-opens))
		}
		inWord = words >> 63
		if ends != 0 {
			x.Separators = out
			end = at + bits.TrailingZeros64(ends)
			return end, end-start <= most
		}
	}
	return 0, false
}
