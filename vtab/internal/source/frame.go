package source

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
)

// RecordEnd is the line end that a Stream puts after each record of a fixed length.
// Unicode keeps U+FFFF for such internal use, so the records may hold any text.
const RecordEnd = "\uffff"

// nextLine is EBCDIC's NL, as Unicode has it.
const nextLine = "\u0085"

// Framing says how a source is divided into lines.
type Framing struct {
	Newline      string // "" for the usual line ends
	RecordLength int    // of each record, if there are no line ends
	Characters   bool   // RecordLength counts characters, and not bytes
}

// Frame makes the stream's text a run of lines: it ends each record of a fixed length
// with RecordEnd, turns EBCDIC's NL into a line feed, and drops the padding at the
// end of the file. The stream must not have been read.
func (s *Stream) Frame(framing Framing) error {
	s.framing = framing
	if framing.RecordLength > 0 {
		records := &recordReader{}
		if s.Encoding.codec != nil {
			records.decoder = s.Encoding.codec.NewDecoder()
		}
		records.lines, records.cutter = s.storedLines(s.bytes, "")
		s.text = records
		s.Random = nil
		return nil
	}
	if framing.Newline == "" && s.Encoding.isEBCDIC() {
		s.text = s.Encoding.decode(nextLineReader{s.bytes})
	}
	if strings.ContainsAny(framing.Newline, padding) {
		return nil
	}
	s.text = &unpaddedReader{reader: s.text}
	var err error
	if s.Random != nil {
		s.Random, err = unpadded(s.Random)
	}
	return s.WrapError(err)
}

// The line ends of EBCDIC.
const (
	ebcdicNL = 0x15
	ebcdicLF = 0x25
)

func (e Encoding) isEBCDIC() bool { return bytes.Equal(e.encode(nextLine), []byte{ebcdicNL}) }

// nextLineReader reads EBCDIC with an LF in place of each NL.
type nextLineReader struct{ io.Reader }

func (r nextLineReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for rest := p[:n]; ; {
		i := bytes.IndexByte(rest, ebcdicNL)
		if i < 0 {
			return n, err
		}
		rest[i] = ebcdicLF
		rest = rest[i:]
	}
}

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
	if size <= len(data) && (!atEOF || len(bytes.Trim(data, padding)) > 0) {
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
func (r *recordReader) fill(size int) (err error) {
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
		if r.decoder == nil {
			r.text = append(r.text, record...)
		} else if r.text, _, err = transform.Append(r.decoder, r.text, record); err != nil {
			return err
		}
		r.text = append(r.text, RecordEnd...)
	}
	if err := r.lines.Err(); err != nil || len(r.text) > 0 {
		return err
	}
	return io.EOF
}
