package source

import (
	"bufio"
	"bytes"
	"io"
	"math"
)

// CopyLines writes the lines that keep chooses by their number from 1, in the
// source's own bytes, after its byte-order mark if withMark. Lines end with
// newline, or with any of CRLF, LF and CR if that is "". The stream must not have
// been read. It returns the line end that the last line written lacks, if any.
func (s *Stream) CopyLines(w io.Writer, newline string, withMark bool, keep func(line int64) bool) (lacks []byte, err error) {
	newlines := []string{newline}
	if newline == "" {
		newlines = []string{"\r\n", "\n", "\r"}
	}
	c := lineCutter{unit: len(s.Encoding.encode("\n"))}
	for _, text := range newlines {
		end := s.Encoding.encode(text)
		c.ends, c.starts[end[0]] = append(c.ends, end), true
	}
	c.last = c.ends[len(c.ends)/2]
	if withMark {
		_, err = io.WriteString(w, s.Encoding.mark)
	}
	s.text = s.bytes
	lines := bufio.NewScanner(s)
	lines.Buffer(make([]byte, 64<<10), math.MaxInt)
	lines.Split(c.cut)
	for number := int64(1); err == nil && lines.Scan(); number++ {
		if keep(number) {
			_, err = w.Write(lines.Bytes())
			if !bytes.HasSuffix(lines.Bytes(), c.last) {
				lacks = c.last
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return lacks, named(s.Name, lines.Err())
}

// lineCutter finds line ends in bytes that are not decoded.
type lineCutter struct {
	ends   [][]byte // the longest first
	starts [256]bool
	unit   int    // bytes in a code unit
	last   []byte // the latest end seen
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
