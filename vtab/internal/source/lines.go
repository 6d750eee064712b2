package source

import (
	"bufio"
	"bytes"
	"io"
)

// CopyLines writes the lines that keep chooses by their number from 1, in the
// source's own bytes, after its byte-order mark if withMark. Lines end with
// newline, or with any of CRLF, LF and CR if that is "". The stream must not have
// been read. It returns the line end that the last line written lacks, if any.
func (s *Stream) CopyLines(w io.Writer, newline string, withMark bool, keep func(line int64) bool) (lacks []byte, err error) {
	if withMark {
		_, err = io.WriteString(w, s.Encoding.mark)
	}
	s.text = s.bytes
	if s.framing.RecordLength > 0 {
		newline = ""
	}
	lines, c := s.storedLines(s, newline)
	for number := int64(1); err == nil && lines.Scan(); number++ {
		if keep(number) {
			_, err = w.Write(lines.Bytes())
			if c.hasLines && !bytes.HasSuffix(lines.Bytes(), c.last) {
				lacks = c.last
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return lacks, named(s.Name, lines.Err())
}

// storedLines returns a scanner of the lines, or the records of a fixed length, in
// bytes that are not decoded. Each line comes with its end.
func (s *Stream) storedLines(stored io.Reader, newline string) (*bufio.Scanner, *lineCutter) {
	c := &lineCutter{
		unit:       len(s.Encoding.encode("\n")),
		length:     s.framing.RecordLength,
		characters: s.framing.Characters && s.Encoding.Name == "",
		binary:     s.Encoding.isEBCDIC(),
		hasLines:   s.framing.RecordLength == 0,
	}
	newlines := []string{newline}
	if newline == "" {
		newlines = []string{"\r\n", "\n", "\r"}
		if s.Encoding.isEBCDIC() {
			newlines = []string{"\r\n", "\r" + nextLine, nextLine, "\n", "\r"}
		}
	}
	for _, text := range newlines {
		end := s.Encoding.encode(text)
		c.ends = append(c.ends, end)
		c.starts[end[0]] = true
	}
	c.last = c.ends[len(c.ends)/2]
	lines := bufio.NewScanner(stored)
	lines.Buffer(make([]byte, 64<<10), longestLine)
	lines.Split(c.cutRecord)
	return lines, c
}

// longestLine is more than any record that a table takes.
const longestLine = 1<<30 + 1<<10

// lineCutter finds line ends in bytes that are not decoded.
type lineCutter struct {
	ends   [][]byte // the longest first
	starts [256]bool
	unit   int    // bytes in a code unit
	last   []byte // the latest end seen

	length     int  // of a record, if it is fixed
	characters bool // length counts the characters of UTF-8
	binary     bool // a record may hold the bytes of a line end
	begun      bool // the first record has been looked at
	hasLines   bool // line ends divide the file
}

// withoutEnd returns a line without its line end.
func (c *lineCutter) withoutEnd(line []byte) []byte {
	for _, end := range c.ends {
		if text, found := bytes.CutSuffix(line, end); found {
			return text
		}
	}
	return line
}

func (c *lineCutter) cut(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for at := 0; at < len(data); at += c.unit {
		if !c.starts[data[at]] {
			continue
		}
		if !atEOF && len(data)-at < len(c.ends[0]) {
			break
		}
		for _, end := range c.ends {
			if bytes.HasPrefix(data[at:], end) {
				c.last = end
				return at + len(end), data[:at+len(end)], nil
			}
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}
