package render

import (
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

// markdown always has a header, since a table cannot do without one.
type markdown struct {
	columns []string
	null    string
	shown   []byte
}

func (m *markdown) begin(out []byte) []byte {
	for _, name := range m.columns {
		out = m.appendCell(out, session.String(name))
	}
	return append(append(append(out, "|\n"...), strings.Repeat("| --- ", len(m.columns))...), "|\n"...)
}

func (m *markdown) rows(out []byte, b *session.Block) []byte {
	for _, row := range b.Rows {
		for i := range m.columns {
			out = m.appendCell(out, b.Get(i, row))
		}
		out = append(out, "|\n"...)
	}
	return out
}

func (m *markdown) end(out []byte) []byte { return out }

func (m *markdown) appendCell(out []byte, v session.Value) []byte {
	m.shown = appendShown(m.shown[:0], v, m.null)
	out = append(out, "| "...)
	for i, c := range m.shown {
		switch c {
		case '<':
			out = append(out, "&lt;"...)
		case '&':
			out = append(out, "&amp;"...)
		case '_':
			if !inWord(m.shown, i-1) || !inWord(m.shown, i+1) { // within a word it is not emphasis
				out = append(out, '\\')
			}
			out = append(out, c)
		case '\\', '|', '`', '*', '[', ']', '~', '$':
			out = append(out, '\\', c)
		default:
			out = append(out, c)
		}
	}
	return append(out, ' ')
}

// inWord reports whether text has an ASCII letter or digit at i.
func inWord(text []byte, i int) bool {
	if i < 0 || i >= len(text) {
		return false
	}
	c := text[i]
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
