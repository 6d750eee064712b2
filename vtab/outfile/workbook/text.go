package workbook

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// A workbook writes a character that XML forbids as _x0001_. The library replaces
// such a character instead, and would escape our escape. So escapes pass through
// it with standIn for their underscores, which the archive puts back.
const (
	standIn      = '\x7f'
	escapeLength = len("_x0001_")
)

// needsEscape reports whether r, which rest follows, cannot be written as itself.
func needsEscape(r rune, rest []byte) bool {
	switch r {
	case '\t', '\n', '\r':
		return false
	case '_':
		return len(rest) >= len("x0001") && rest[0] == 'x' && len(bytes.TrimLeft(rest[1:5], "0123456789abcdefABCDEF")) == 0
	default:
		return r < ' ' || r == standIn || r == 0xFFFE || r == 0xFFFF
	}
}

func escape(text []byte) string {
	var out strings.Builder
	out.Grow(len(text))
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		if needsEscape(r, text) {
			fmt.Fprintf(&out, "%cx%04X%c", standIn, r, standIn)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// fitting returns how many bytes from the start of a text fit in so many characters.
// It counts as the library does, which would cut off the rest: an escape is seven.
func fitting(text []byte, characters int) int {
	if len(text)*escapeLength <= characters {
		return len(text)
	}
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRune(text[at:])
		if needsEscape(r, text[at+size:]) {
			characters -= escapeLength
		} else {
			characters -= utf16.RuneLen(r)
		}
		if characters < 0 {
			return at
		}
		at += size
	}
	return len(text)
}

// checkText fails for a text or a blob that no cell holds. The error ends a sentence.
func checkText(v cell.Value) error {
	text := v.Bytes()
	if v.Kind == cell.Blob || !utf8.Valid(text) {
		return errors.New("is binary data, which a workbook cannot hold; select it with hex()")
	}
	if fitting(text, excelize.TotalCellChars) < len(text) {
		return fmt.Errorf("is longer than the %d characters that a cell holds; shorten it with substr(), or write CSV or Parquet", excelize.TotalCellChars)
	}
	return nil
}

// Excerpt returns any text as a cell can show it, for a report. A byte that is no
// UTF-8 becomes \xNN, and a text that is too long is cut and says so.
func Excerpt(text string) string {
	const cutMark = " [cut: too long for a cell]"
	var shown []byte
	for len(text) > 0 && len(shown) <= excelize.TotalCellChars*utf8.UTFMax {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			shown = fmt.Appendf(shown, `\x%02X`, text[0])
		} else {
			shown = append(shown, text[:size]...)
		}
		text = text[size:]
	}
	if fitting(shown, excelize.TotalCellChars) == len(shown) {
		return string(shown)
	}
	return string(shown[:fitting(shown, excelize.TotalCellChars-len(cutMark))]) + cutMark
}

// archive is the workbook's ZIP file.
type archive struct{ *zip.Writer }

func newArchive(to io.Writer) archive {
	a := archive{zip.NewWriter(to)}
	a.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })
	return a
}

// Create starts a part of the workbook, all of which are XML.
func (a archive) Create(name string) (io.Writer, error) {
	part, err := a.Writer.Create(name)
	return underscoreWriter{part}, err
}

// underscoreWriter writes an underscore for each standIn.
type underscoreWriter struct{ to io.Writer }

func (w underscoreWriter) Write(xml []byte) (int, error) {
	return w.to.Write(bytes.ReplaceAll(xml, []byte{standIn}, []byte{'_'}))
}
