package render

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/flatsift/flatsift/vtab/outfile/delimited"
	"github.com/flatsift/flatsift/vtab/session"
)

// appendShown appends a value for a person to read.
func appendShown(out []byte, v session.Value, null string) []byte {
	switch v.Kind {
	case session.Null:
		return AppendVisible(out, []byte(null), "")
	case session.Text:
		return AppendVisible(out, v.Bytes(), "")
	case session.Blob:
		return append(hex.AppendEncode(append(out, "x'"...), v.Bytes()), '\'')
	default:
		return delimited.AppendNumber(out, v)
	}
}

// AppendVisible appends text with an escape for each byte that is not UTF-8, and
// for each character that a terminal would obey, except those in spare.
func AppendVisible(out, text []byte, spare string) []byte {
	for len(text) > 0 {
		plain := 0
		for plain < len(text) && ' ' <= text[plain] && text[plain] <= '~' {
			plain++
		}
		out = append(out, text[:plain]...)
		text = text[plain:]
		if len(text) == 0 {
			break
		}
		r, size := utf8.DecodeRune(text)
		switch named := strings.IndexRune("\n\r\t", r); {
		case r == utf8.RuneError && size == 1:
			out = fmt.Appendf(out, `\x%02x`, text[0])
		case strings.ContainsRune(spare, r) || !unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control):
			out = append(out, text[:size]...)
		case named >= 0:
			out = append(out, '\\', "nrt"[named])
		case size == 1:
			out = fmt.Appendf(out, `\x%02x`, r)
		default:
			out = fmt.Appendf(out, `\u%04x`, r)
		}
		text = text[size:]
	}
	return out
}

// Visible returns text that is safe on one line of a terminal.
func Visible(text string) string { return string(AppendVisible(nil, []byte(text), "")) }

// Count returns a number with its noun, as in "1 row" and "1,200 rows".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

// Style is a way to paint text on a terminal.
type Style string

// The styles, as their ANSI codes.
const (
	Bold    Style = "1"
	Dim     Style = "2"
	Red     Style = "31"
	Green   Style = "32"
	Yellow  Style = "33"
	Blue    Style = "1;34"
	Magenta Style = "35"
	Cyan    Style = "36"
)

// Paint returns the text in the style, if color is on.
func (s Style) Paint(color bool, text string) string {
	if !color || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}
