package value

import (
	"bytes"
	"encoding/binary"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

const (
	dateWidth    = len("2024-01-31")
	compactWidth = len("20240131")
	clockWidth   = len("13:05:00")
)

// shape is a date of eight to ten bytes, with each part in a fixed place.
type shape struct {
	width            int
	year, month, day int       // offsets
	mask, literals   [2]uint64 // the other bytes, in the date's first word and its last
	iso              bool
}

var (
	isoShape     = shapeOf(dateSteps('Y', 'm', 'd', '-'))
	compactShape = shapeOf([]step{{verb: 'Y'}, {verb: 'm'}, {verb: 'd'}})
)

func dateSteps(first, second, third, separator byte) []step {
	return []step{{verb: first}, {literal: separator}, {verb: second}, {literal: separator}, {verb: third}}
}

// shapeOf returns nil unless the steps are one each of %Y, %m and %d, with
// punctuation between.
func shapeOf(steps []step) *shape {
	s := &shape{}
	var mask, literals []byte
	seen := map[byte]int{}
	for _, step := range steps {
		width := 2
		switch step.verb {
		case 0:
			if step.literal == ' ' || isDigit(step.literal) {
				return nil
			}
			mask, literals = append(mask, 0xff), append(literals, step.literal)
			continue
		case 'Y':
			s.year, width = len(mask), 4
		case 'm':
			s.month = len(mask)
		case 'd':
			s.day = len(mask)
		default:
			return nil
		}
		seen[step.verb]++
		mask, literals = append(mask, make([]byte, width)...), append(literals, make([]byte, width)...)
	}
	s.width = len(mask)
	if seen['Y'] != 1 || seen['m'] != 1 || seen['d'] != 1 || s.width > dateWidth {
		return nil
	}
	s.mask = [2]uint64{word(mask, 0), word(mask, s.width-8)}
	s.literals = [2]uint64{word(literals, 0), word(literals, s.width-8)}
	s.iso = s.year == 0 && s.month == 5 && s.day == 8 && literals[4] == '-' && literals[7] == '-'
	return s
}

// commonShapes holds the shapes that are read without a FORMAT, by their order
// and separator. The year comes first in those under EitherOrder.
var commonShapes = func() map[[2]byte]*shape {
	shapes := map[[2]byte]*shape{}
	for _, c := range []byte("-/.") {
		shapes[[2]byte{byte(EitherOrder), c}] = shapeOf(dateSteps('Y', 'm', 'd', c))
		shapes[[2]byte{byte(DayFirst), c}] = shapeOf(dateSteps('d', 'm', 'Y', c))
		shapes[[2]byte{byte(MonthFirst), c}] = shapeOf(dateSteps('m', 'd', 'Y', c))
	}
	return shapes
}()

// commonShape picks the shape of the column's first date of full width.
func (p *Parser) commonShape(c *Column) *shape {
	f, _ := c.begin()
	for _, r := range c.Refs {
		start, end := f.bounds(r)
		if p.CompactDates && end-start == compactWidth && f.areDigits(start, end) {
			return compactShape
		}
		if end-start != dateWidth {
			continue
		}
		if s := commonShapes[[2]byte{byte(EitherOrder), c.Data[start+4]}]; s != nil {
			return s
		}
		if s := commonShapes[[2]byte{byte(p.Order), c.Data[start+2]}]; s != nil {
			return s
		}
	}
	return isoShape
}

// isDate reports whether the word YYYYMMDD is a date. It is false on leap days.
func isDate(w uint64) bool {
	d := w ^ zeros
	pairs := d * (10<<8 + 1)
	month, day := uint8(pairs>>40), uint8(pairs>>56)
	return strays(d) == 0 && uint32(d) != 0 && month <= 12 && day-1 < daysInMonth[month&15]
}

// isoDate returns the word YYYYMMDD of an ISO date, or else one that is no date.
func (f fields) isoDate(at int) uint64 {
	w := f.word(at)
	if w&0xff0000ff00000000 != '-'<<56|'-'<<32 {
		return 0
	}
	return w&0xffffffff | w>>8&0xffff00000000 | f.word(at+8)<<48
}

func (s *shape) parseFields(c *Column) {
	f, out := c.begin()
	if s.iso {
		for _, r := range c.Refs {
			start, end := f.bounds(r)
			if end-start != dateWidth || !isDate(f.isoDate(start)) {
				c.deferField(r)
			} else if out.wanted() {
				out.put(r, cell.Text, cell.InSource(start, dateWidth))
			}
		}
		return
	}
	for _, r := range c.Refs {
		start, end := f.bounds(r)
		w := f.word(start+s.year)&0xffffffff | f.word(start+s.month)&0xffff<<32 | f.word(start+s.day)<<48
		if end-start != s.width || f.word(start)&s.mask[0] != s.literals[0] ||
			f.word(end-8)&s.mask[1] != s.literals[1] || !isDate(w) {
			c.deferField(r)
		} else if out.wanted() {
			at := len(c.Block.Arena)
			text := binary.LittleEndian.AppendUint64(c.Block.Arena, w&0xffffffff|w&0xffff00000000<<8|'-'<<56|'-'<<32)
			c.Block.Arena = binary.LittleEndian.AppendUint16(text, uint16(w>>48))
			out.put(r, cell.Text, c.Block.Since(at))
		}
	}
}

// isClock reports whether the word is a time of the form 13:05:00.
func isClock(w uint64) bool {
	const (
		pattern = 0x30303a30303a3030 // 00:00:00
		limits  = 0x0905000905000902 // 29:59:59
	)
	d := w ^ pattern
	return (d|(d+(0x7f*ones-limits)))&highs == 0 && uint8(d*(10<<8+1)>>8) < 24
}

// zone is what follows the seconds of a time and their fraction. A column has few.
type zone struct {
	width  int
	text   uint64
	offset int // minutes east of UTC
}

// zoneOf returns the zone that the given end of a time has, if any.
func zoneOf(tail []byte) zone {
	r, m := reader{text: tail[max(bytes.LastIndexAny(tail, "+-Z"), 0):]}, moment{}
	r.zone(&m)
	if !r.done() {
		return zone{}
	}
	var text [8]byte
	return zone{copy(text[:], r.text), word(text[:], 0), m.offset}
}

// follows reports whether there is only a fraction, if that, between the seconds and the zone.
func (f fields) follows(z zone, seconds, end int) bool {
	at := end - z.width
	return at >= seconds && f.word(at)&(1<<(8*z.width&63)-1) == z.text && (at == seconds || f.at(seconds) == '.' && f.areDigits(seconds+1, at))
}

// parseTimeFields reads ISO times, after an ISO date if dated.
func parseTimeFields(c *Column, dated bool) {
	f, out := c.begin()
	var z zone
	for _, r := range c.Refs {
		start, end := f.bounds(r)
		clock, gap, ok := start, byte(' '), true
		if dated {
			clock, gap = start+dateWidth+1, f.at(start+dateWidth)
			ok = isDate(f.isoDate(start)) && (gap == ' ' || gap == 'T')
		}
		seconds := clock + clockWidth
		if end == seconds {
			z = zone{}
		} else if ok && !f.follows(z, seconds, end) {
			z = zoneOf(c.Data[seconds:max(seconds, end)])
			ok = f.follows(z, seconds, end)
		}
		// An offset could carry the first or last year out of range.
		if !ok || !isClock(f.word(clock)) || z.offset != 0 && dated && f.at(start)-'1' >= 8 {
			c.deferField(r)
			continue
		}
		if !out.wanted() {
			continue
		}
		digitsEnd := end - z.width
		for digitsEnd > seconds && (f.at(digitsEnd-1) == '0' || f.at(digitsEnd-1) == '.') {
			digitsEnd--
		}
		switch {
		case gap == ' ' && z.width == 0:
			out.put(r, cell.Text, cell.InSource(start, digitsEnd-start))
			continue
		case gap == ' ' && string(c.Data[digitsEnd:end]) == utcSuffix:
			out.put(r, cell.Text, cell.InSource(start, end-start))
			continue
		}
		at := len(c.Block.Arena)
		c.Block.Arena = append(c.Block.Arena, c.Data[start:digitsEnd]...)
		if z.width > 0 {
			c.Block.Arena = append(c.Block.Arena, utcSuffix...)
		}
		if normalizeTime(c.Block.Arena[at:], clock-start, z.offset) {
			out.put(r, cell.Text, c.Block.Since(at))
		} else {
			c.deferField(r)
		}
	}
}

// normalizeTime puts a space before the clock in text and turns it to UTC, unless that is on another day.
func normalizeTime(text []byte, clock, offset int) bool {
	if clock > 0 {
		text[clock-1] = ' '
	}
	if offset == 0 {
		return true
	}
	pairs := (word(text, clock) & (0x0f * ones)) * (10<<8 + 1)
	minutes := int(uint8(pairs>>8))*60 + int(uint8(pairs>>32)) - offset
	appendPair(append(appendPair(text[:clock], minutes/60), ':'), minutes%60)
	return 0 <= minutes && minutes < 24*60
}
