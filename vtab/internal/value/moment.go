package value

import (
	"bytes"
	"time"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Order is what is known of the order of day and month in a file's dates.
type Order uint8

// The states of knowledge about the order.
const (
	EitherOrder Order = iota // a date is read only if it has one reading
	DayFirst
	MonthFirst
)

// moment is a date and a time as they were written, not yet checked.
type moment struct {
	year, month, day     int
	hour, minute, second int
	fraction             []byte // the digits after the second
	offset               int    // minutes east of UTC
	zoned                bool   // it had an offset, if only Z
}

// utcSuffix ends a time that had an offset. Unlike Z it sorts before the point of
// a fraction, so that the texts are in the order of their times.
const utcSuffix = "+00:00"

var daysInMonth = [16]uint8{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func (p *Parser) parseMoment(text []byte, arena *[]byte) (cell.Value, Fault) {
	m := moment{year: 2000, month: 1, day: 1}
	r := reader{text: text}
	var fault Fault
	if p.Format != nil {
		fault = p.Format.read(&r, &m)
	} else {
		fault = r.withoutFormat(&m, p)
	}
	if fault != OK {
		return cell.Value{}, fault
	}
	m.fraction = bytes.TrimRight(m.fraction, "0")
	if !m.valid() {
		return cell.Value{}, Malformed
	}
	if m.offset != 0 {
		m.toUTC()
	}
	if m.year < 1 || m.year > 9999 {
		return cell.Value{}, Malformed
	}
	if p.Class == Date && (m.hour != 0 || m.minute != 0 || m.second != 0 || len(m.fraction) > 0) {
		return cell.Value{}, Inexact
	}
	start := len(*arena)
	*arena = m.appendISO(*arena, p.Class)
	return cell.OfText((*arena)[start:]), OK
}

func (m *moment) valid() bool {
	if m.month < 1 || m.month > 12 {
		return false
	}
	days := int(daysInMonth[m.month])
	if m.month == 2 && m.year%4 == 0 && (m.year%100 != 0 || m.year%400 == 0) {
		days++
	}
	return 1 <= m.day && m.day <= days && m.hour < 24 && m.minute < 60 && m.second < 60
}

func (m *moment) toUTC() {
	t := time.Date(m.year, time.Month(m.month), m.day, m.hour, m.minute-m.offset, 0, 0, time.UTC)
	year, month, day := t.Date()
	m.year, m.month, m.day = year, int(month), day
	m.hour, m.minute, _ = t.Clock()
}

func (m *moment) appendISO(out []byte, class Class) []byte {
	if class != Time {
		out = appendPair(appendPair(out, m.year/100), m.year%100)
		out = appendPair(append(out, '-'), m.month)
		out = appendPair(append(out, '-'), m.day)
	}
	if class == Date {
		return out
	}
	if class == DateTime {
		out = append(out, ' ')
	}
	out = appendPair(out, m.hour)
	out = appendPair(append(out, ':'), m.minute)
	out = appendPair(append(out, ':'), m.second)
	if len(m.fraction) > 0 {
		out = append(append(out, '.'), m.fraction...)
	}
	if m.zoned {
		out = append(out, utcSuffix...)
	}
	return out
}

func appendPair(out []byte, n int) []byte { return append(out, byte('0'+n/10), byte('0'+n%10)) }
