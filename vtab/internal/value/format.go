package value

import (
	"fmt"
	"strings"
	"time"
)

// Format is a strftime layout. It is read here rather than by package time,
// which allocates for each bad value and takes unknown zone names for UTC.
type Format struct {
	Layout string
	steps  []step
	shape  *shape // set if the layout is a date of fixed width

	impliesFraction bool // %S takes a fraction after a point, since the layout names none
	isEpoch         bool // it has %s
}

// step is a conversion such as %d, or a literal byte.
type step struct {
	verb, literal byte
	least         int // fewest digits of a day, month or hour
}

var shorthands = strings.NewReplacer(
	"%%", "%%", "%F", "%Y-%m-%d", "%D", "%m/%d/%y", "%T", "%H:%M:%S", "%R", "%H:%M", "%r", "%I:%M:%S %p",
	"%-d", "%d", "%-m", "%m", "%-H", "%H", "%-I", "%I", "%-j", "%j", "%:z", "%z", "%Z", "%z",
	"%e", "%d", "%k", "%H", "%l", "%I", "%h", "%b", "%B", "%b", "%A", "%a", "%P", "%p", "%L", "%f", "%N", "%f",
)

// NewFormat compiles a layout for a column of the given class.
func NewFormat(layout string, class Class) (*Format, error) {
	f := &Format{Layout: layout}
	plain := shorthands.Replace(layout)
	for i := 0; i < len(plain); i++ {
		if plain[i] != '%' {
			f.steps = append(f.steps, step{literal: plain[i]})
			continue
		}
		i++
		if i == len(plain) || strings.IndexByte("YymbdjaHIMSfpzs%", plain[i]) < 0 {
			return nil, fmt.Errorf("FORMAT %q: unknown conversion %q", layout, plain[i-1:min(i+1, len(plain))])
		}
		if plain[i] == '%' {
			f.steps = append(f.steps, step{literal: '%'})
			continue
		}
		f.steps = append(f.steps, step{verb: plain[i], least: 1})
	}
	f.readSQLiteSeconds()
	f.requireFullWidth()
	if err := f.check(class); err != nil {
		return nil, fmt.Errorf("FORMAT %q: %w", layout, err)
	}
	f.impliesFraction = !f.has("f") && !strings.Contains(plain, "%S.")
	f.isEpoch = f.has("s")
	if class == Date {
		f.shape = shapeOf(f.steps)
	}
	return f, nil
}

// requireFullWidth makes numbers that touch take all their digits: 2024111 has
// two readings under %Y%m%d.
func (f *Format) requireFullWidth() {
	numeric := func(s step) bool { return s.verb != 0 && strings.IndexByte("YymdjHIMS", s.verb) >= 0 }
	for i := 1; i < len(f.steps); i++ {
		if numeric(f.steps[i-1]) && numeric(f.steps[i]) {
			f.steps[i-1].least, f.steps[i].least = 2, 2
		}
	}
}

func (f *Format) read(r *reader, m *moment) Fault {
	yearDay, weekday, afternoon, twelveHours := -1, time.Weekday(-1), false, false
	for _, s := range f.steps {
		if r.failed {
			return Malformed
		}
		switch s.verb {
		case 0:
			r.require(s.literal == ' ' && r.spaces() || r.skip(s.literal))
		case 'Y':
			m.year = r.number(4, 4)
		case 'y': // as POSIX has it, 69 is 1969 and 68 is 2068
			m.year = 1969 + (r.number(s.least, 2)+31)%100
		case 'm':
			m.month = r.number(s.least, 2)
		case 'b':
			m.month = r.month()
		case 'd':
			m.day = r.number(s.least, 2)
		case 'j':
			yearDay = r.number(2*s.least-1, 3)
		case 'a':
			weekday = r.weekday()
		case 'H', 'I':
			m.hour = r.number(s.least, 2)
		case 'M':
			m.minute = r.number(2, 2)
		case 'S':
			f.readSeconds(r, m)
		case 'f':
			r.fraction(m)
		case 'p':
			afternoon, twelveHours = r.afternoon(), true
		case 'z':
			r.zone(m)
		case 's':
			r.epoch(m)
		}
	}
	if f.isEpoch {
		// Seconds since 1970 are in UTC. An offset beside them only says where they were counted.
		m.offset = 0
		m.zoned = true
	}
	if twelveHours {
		r.toDayHour(m, afternoon)
	}
	if !r.done() || !m.settleDay(yearDay, weekday) {
		return Malformed
	}
	return OK
}

func (f *Format) readSeconds(r *reader, m *moment) {
	m.second = r.number(2, 2)
	if f.impliesFraction && r.skip('.') {
		r.fraction(m)
	}
}

// settleDay applies a day of the year, and reports whether it and the weekday fit. Either is -1 if it was not given.
func (m *moment) settleDay(yearDay int, weekday time.Weekday) bool {
	if yearDay >= 0 {
		t := time.Date(m.year, time.January, yearDay, 0, 0, 0, 0, time.UTC)
		m.month, m.day = int(t.Month()), t.Day()
		if t.Year() != m.year {
			return false
		}
	}
	return weekday < 0 || weekday == time.Date(m.year, time.Month(m.month), m.day, 0, 0, 0, 0, time.UTC).Weekday()
}

func (r *reader) weekday() time.Weekday {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if r.name(day.String()) {
			return day
		}
	}
	r.failed = true
	return -1
}

// epoch reads seconds since 1970.
func (r *reader) epoch(m *moment) {
	var seconds int64
	count := countDigits(r.text[r.at:])
	r.require(0 < count && count <= 12)
	for range min(count, 12) {
		seconds = seconds*10 + int64(r.number(1, 1))
	}
	t := time.Unix(seconds, 0).UTC()
	m.year, m.month, m.day = t.Year(), int(t.Month()), t.Day()
	m.hour, m.minute, m.second = t.Clock()
}
