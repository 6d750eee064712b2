package source

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

// cutRecord is the bufio.SplitFunc for records of a fixed length. If the first has a
// line end after all, then line ends divide the file.
func (c *lineCutter) cutRecord(data []byte, atEOF bool) (advance int, record []byte, err error) {
	if c.hasLines {
		return c.cut(data, atEOF)
	}
	size := c.recordSize(data)
	if len(data) < size+len(c.ends[0])+utf8.UTFMax && !atEOF {
		return 0, nil, nil
	}
	if !c.begun {
		c.begun = true
		c.hasLines = c.showsLines(data, size)
		return c.cutRecord(data, atEOF)
	}
	onlyPadding := len(data) == 0 || data[0] <= ' ' && len(bytes.TrimLeft(data, padding)) == 0
	if onlyPadding && !atEOF && len(data) < longestPadding {
		return 0, nil, nil // it may end the file
	}
	if size <= len(data) && (!atEOF || !onlyPadding) {
		return size, data[:size], nil
	}
	rest := bytes.TrimRight(data, padding)
	if len(c.withoutEnd(rest)) == 0 {
		return len(data), nil, nil
	}
	return len(data), c.withoutEnd(rest), nil
}

// recordSize returns the bytes that the record at the start of data takes. That is
// more than data has if the record is not whole.
func (c *lineCutter) recordSize(data []byte) int {
	if !c.characters {
		return c.length * c.unit
	}
	size := 0
	for range c.length {
		_, width := utf8.DecodeRune(data[min(size, len(data)):])
		size += max(width, 1)
	}
	return size
}

// showsLines reports whether the first record has a line end that it does not count.
func (c *lineCutter) showsLines(data []byte, size int) bool {
	_, line, _ := c.cut(data[:min(len(data), size+len(c.ends[0]))], true)
	text := c.withoutEnd(line)
	if c.binary { // the bytes of line ends also occur in packed numbers
		return len(text) == size && len(line) > size
	}
	return len(text) < len(line) && len(line) != size
}

// recordReader gives decoded records, each followed by RecordEnd.
type recordReader struct {
	lines   *bufio.Scanner
	cutter  *lineCutter
	decoder *encoding.Decoder // nil for UTF-8
	asciiOf *[256]byte        // nil unless the encoding has one byte for each character
	text    []byte
	at      int // the first byte of text that has not been read
}

func (r *recordReader) Read(p []byte) (int, error) {
	if r.at == len(r.text) {
		if err := r.fill(len(p)); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.text[r.at:])
	r.at += n
	return n, nil
}

// fill replaces the text with records of about the given size in all.
func (r *recordReader) fill(size int) error {
	r.text = r.text[:0]
	r.at = 0
	for len(r.text) <= size && r.lines.Scan() {
		record := r.lines.Bytes()
		if r.cutter.hasLines {
			if len(bytes.TrimRight(record, padding)) == 0 {
				continue
			}
			record = r.cutter.withoutEnd(record)
		}
		if err := r.appendDecoded(record); err != nil {
			return err
		}
		r.text = append(r.text, RecordEnd...)
	}
	if err := r.lines.Err(); err != nil || len(r.text) > 0 {
		return err
	}
	return io.EOF
}

func (r *recordReader) appendDecoded(record []byte) (err error) {
	start := len(r.text)
	r.text = append(r.text, record...)
	if r.decoder == nil || r.asciiOf != nil && translate(r.text[start:], r.asciiOf) {
		return nil
	}
	r.text, _, err = transform.Append(r.decoder, r.text[:start], record)
	return err
}

// asciiTable returns the ASCII character that each byte of a code page stands for,
// or 0x80 for any other. Decoding is not done in parallel, and the table is several
// times as fast as a decoder.
func (e Encoding) asciiTable() *[256]byte {
	page, ok := e.codec.(*charmap.Charmap)
	if !ok {
		return nil
	}
	var table [256]byte
	for c := range table {
		table[c] = byte(min(page.DecodeByte(byte(c)), utf8.RuneSelf))
	}
	return &table
}

// translate replaces each byte of text by the table, and reports whether all became ASCII.
func translate(text []byte, table *[256]byte) bool {
	var all byte
	for i, c := range text {
		c = table[c]
		text[i] = c
		all |= c
	}
	return all < utf8.RuneSelf
}
