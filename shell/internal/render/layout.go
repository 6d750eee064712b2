package render

import (
	"strings"

	"github.com/mattn/go-runewidth"
)

// Wrap breaks lines that are longer than width at spaces, unless width is 0, and
// indents what it moves down.
func Wrap(text string, width int, indent string) string {
	var out []byte
	for line := range strings.Lines(text) {
		column := 0
		for word := range strings.SplitAfterSeq(line, " ") {
			size := runewidth.StringWidth(strings.TrimSpace(word))
			if width > 0 && column > len(indent) && column+size > width {
				out[len(out)-1] = '\n' // in place of the space after the last word
				out = append(out, indent...)
				column = len(indent)
			}
			out = append(out, word...)
			column += runewidth.StringWidth(word)
		}
	}
	return string(out)
}

// Excerpt returns as much of a line as fits a width, and marks to put under the
// bytes from start to end.
func Excerpt(line string, start, end, width int) (text, marks string) {
	start, end = min(start, len(line)), min(end, len(line))
	reach := 4 * width // no more bytes than this fit the width
	before := Visible(line[max(start-reach, 0):start])
	fault := Visible(line[start:min(end, start+reach)])
	rest := Visible(line[start:min(len(line), start+reach)])
	room := max(width/2, width-runewidth.StringWidth(rest)-1)
	if runewidth.StringWidth(before) > room {
		before = runewidth.TruncateLeft(before, runewidth.StringWidth(before)-room+1, "…")
	}
	indent := runewidth.StringWidth(before)
	marked := max(min(runewidth.StringWidth(fault), width-indent), 1)
	return runewidth.Truncate(before+rest, width, "…"), strings.Repeat(" ", indent) + strings.Repeat("^", marked)
}
