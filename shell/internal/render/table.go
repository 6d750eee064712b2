package render

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/flatsift/flatsift/vtab/session"
)

const (
	// measuredRows is how many rows set the widths of a table that is streamed.
	measuredRows = 1000
	// widestPadding keeps one long cell from padding every row of such a table.
	widestPadding = 80
	// narrowest is how far a column is squeezed before columns are left out.
	narrowest = 12
	frame     = 3 // the space that a column takes besides its text
)

// table draws a box. For a terminal it holds back the rows that it will show,
// and fits them to the width. Anywhere else it streams, and elides nothing.
type table struct {
	Options
	header []tableCell
	held   [][]tableCell
	widths []int // nil until the top is drawn
	// If some columns have no room, an ellipsis at the place gap in widths stands for them.
	gap, omitted int
	cut          bool // some cell was cut short
	count        int64
	line         []tableCell
}

type tableCell struct {
	text   []byte
	width  int
	number bool
	style  Style
}

func newTable(columns []string, o Options) *table {
	t := &table{Options: o, header: make([]tableCell, len(columns)), line: make([]tableCell, len(columns))}
	for i, name := range columns {
		t.fill(&t.header[i], session.String(name))
		t.header[i].style = Bold
	}
	return t
}

func (t *table) fill(c *tableCell, v session.Value) {
	if t.Width > 0 && v.Kind >= session.Text { // more than this cannot be shown
		v.Bits = min(v.Bits, uint64(4*utf8.UTFMax*t.Width))
	}
	*c = tableCell{text: appendShown(c.text[:0], v, t.null("NULL")), number: v.IsNumber()}
	c.width = len(c.text)
	if slices.ContainsFunc(c.text, func(b byte) bool { return b >= utf8.RuneSelf }) {
		c.width = runewidth.StringWidth(string(c.text))
	}
	if v.Kind == session.Null {
		c.style = Dim
	}
}

func (t *table) begin(out []byte) []byte { return out }

func (t *table) rows(out []byte, b *session.Block) []byte {
	for _, row := range b.Rows {
		t.count++
		if t.elides() && t.count > int64(t.MaxRows) {
			continue
		}
		for i := range t.line {
			t.fill(&t.line[i], b.Get(i, row))
		}
		if t.widths != nil {
			out = t.appendLine(out, t.line)
			continue
		}
		t.held, t.line = append(t.held, t.line), make([]tableCell, len(t.line))
		if !t.elides() && len(t.held) == measuredRows {
			out = t.appendHeld(out)
		}
	}
	return out
}

func (t *table) elides() bool { return t.Width > 0 && t.MaxRows > 0 }

func (t *table) end(out []byte) []byte {
	shown := len(t.held)
	if t.widths == nil {
		out = t.appendHeld(out)
	}
	out = t.appendRule(out, "└", "┴", "┘")
	if t.Width == 0 {
		return out
	}
	parts := []string{Count(t.count, "row")}
	if t.elides() && t.count > int64(shown) {
		parts[0] += fmt.Sprintf(" (%d shown; see .maxrows)", shown)
	}
	if t.omitted > 0 {
		parts = append(parts, fmt.Sprintf("%s (%d shown; see all with .mode line)", Count(len(t.header), "column"), len(t.header)-t.omitted))
	} else if t.cut {
		parts = append(parts, "long values cut (see .mode line)")
	}
	return append(append(out, Dim.Paint(t.Color, Wrap(strings.Join(parts, ", "), t.Width, ""))...), '\n')
}

// appendHeld settles the widths, and draws the table so far.
func (t *table) appendHeld(out []byte) []byte {
	t.widths = make([]int, len(t.header))
	least := make([]int, len(t.header))
	lines := t.held
	if !t.NoHeader {
		lines = append([][]tableCell{t.header}, lines...)
	}
	for _, line := range lines {
		for i, c := range line {
			t.widths[i], least[i] = max(t.widths[i], c.width), max(least[i], min(c.width, narrowest))
			if c.number { // a number is never cut, since it would read as another
				least[i] = max(least[i], c.width)
			}
			if t.Width == 0 {
				t.widths[i] = min(t.widths[i], widestPadding)
			}
		}
	}
	if t.Width > 0 {
		t.gap, t.omitted = omit(least, t.Width)
		t.widths = fit(withGap(t, t.widths, ellipsis.width), withGap(t, least, ellipsis.width), t.Width)
	}
	out = t.appendRule(out, "┌", "┬", "┐")
	for i, line := range lines {
		out = t.appendLine(out, line)
		if i == 0 && !t.NoHeader && len(lines) > 1 {
			out = t.appendRule(out, "├", "┼", "┤")
		}
	}
	t.held = nil
	return out
}

func (t *table) appendRule(out []byte, left, middle, right string) []byte {
	bars := make([]string, len(t.widths))
	for i, width := range t.widths {
		bars[i] = strings.Repeat("─", width+2)
	}
	return append(append(out, Dim.Paint(t.Color, left+strings.Join(bars, middle)+right)...), '\n')
}

func (t *table) appendLine(out []byte, line []tableCell) []byte {
	bar := Dim.Paint(t.Color, "│")
	line = withGap(t, line, ellipsis)
	for i, width := range t.widths {
		c := line[i]
		if t.Width > 0 && c.width > width && !c.number {
			text := runewidth.Truncate(string(c.text), width, "…")
			c.text, c.width, t.cut = []byte(text), runewidth.StringWidth(text), true
		}
		if t.Color && c.style != "" {
			c.text = []byte(c.style.Paint(true, string(c.text)))
		}
		before, after := 1, 1+max(width-c.width, 0)
		if c.number {
			before, after = after, before
		}
		out = append(out, bar...)
		out = appendSpaces(out, before)
		out = append(out, c.text...)
		out = appendSpaces(out, after)
	}
	return append(append(out, bar...), '\n')
}

func appendSpaces(out []byte, n int) []byte {
	for range n {
		out = append(out, ' ')
	}
	return out
}
