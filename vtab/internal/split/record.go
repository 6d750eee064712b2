package split

import (
	"bytes"
	"math"
	"unicode/utf8"
)

// Field is where a field stands in the data, with its quotes and padding.
type Field struct{ Start, End int }

// Status says how a record's quotes turned out.
type Status uint8

// The outcomes of Split.
const (
	Sound    Status = iota // every quoted field closes properly
	BadQuote               // text follows a closing quote, at Record.Fault
	Open                   // the quote at Record.Fault does not close within reach
	Surplus                // the record has left its first line, and has too many fields
)

// Record is the result of Split. Its slices are reused.
type Record struct {
	Status Status
	Fault  int     // offset of the quote that Status is about
	End    int     // where the record ends, before its line end
	Count  int     // how many fields it has; in a fixed-width line, its width
	Fields []Field // the first of them, up to Reach.Keep
}

// Reach bounds the work of Split.
type Reach struct {
	Limit  int  // how far in the data a quoted field may run
	Fields int  // how many fields a record that spans lines may have
	Keep   int  // how many fields to store
	Loose  bool // a quote that does not close properly is text
}

// Line returns the Reach of a single line that ends at end.
func Line(end int) Reach { return Reach{Limit: end, Keep: math.MaxInt} }

// Split divides the record whose first line is data[start:end].
func (d *Dialect) Split(r *Record, data []byte, start, end int, reach Reach) {
	*r = Record{End: end, Fields: r.Fields[:0]}
	if d.Ranges != nil {
		d.cut(r, data, start)
		return
	}
	spaced := d.Spaced()
	if spaced {
		start = skipSpaces(data, start, end)
	}
	for at := start; ; {
		separator := d.Terminator(r.Count)
		stop := at
		if quote := d.OpeningQuote(data, at, r.End, separator); quote >= 0 {
			stop = d.closeField(r, data, quote, separator, reach.Limit)
			if r.Status != Sound {
				if !reach.Loose {
					return
				}
				r.Status = Sound
				r.End = end
				stop = at
			}
		} else if at < r.End && (data[at] == '=' || data[at] == ' ') {
			stop = d.formulaEnd(data, at, r.End, separator)
		}
		stop = d.FieldEnd(data, stop, r.End, separator)
		r.Count++
		if r.Count <= reach.Keep {
			r.Fields = append(r.Fields, Field{at, stop})
		}
		if r.End > end && r.Count > reach.Fields {
			r.Status = Surplus
			return
		}
		if stop == r.End {
			return
		}
		at = stop + len(separator)
		if spaced {
			at = skipSpaces(data, stop, r.End)
			if at == r.End {
				return
			}
		}
	}
}

// opensFormula reports whether text begins as ="00123" does.
func (d *Dialect) opensFormula(text []byte) bool { return d.Quote == '"' && hasPrefix(text, `="`) }

// formulaEnd returns the end of a field such as ="00123", or at if the field is not one.
func (d *Dialect) formulaEnd(data []byte, at, lineEnd int, separator string) int {
	sign := d.skipPadding(data, at, lineEnd, separator)
	if !d.opensFormula(data[sign:lineEnd]) || separator[0] == '=' {
		return at
	}
	closer := d.ClosingQuote(data, sign+2, lineEnd)
	if closer < 0 {
		return at
	}
	if end, ok := d.AfterClosingQuote(data, closer, lineEnd, separator); ok {
		return end
	}
	return at
}

// OpeningQuote returns the offset of the quote that opens the field at data[at:end], or -1.
func (d *Dialect) OpeningQuote(data []byte, at, end int, separator string) int {
	at = d.skipPadding(data, at, end, separator)
	if at < end && data[at] == d.Quote && d.Quote != 0 {
		return at
	}
	return -1
}

func (d *Dialect) skipPadding(data []byte, at, end int, separator string) int {
	for at < end && data[at] == ' ' && d.Trim && !hasPrefix(data[at:end], separator) {
		at++
	}
	return at
}

// closeField returns the end of the field that a quote opens, and moves r.End to
// the line on which it closes.
func (d *Dialect) closeField(r *Record, data []byte, opener int, separator string, limit int) int {
	closer := d.ClosingQuote(data, opener+1, limit)
	if closer < 0 {
		r.Status = Open
		r.Fault = opener
		return 0
	}
	if closer > r.End {
		r.End, _ = d.LineEnd(data, closer)
	}
	end, ok := d.AfterClosingQuote(data, closer, r.End, separator)
	if !ok {
		r.Status = BadQuote
		r.Fault = closer
	}
	return end
}

// ClosingQuote returns the offset of the first quote in data[at:limit] that is neither
// doubled nor escaped, or -1.
func (d *Dialect) ClosingQuote(data []byte, at, limit int) int {
	for at < limit {
		i := bytes.IndexByte(data[at:limit], d.Quote)
		if i < 0 {
			break
		}
		switch quote := at + i; {
		case d.escaped(data, at, quote):
			at = quote + 1
		case quote+1 < limit && data[quote+1] == d.Quote:
			at = quote + 2
		default:
			return quote
		}
	}
	return -1
}

// AfterClosingQuote reports whether a field can end with the quote at closer, and where.
func (d *Dialect) AfterClosingQuote(data []byte, closer, lineEnd int, separator string) (end int, ok bool) {
	if separator == Spaces {
		return closer + 1, closer+1 == lineEnd || isSpace(data[closer+1])
	}
	end = d.skipPadding(data, closer+1, lineEnd, separator)
	return end, end == lineEnd || hasPrefix(data[end:lineEnd], separator)
}

// FieldEnd returns the offset of the first separator in data[at:end] that is not
// escaped, or end.
func (d *Dialect) FieldEnd(data []byte, at, end int, separator string) int {
	if separator == Spaces {
		return nextSpace(data, at, end)
	}
	for {
		i := index(data[at:end], separator)
		if i < 0 {
			return end
		}
		if !d.escaped(data, at, at+i) {
			return at + i
		}
		at += i + len(separator)
	}
}

// escaped reports whether an odd number of escapes after from precede data[at].
func (d *Dialect) escaped(data []byte, from, at int) bool {
	run := at
	for d.Escape != 0 && run > from && data[run-1] == d.Escape {
		run--
	}
	return (at-run)%2 == 1
}

// Width returns the length of a fixed-width line, in the unit of its Ranges.
func (d *Dialect) Width(line []byte) int {
	if d.Bytes {
		return len(line)
	}
	return utf8.RuneCount(line)
}

// cut divides a fixed-width line. A short one ends in empty fields.
func (d *Dialect) cut(r *Record, data []byte, start int) {
	line := data[start:r.End]
	r.Count = d.Width(line)
	character, offset := 0, 0
	seek := func(to int) int {
		if r.Count == len(line) {
			return start + min(to, len(line))
		}
		if to < character {
			character, offset = 0, 0
		}
		for ; character < to && offset < len(line); character++ {
			_, size := utf8.DecodeRune(line[offset:])
			offset += size
		}
		return start + offset
	}
	for _, span := range d.Ranges {
		r.Fields = append(r.Fields, Field{seek(span.From), seek(span.To)})
	}
}

// Text returns a field without its padding, quotes and escapes. It borrows from
// raw, or from what it appends to *arena.
func (d *Dialect) Text(raw []byte, arena *[]byte) (text []byte, quoted bool) {
	if d.Trim {
		raw = TrimSpaces(raw)
	}
	if d.Dump != NoDump {
		return d.unescape(raw, arena), false
	}
	if d.opensFormula(raw) && d.ClosingQuote(raw, 2, len(raw)) == len(raw)-1 {
		raw = raw[1:]
	}
	quoted = len(raw) >= 2 && raw[0] == d.Quote && raw[len(raw)-1] == d.Quote && d.Quote != 0
	if quoted {
		raw = raw[1 : len(raw)-1]
	}
	if (!quoted || bytes.IndexByte(raw, d.Quote) < 0) && (d.Escape == 0 || bytes.IndexByte(raw, d.Escape) < 0) {
		return raw, quoted
	}
	out := *arena
	start := len(out)
	for i := 0; i < len(raw); i++ {
		c, rest := raw[i], raw[i+1:]
		if len(rest) > 0 && (quoted && c == d.Quote && rest[0] == c || d.Escape != 0 && c == d.Escape && d.escapable(rest)) {
			i++
		}
		out = append(out, raw[i])
	}
	*arena = out
	return out[start:], quoted
}

func (d *Dialect) escapable(rest []byte) bool {
	return rest[0] == d.Escape || d.Quote != 0 && rest[0] == d.Quote || hasPrefix(rest, d.Delimiter)
}

// TrimSpaces drops the spaces at both ends of text.
func TrimSpaces(text []byte) []byte {
	start, end := Trim(text, 0, len(text))
	return text[start:end]
}

// Trim returns the bounds of data[start:end] without the spaces at its ends.
func Trim(data []byte, start, end int) (from, to int) {
	for start < end && data[start] == ' ' {
		start++
	}
	for start < end && data[end-1] == ' ' {
		end--
	}
	return start, end
}
