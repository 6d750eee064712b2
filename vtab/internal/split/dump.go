package split

import (
	"bytes"
	"strings"
)

// Dump is the text format of a database. Such a format has no quotes: a
// backslash escapes whatever follows it, and \N is NULL.
type Dump uint8

// The formats.
const (
	NoDump   Dump = iota
	Postgres      // COPY's text format
	MySQL         // SELECT ... INTO OUTFILE
)

// String returns the format as the option dialect names it.
func (f Dump) String() string { return [...]string{"csv", "postgres", "mysql"}[f] }

// AsDump returns d in a database's text format.
func (d *Dialect) AsDump(format Dump) *Dialect {
	dump := *d
	dump.Dump = format
	dump.Quote = 0
	dump.Escape = '\\'
	dump.Trim = false
	if format == MySQL && dump.Newline == "" {
		dump.Newline = "\n" // MySQL writes a carriage return in a value as it is
	}
	return &dump
}

// IsNull reports whether a field, as it stands in the file, is a dump's NULL.
func (d *Dialect) IsNull(raw []byte) bool { return d.Dump != NoDump && string(raw) == `\N` }

// EndsDump reports whether a line is PostgreSQL's mark for the end of the data.
func (d *Dialect) EndsDump(line []byte) bool { return d.Dump == Postgres && string(line) == `\.` }

// EscapesBytes reports whether some escape in data may stand for a byte beyond ASCII.
func (d *Dialect) EscapesBytes(data []byte) bool {
	for d.Dump == Postgres {
		i := bytes.IndexByte(data, '\\')
		if i < 0 || i+1 == len(data) {
			break
		}
		if next := data[i+1]; next == 'x' || '2' <= next && next <= '7' {
			return true
		}
		data = data[i+2:]
	}
	return false
}

// continues reports whether the line end at data[end] is part of a value.
func (d *Dialect) continues(data []byte, end int) bool {
	return d.Dump == MySQL && d.escaped(data, 0, end)
}

// unescape resolves the escapes in a field of a dump. NULL has no text.
func (d *Dialect) unescape(raw []byte, arena *[]byte) []byte {
	if d.IsNull(raw) {
		return raw[:0]
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw
	}
	out := *arena
	start := len(out)
	for len(raw) > 0 {
		c, size := raw[0], 1
		if c == '\\' && len(raw) > 1 {
			c, size = d.Dump.escapedByte(raw[1:])
			size++
		}
		out = append(out, c)
		raw = raw[size:]
	}
	*arena = out
	return out[start:]
}

// escapedByte reads what follows a backslash. It returns the byte that is meant,
// and how many bytes spell it.
func (f Dump) escapedByte(text []byte) (c byte, size int) {
	letters, meanings := "0bnrtZ", "\x00\b\n\r\t\x1a"
	if f == Postgres {
		letters, meanings = "bfnrtv", "\b\f\n\r\t\v"
	}
	if i := strings.IndexByte(letters, text[0]); i >= 0 {
		return meanings[i], 1
	}
	if f != Postgres {
		return text[0], 1
	}
	if code, digits := leadingNumber(text, 8, 3); digits > 0 {
		return code, digits
	}
	if code, digits := leadingNumber(text[1:], 16, 2); text[0] == 'x' && digits > 0 {
		return code, 1 + digits
	}
	return text[0], 1
}

// leadingNumber reads at most so many digits of a base from the start of text.
func leadingNumber(text []byte, base, most int) (number byte, digits int) {
	for _, c := range text[:min(len(text), most)] {
		if 'A' <= c && c <= 'F' {
			c += 'a' - 'A'
		}
		digit := strings.IndexByte("0123456789abcdef"[:base], c)
		if digit < 0 {
			break
		}
		number = number*byte(base) + byte(digit)
		digits++
	}
	return number, digits
}
