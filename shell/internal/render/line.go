package render

import (
	"github.com/mattn/go-runewidth"

	"github.com/flatsift/flatsift/vtab/session"
)

// lines gives each value a line, after its column's name.
type lines struct {
	labels  []string
	null    string
	started bool
}

func newLines(columns []string, null string) *lines {
	l, width := &lines{null: null}, 0
	for _, name := range columns {
		width = max(width, runewidth.StringWidth(Visible(name)))
	}
	for _, name := range columns {
		l.labels = append(l.labels, runewidth.FillLeft(Visible(name), width)+" = ")
	}
	return l
}

func (l *lines) begin(out []byte) []byte { return out }

func (l *lines) rows(out []byte, b *session.Block) []byte {
	for _, row := range b.Rows {
		if l.started {
			out = append(out, '\n')
		}
		l.started = true
		for i, label := range l.labels {
			out = append(appendShown(append(out, label...), b.Get(i, row), l.null), '\n')
		}
	}
	return out
}

func (l *lines) end(out []byte) []byte { return out }
