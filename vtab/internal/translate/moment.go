package translate

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// Dates and times stay ISO text, which compares rightly to the last digit.
// SQLite's date functions keep only milliseconds, so they get whole seconds.

const secondsPerDay = 24 * 60 * 60

var (
	now   = atom(timestamp, "datetime('now')")
	today = atom(date, "date('now')")
)

// clocks holds the names of the present, all taken as UTC.
var clocks = map[string]operand{
	"current_date": today, "curdate": today, "utc_date": today,
	"current_timestamp": now, "localtimestamp": now, "now": now, "utc_timestamp": now, "sysdate": now, "systimestamp": now,
	"getdate": now, "getutcdate": now, "sysdatetime": now, "sysutcdatetime": now, "sysdatetimeoffset": now,
}

// offsetSuffix matches the offset that ends a timestamp, with the minutes or seconds before it.
var offsetSuffix = regexp.MustCompile(`(:\d\d(?:\.\d+)?) ?(?:Z|[-+]\d\d(?::\d\d)?)$`)

// momentLayouts lists the spellings that mean the same in every database and locale.
var momentLayouts = []string{
	"2006-01-02", "20060102", "2006-01-02 15:04", "2006-01-02 15:04:05", "20060102 15:04:05",
	"2006-01-02 15:04:05Z07", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 Z07:00", "2006-01-02 15:04Z07:00", "2006-01-02 15:04Z07",
}

func (t *translator) momentLiteral(s string, to kind) operand {
	normalized := strings.Replace(s, "T", " ", 1)
	if to == timeOfDay {
		normalized = "2000-01-01 " + s
	}
	for _, layout := range momentLayouts {
		moment, err := time.Parse(layout, normalized)
		if err != nil {
			continue
		}
		day, clock, _ := strings.Cut(moment.UTC().Format("2006-01-02 15:04:05.999999999"), " ")
		switch {
		case to == timestamp:
			return atom(to, "'%s %s'", day, clock)
		case to == timeOfDay:
			return atom(to, "'%s'", clock)
		case clock == "00:00:00":
			return atom(to, "'%s'", day)
		}
	}
	return t.refuse("%s is not %s in ISO form", sqltext.String(s), to)
}

// span is a length of time. Months are kept apart, since their lengths differ.
type span struct{ months, seconds int64 }

var units = map[string]span{
	"year": {months: 12}, "quarter": {months: 3}, "month": {months: 1}, "mon": {months: 1},
	"week": {seconds: 7 * secondsPerDay}, "day": {seconds: secondsPerDay},
	"hour": {seconds: 3600}, "minute": {seconds: 60}, "min": {seconds: 60}, "second": {seconds: 1}, "sec": {seconds: 1},
}

// intervalLiteral parses INTERVAL '1 day', INTERVAL '1' DAY or INTERVAL 1 DAY.
func (t *translator) intervalLiteral() operand {
	t.expect("INTERVAL")
	s := t.Next().Text
	if _, isUnit := units[strings.ToLower(t.Peek().Text)]; isUnit {
		s += " " + t.Next().Text
	}
	return t.parseInterval(s)
}

// intervalPart matches 3 days, or 01:30:00, at the start of an interval.
var intervalPart = regexp.MustCompile(`^\s*([-+]?)(\d{1,9})(?::(\d\d)(?::(\d\d))?|\s*([a-z]+))`)

func (t *translator) parseInterval(s string) operand {
	var total span
	for rest := strings.ToLower(s); rest != ""; {
		match := intervalPart.FindStringSubmatch(rest)
		if match == nil {
			return t.refuse("the interval %s has no translation", sqltext.String(s))
		}
		rest = rest[len(match[0]):]
		signed := func(digits string) int64 {
			n, _ := strconv.ParseInt(match[1]+digits, 10, 64) // a part that is absent is 0
			return n
		}
		unit, known := units[strings.TrimSuffix(cmp.Or(match[5], "hour"), "s")]
		if !known {
			return t.refuse("the interval %s has no translation", sqltext.String(s))
		}
		total.months += signed(match[2]) * unit.months
		total.seconds += signed(match[2])*unit.seconds + signed(match[3])*60 + signed(match[4])
	}
	// Where intervals are compared, a month counts as 30 days.
	return operand{sql: fmt.Sprint(total.months*30*secondsPerDay + total.seconds), kind: interval, level: productLevel, span: &total}
}

// addMoments translates + and - where a side is a date, a time or an interval.
func (t *translator) addMoments(left operand, operator string, right operand) operand {
	if operator == "+" && right.kind.isDate() {
		left, right = right, left
	}
	switch {
	case right.quoted && operator == "+":
		right = t.convert(right, interval)
	case right.quoted:
		right = t.convert(right, left.kind)
	case left.quoted:
		left = t.convert(left, right.kind)
	}
	// MySQL computes with a date's digits, as the number 20240131.
	countsDays := t.dialect != MySQL
	switch {
	case left.kind.isDate() && right.span != nil && operator == "+":
		return t.shift(left, *right.span)
	case left.kind.isDate() && right.span != nil:
		return t.shift(left, span{-right.span.months, -right.span.seconds})
	case left.kind.isDate() && countsDays && (right.kind == integer || right.kind == decimal && right.scale == 0):
		return atom(left.kind, "(date(substr(%[1]s, 1, 10), (%[2]s%[3]s) || ' days') || substr(%[1]s, 11))", left.sql, operator, right.at(atomLevel))
	case operator == "-" && countsDays && t.dialect != SQLServer:
		return t.difference(left, right)
	}
	return t.refuse("%s %s %s has no translation", left.kind, operator, right.kind)
}

// difference subtracts one date or time from another.
func (t *translator) difference(left, right operand) operand {
	switch {
	case left.kind == date && right.kind == date:
		return daysBetween(right, left)
	case t.dialect == PostgreSQL && left.kind.isDate() && right.kind.isDate():
		return secondsBetween(t.convert(right, timestamp), t.convert(left, timestamp), len(time.DateTime))
	case left.kind == timeOfDay && right.kind == timeOfDay:
		return secondsBetween(right, left, len(time.TimeOnly))
	}
	return t.refuse("%s - %s has no translation", left.kind, right.kind)
}

// shift adds a span to a date. A month after 31 January is the last day of
// February, where SQLite alone would run on into March.
func (t *translator) shift(o operand, by span) operand {
	o = t.convert(o, timestamp)
	if by.months != 0 {
		o = atom(timestamp, "(min(date(%[1]s, '%+[2]d months'), date(%[1]s, 'start of month', '%+[3]d months', '-1 day')) || substr(%[4]s, 11))",
			"substr("+o.sql+", 1, 10)", by.months, by.months+1, o.sql)
	}
	if by.seconds != 0 {
		o = atom(timestamp, "(datetime(substr(%[1]s, 1, 19), '%+[2]d seconds') || substr(%[1]s, 20))", o.sql, by.seconds)
	}
	return o
}

// daysBetween counts the midnights from one date or timestamp to another.
func daysBetween(from, to operand) operand {
	return atom(integer, "CAST(julianday(substr(%s, 1, 10)) - julianday(substr(%s, 1, 10)) AS INTEGER)", to.sql, from.sql)
}

// secondsBetween returns the interval between two texts that have whole
// seconds in their first width characters, and any fraction after those.
func secondsBetween(from, to operand, width int) operand {
	return atom(interval, "round(unixepoch(substr(%[1]s, 1, %[3]d)) - unixepoch(substr(%[2]s, 1, %[3]d))"+
		" + CAST(substr(%[1]s, %[4]d) AS REAL) - CAST(substr(%[2]s, %[4]d) AS REAL), 6)", to.sql, from.sql, width, width+1)
}

// fieldFormats holds strftime's name for each part of a date or time.
var fieldFormats = map[string]string{"year": "%Y", "month": "%m", "day": "%d", "hour": "%H", "minute": "%M", "dow": "%w", "doy": "%j"}

// extract returns a part of a date or time.
func (t *translator) extract(field string, o operand) operand {
	format, known := fieldFormats[strings.ToLower(field)]
	var result operand
	switch {
	case o.kind == interval && o.span == nil && strings.EqualFold(field, "epoch"):
		return operand{sql: o.sql, level: o.level, kind: decimal, scale: 6}
	case known && o.kind.isDate():
		result = atom(integer, "CAST(strftime('%s', substr(%s, 1, 19)) AS INTEGER)", format, o.sql)
	case known && o.kind == timeOfDay:
		result = atom(integer, "CAST(strftime('%s', substr(%s, 1, 8)) AS INTEGER)", format, o.sql)
	default:
		return t.refuse("the %s of %s has no translation", field, o.kind)
	}
	if t.dialect == PostgreSQL {
		result.kind = decimal
	}
	return result
}

// truncateDate returns the start of the year, month or day that a date is in.
func (t *translator) truncateDate(field string, o operand) operand {
	field = strings.ToLower(field)
	if !o.kind.isDate() || field != "year" && field != "month" && field != "day" {
		return t.refuse("the start of the %s of %s has no translation", field, o.kind)
	}
	return atom(timestamp, "datetime(substr(%s, 1, 10), 'start of %s')", o.sql, field)
}
