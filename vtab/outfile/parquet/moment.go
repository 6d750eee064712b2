package parquet

import (
	"bytes"
	"math"
	"time"
)

// This file reads the ISO text that flatfile columns give for dates and times.
// time.Parse would take longer than all else that is done with a row.

const (
	dateLength    = len(time.DateOnly)
	timeLength    = len(time.TimeOnly)
	secondsPerDay = 24 * 60 * 60
	utcSuffix     = "+00:00"
)

// moment is a time since 1970, or since midnight.
type moment struct {
	seconds, nanoseconds int64
	zone                 zone
}

// pair reads two digits. The result is above 99 if they are none.
func pair(text []byte) int {
	tens, units := text[0]-'0', text[1]-'0'
	if tens > 9 || units > 9 {
		return 1 << 16
	}
	return int(tens)*10 + int(units)
}

var (
	daysInMonth     = [...]int{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
	daysBeforeMonth = [...]int{0, 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334}
)

// readDate returns the days since 1970.
func readDate(text []byte) (days int64, ok bool) {
	if len(text) != dateLength || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	year, month, day := pair(text)*100+pair(text[2:]), pair(text[5:]), pair(text[8:])
	if year < 1 || year > 9999 || month < 1 || month > 12 {
		return 0, false
	}
	lastDay, dayOfYear := daysInMonth[month], daysBeforeMonth[month]+day-1
	if year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		if month == 2 {
			lastDay++
		} else if month > 2 {
			dayOfYear++
		}
	}
	const daysBefore1970 = 719162
	past := year - 1
	daysBeforeYear := past*365 + past/4 - past/100 + past/400
	return int64(daysBeforeYear + dayOfYear - daysBefore1970), 1 <= day && day <= lastDay
}

// readMoment reads a timestamp or a time of day, down to nanoseconds.
func readMoment(text []byte, c class) (m moment, ok bool) {
	if c == timestamp {
		if len(text) <= dateLength || text[dateLength] != ' ' {
			return m, false
		}
		days, ok := readDate(text[:dateLength])
		if !ok {
			return m, false
		}
		m.seconds, text = days*secondsPerDay, text[dateLength+1:]
	}
	if len(text) < timeLength || text[2] != ':' || text[5] != ':' {
		return m, false
	}
	hour, minute, second := pair(text), pair(text[3:]), pair(text[6:])
	if hour > 23 || minute > 59 || second > 59 {
		return m, false
	}
	m.seconds += int64(hour*3600 + minute*60 + second)
	m.zone = local
	fraction, zoned := bytes.CutSuffix(text[timeLength:], []byte(utcSuffix))
	if zoned {
		m.zone = utc
	}
	if len(fraction) == 0 {
		return m, true
	}
	const places = 9
	digits := numeral{fraction: fraction[1:]}
	if fraction[0] != '.' || len(digits.fraction) > places || !allDigits(digits.fraction) {
		return m, false
	}
	m.nanoseconds = digits.scaled(places)
	return m, true
}

// count returns the moment in microseconds or nanoseconds, and whether that is exact.
func (m moment) count(inNanoseconds bool) (count int64, exact bool) {
	if !inNanoseconds {
		return m.seconds*1e6 + m.nanoseconds/1e3, m.nanoseconds%1e3 == 0
	}
	const limit = math.MaxInt64 / 1_000_000_000 // 1677 to 2262
	return m.seconds*1e9 + m.nanoseconds, -limit <= m.seconds && m.seconds < limit
}
