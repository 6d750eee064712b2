package render

import "slices"

// ellipsis stands for the columns that a table has no room for.
var ellipsis = tableCell{text: []byte("…"), width: 1, style: Dim}

// omit chooses the run of columns that is left out if they do not all have room at
// their least widths. It keeps columns from both ends in turn, and always the first.
func omit(least []int, total int) (first, count int) {
	room := total - 1
	needed := 0
	for _, width := range least {
		needed += width + frame
	}
	if needed <= room {
		return 0, 0
	}
	room -= least[0] + frame + ellipsis.width + frame
	first, last := 1, len(least)-1
	for first <= last {
		leftFits, rightFits := least[first]+frame <= room, least[last]+frame <= room
		rightIsBehind := len(least)-1-last < first
		switch {
		case rightFits && (rightIsBehind || !leftFits):
			room -= least[last] + frame
			last--
		case leftFits:
			room -= least[first] + frame
			first++
		default:
			return first, last - first + 1
		}
	}
	return 0, 0
}

// withGap returns a line with one item in place of those of the table's omitted columns.
func withGap[T tableCell | int](t *table, line []T, gap T) []T {
	if t.omitted == 0 {
		return line
	}
	return slices.Concat(line[:t.gap], []T{gap}, line[t.gap+t.omitted:])
}

// fit gives each column its least width, and shares out what is left, narrowest first.
func fit(wanted, least []int, total int) []int {
	widths := slices.Clone(least)
	room := total - 1
	for _, width := range widths {
		room -= width + frame
	}
	if room < 0 { // not even the first column has room
		widths[0] = max(widths[0]+room, 1)
	}
	for ; room > 0; room-- {
		next := -1
		for i, width := range widths {
			if width < wanted[i] && (next < 0 || width < widths[next]) {
				next = i
			}
		}
		if next < 0 {
			break
		}
		widths[next]++
	}
	return widths
}
