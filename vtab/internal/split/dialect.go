// Package split finds the lines, records and fields in bytes. It knows no types
// and does no I/O.
//
// A quote opens a field only at the field's start; elsewhere it is text. A
// quoted field closes at a quote that a delimiter or the record's end follows,
// and holds a quote by doubling it. The escape, if there is one, takes the
// meaning from a quote, a delimiter or itself; before anything else it is text.
//
// A spreadsheet's ="00123" is a quoted field, if it closes properly on its line.
//
// [Dialect.Split] holds these rules. An [Index] finds the same fields much
// faster, as far as the input is regular.
package split

import (
	"bytes"
	"strings"
)

// Dialect says how a file is divided. It is not changed once it is in use.
type Dialect struct {
	Delimiter   string
	Terminators []string // by field: what ends it, if not Delimiter
	Quote       byte     // 0 if there is no quoting
	Escape      byte     // 0 if there is none
	Newline     string   // "" for any of CRLF, LF and CR
	Trim        bool
	Ranges      []Range // the fields of a fixed-width line
	Bytes       bool    // Ranges count bytes, and not characters
	Dump        Dump    // see AsDump
}

// Range is a run of characters, counted from 0, that stops before To.
type Range struct{ From, To int }

// Terminator returns what ends the field at the given place.
func (d *Dialect) Terminator(field int) string {
	if field < len(d.Terminators) && d.Terminators[field] != "" {
		return d.Terminators[field]
	}
	return d.Delimiter
}

// LineEnd returns where the line that holds data[at] ends, and where the next
// one starts. Both are len(data) if the line has no end.
func (d *Dialect) LineEnd(data []byte, at int) (end, next int) {
	if d.Newline != "" {
		return d.declaredLineEnd(data, at)
	}
	// Windows keep a file with only CRs from being searched whole for each line.
	for size := 256; at < len(data); at, size = at+size, size*2 {
		window := data[at:min(at+size, len(data))]
		lf := bytes.IndexByte(window, '\n')
		if lf >= 0 {
			window = window[:lf]
		}
		if cr := bytes.IndexByte(window, '\r'); cr >= 0 {
			end = at + cr
			if end+1 < len(data) && data[end+1] == '\n' {
				return end, end + 2
			}
			return end, end + 1
		}
		if lf >= 0 {
			return at + lf, at + lf + 1
		}
	}
	return len(data), len(data)
}

func (d *Dialect) declaredLineEnd(data []byte, at int) (end, next int) {
	for {
		i := index(data[at:], d.Newline)
		if i < 0 {
			return len(data), len(data)
		}
		end = at + i
		if !d.continues(data, end) {
			return end, end + len(d.Newline)
		}
		at = end + 1
	}
}

// LastLineStart returns the offset after the last line end in data, or 0. A CR
// in the last byte does not count: an LF may follow it. Data starts a line.
func (d *Dialect) LastLineStart(data []byte) int {
	if d.Newline == "" {
		return bytes.LastIndexAny(bytes.TrimSuffix(data, []byte("\r")), "\r\n") + 1
	}
	if !overlapsItself(d.Newline) {
		for {
			end := bytes.LastIndex(data, []byte(d.Newline))
			if end < 0 {
				return 0
			}
			if !d.continues(data, end) {
				return end + len(d.Newline)
			}
			data = data[:end]
		}
	}
	// Which two of three line feeds are "\n\n" can only be told from the front.
	for start := 0; ; {
		end, next := d.LineEnd(data, start)
		if end == next {
			return start
		}
		start = next
	}
}

// LineBefore returns the start of the line that ends, or whose line end ends, at
// the end of data.
func (d *Dialect) LineBefore(data []byte) int {
	if d.Newline != "" {
		return d.LastLineStart(data[:max(len(data)-1, 0)])
	}
	data = bytes.TrimSuffix(bytes.TrimSuffix(data, []byte("\n")), []byte("\r"))
	return bytes.LastIndexAny(data, "\r\n") + 1
}

func overlapsItself(s string) bool {
	for i := 1; i < len(s); i++ {
		if strings.HasPrefix(s, s[i:]) {
			return true
		}
	}
	return false
}

// Numbering returns the dialect whose lines an editor would number. A declared
// line end such as "&|\n" leaves other line feeds in the data, and they count.
func (d *Dialect) Numbering() *Dialect {
	for _, last := range [...]*Dialect{lfLines, crLines} {
		if strings.HasSuffix(d.Newline, last.Newline) {
			return last
		}
	}
	if d.Dump == MySQL { // its escaped line ends count too
		return &Dialect{Newline: d.Newline}
	}
	return d
}

var lfLines, crLines = &Dialect{Newline: "\n"}, &Dialect{Newline: "\r"}

// Lines counts the physical lines in text, which holds whole lines.
func (d *Dialect) Lines(text []byte) int {
	d = d.Numbering()
	if d == lfLines && len(text) > 0 {
		return 1 + bytes.Count(text[:len(text)-1], []byte("\n"))
	}
	count := 0
	for at := 0; at < len(text); count++ {
		_, at = d.LineEnd(text, at)
	}
	return count
}

// Blank reports whether a line has nothing but spaces, tabs and delimiters. In a
// dump those are values, so the line must be empty.
func (d *Dialect) Blank(line []byte) bool {
	if d.Dump != NoDump {
		return len(line) == 0
	}
	for field := 0; len(line) > 0; {
		switch separator := d.Terminator(field); {
		case separator != "" && hasPrefix(line, separator):
			line = line[len(separator):]
			field++
		case line[0] == ' ' || line[0] == '\t':
			line = line[1:]
		default:
			return false
		}
	}
	return true
}

func hasPrefix(data []byte, prefix string) bool {
	if len(prefix) == 1 {
		return len(data) > 0 && data[0] == prefix[0]
	}
	return len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix
}

// index is bytes.Index for a separator.
func index(data []byte, separator string) int {
	for at := 0; ; at++ {
		i := bytes.IndexByte(data[at:], separator[0])
		if i < 0 {
			return -1
		}
		at += i
		if len(separator) == 1 || hasPrefix(data[at:], separator) {
			return at
		}
	}
}
