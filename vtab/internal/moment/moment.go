// Package moment is the collation of date and time columns. Under it ISO texts
// that name the same moment are equal, however they are written:
//
//	2024-01-31
//	2024-01-31T00:00
//	2024-01-31 02:00:00.000+02:00
//	2024-01-31 00:00:00 +0000 UTC
//
// A text with no offset counts as UTC. Any other text, such as the prefix 2024-01,
// compares by its bytes with the canonical form of a moment.
package moment

import (
	"bytes"
	"time"
)

// Collation is the name under which SQLite knows the collation.
const Collation = "flatfile_moment"

const (
	datePattern  = "9999-99-99"
	midnight     = " 00:00:00"
	utcSuffix    = "+00:00"
	dateWidth    = len(datePattern)
	secondsWidth = dateWidth + len(midnight)
)

// Compare orders two texts under the collation.
func Compare(a, b []byte) int {
	var roomA, roomB [48]byte
	return bytes.Compare(Canonical(a, roomA[:0]), Canonical(b, roomB[:0]))
}

// Canonical returns the form of a text whose bytes compare as the collation does:
// in UTC with no offset, a space before the time, no zeros at the end of a
// fraction, and no time at midnight. The result is part of text, or of room.
func Canonical(text, room []byte) []byte {
	if len(text) == dateWidth && text[4] == '-' {
		return text
	}
	// Most texts are a column's values, which only need their end cut.
	bare := bytes.TrimSuffix(text, []byte(utcSuffix))
	if len(bare) == secondsWidth && bare[4] == '-' && bare[dateWidth] == ' ' && bare[secondsWidth-3] == ':' && bare[secondsWidth-6] == ':' {
		return bytes.TrimSuffix(bare, []byte(midnight))
	}
	parts, ok := parse(text)
	if !ok {
		return text
	}
	return parts.appendCanonical(room)
}

// parts holds the pieces of an ISO text. They are not checked: 2024-02-31 is a
// useful bound, though it is no date.
type parts struct {
	date                 []byte // empty for a time of day
	hour, minute, second int
	fraction             []byte
	offset               int // minutes east of UTC
}

func parse(text []byte) (p parts, ok bool) {
	rest := scanner(text)
	p.date = rest.take(datePattern)
	if p.date != nil && rest.take("T") == nil && rest.take(" ") == nil {
		return p, false
	}
	hour := rest.take("99")
	minute := rest.take(":99")
	if hour == nil || minute == nil && p.date == nil {
		return p, false
	}
	p.hour, p.minute = number(hour), number(minute)
	if second := rest.take(":99"); second != nil {
		p.second = number(second)
		if rest.take(".") != nil {
			p.fraction = bytes.TrimRight(rest.takeDigits(), "0")
		}
	}
	p.offset, ok = rest.zone()
	return p, ok
}

func (p *parts) appendCanonical(out []byte) []byte {
	if p.offset == 0 {
		out = append(out, p.date...)
	} else {
		out = p.appendUTCDate(out)
	}
	if p.date != nil {
		if p.hour == 0 && p.minute == 0 && p.second == 0 && len(p.fraction) == 0 {
			return out
		}
		out = append(out, ' ')
	}
	for _, n := range [...]int{p.hour, p.minute, p.second} {
		out = append(out, byte('0'+n/10), byte('0'+n%10), ':')
	}
	out = out[:len(out)-1]
	if len(p.fraction) > 0 {
		out = append(out, '.')
		out = append(out, p.fraction...)
	}
	return out
}

// appendUTCDate moves the time to UTC, and appends the date that it then has, if any.
func (p *parts) appendUTCDate(out []byte) []byte {
	year, month, day := 2000, 1, 1
	if p.date != nil {
		year, month, day = number(p.date[:4]), number(p.date[5:7]), number(p.date[8:])
	}
	utc := time.Date(year, time.Month(month), day, p.hour, p.minute-p.offset, 0, 0, time.UTC)
	p.hour, p.minute, _ = utc.Clock()
	if p.date == nil {
		return out
	}
	return utc.AppendFormat(out, time.DateOnly)
}

// scanner is the text that is still to be read.
type scanner []byte

// take consumes and returns text of a pattern in which 9 is any digit, or returns nil.
func (s *scanner) take(pattern string) []byte {
	if len(*s) < len(pattern) {
		return nil
	}
	taken := (*s)[:len(pattern)]
	for i, c := range taken {
		if c != pattern[i] && (pattern[i] != '9' || !isDigit(c)) {
			return nil
		}
	}
	*s = (*s)[len(pattern):]
	return taken
}

func (s *scanner) takeDigits() []byte {
	all := *s
	for s.take("9") != nil {
		continue
	}
	return all[:len(all)-len(*s)]
}

// zone reads the end of a time, and returns its minutes east of UTC.
func (s *scanner) zone() (offset int, ok bool) {
	s.take(" ")
	if len(*s) == 0 || string(*s) == "Z" || string(*s) == "UTC" {
		return 0, true
	}
	sign, hours := 1, s.take("+99")
	if hours == nil {
		sign, hours = -1, s.take("-99")
	}
	s.take(":")
	minutes := s.take("99")
	// Go writes the zone's name after the offset, and a bound time.Time comes so.
	ended := len(*s) == 0 || s.take(" ") != nil
	return sign * (60*number(hours) + number(minutes)), hours != nil && ended
}

// number returns the value of the digits in text.
func number(text []byte) int {
	n := 0
	for _, c := range text {
		if isDigit(c) {
			n = 10*n + int(c-'0')
		}
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
