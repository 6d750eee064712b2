package value

import "time"

// reader consumes the parts of a date or a time. Once a part is missing it is
// failed, and stays so.
type reader struct {
	text   []byte
	at     int
	failed bool
}

// withoutFormat reads the spellings that need no FORMAT.
func (r *reader) withoutFormat(m *moment, p *Parser) Fault {
	fault := OK
	if p.Class != Time {
		if p.CompactDates && countDigits(r.text) == compactWidth {
			m.year, m.month, m.day = r.number(4, 4), r.number(2, 2), r.number(2, 2)
		} else {
			fault = r.date(m, p.Order)
		}
		if r.done() {
			return fault
		}
		if !r.skip('T') {
			r.skip(',')
			r.require(r.spaces())
		}
	}
	r.clock(m)
	if !r.done() {
		return Malformed
	}
	return fault
}

func (r *reader) date(m *moment, order Order) Fault {
	if isLetter(r.peek()) { // Jan 31, 2024
		m.month = r.month()
		r.skip('.')
		r.require(r.spaces() || r.skip('-'))
		m.day = r.number(1, 2)
		r.require(r.skip(',') || r.skip('-') || r.peek() == ' ')
		r.spaces()
		return r.year(m)
	}
	first := r.number(1, 4)
	width, separator := r.at, r.peek()
	r.require(r.skip('-') || r.skip('/') || r.skip('.') || r.skip(' '))
	named := isLetter(r.peek())
	if named {
		m.month = r.month()
	} else {
		m.month = r.number(1, 2)
	}
	r.require(r.skip(separator) && (named || separator != ' ') && width != 3)
	if width == 4 {
		m.year, m.day = first, r.number(1, 2)
		return OK
	}
	m.day = first
	if fault := r.year(m); fault != OK || named {
		return fault
	}
	return order.apply(m)
}

// apply settles a date that was read day first.
func (o Order) apply(m *moment) Fault {
	switch {
	case m.day == m.month || m.day > 12 && m.month > 12:
		return OK
	case m.day > 12 && o == MonthFirst, m.month > 12 && o == DayFirst:
		return ContraryOrder
	case m.month > 12 || o == MonthFirst:
		m.day, m.month = m.month, m.day
	case m.day <= 12 && o == EitherOrder:
		return UnsettledOrder
	}
	return OK
}

func (r *reader) year(m *moment) Fault {
	start := r.at
	m.year = r.number(2, 4)
	if r.at-start == 2 {
		return ShortYear
	}
	r.require(r.at-start == 4)
	return OK
}

func (r *reader) clock(m *moment) {
	m.hour = r.number(1, 2)
	r.require(r.skip(':'))
	m.minute = r.number(2, 2)
	if r.skip(':') {
		m.second = r.number(2, 2)
		if r.skip('.') || r.skip(',') {
			r.fraction(m)
		}
	}
	r.spaces()
	if c := toLower(r.peek()); c == 'a' || c == 'p' {
		r.toDayHour(m, r.afternoon())
		r.spaces()
	}
	if r.at < len(r.text) {
		r.zone(m)
	}
}

func (r *reader) fraction(m *moment) {
	count := countDigits(r.text[r.at:])
	r.require(count > 0)
	m.fraction = r.text[r.at : r.at+count]
	r.at += count
}

func (r *reader) afternoon() bool {
	if r.word("pm") {
		return true
	}
	r.require(r.word("am"))
	return false
}

func (r *reader) toDayHour(m *moment, afternoon bool) {
	r.require(1 <= m.hour && m.hour <= 12)
	m.hour %= 12
	if afternoon {
		m.hour += 12
	}
}

func (r *reader) zone(m *moment) {
	m.zoned = true
	if r.word("z") || r.word("utc") || r.word("gmt") {
		return
	}
	west := r.skip('-')
	r.require(west || r.skip('+'))
	hours, minutes := r.number(2, 2), 0
	if r.skip(':') || isDigit(r.peek()) {
		minutes = r.number(2, 2)
	}
	r.require(hours < 24 && minutes < 60)
	m.offset = hours*60 + minutes
	if west {
		m.offset = -m.offset
	}
}

func (r *reader) month() int {
	for month := time.January; month <= time.December; month++ {
		if r.name(month.String()) {
			return int(month)
		}
	}
	r.failed = true
	return 0
}

// name reads an English name, or its first three letters.
func (r *reader) name(full string) bool { return r.word(full) || r.word(full[:3]) }

func (r *reader) word(word string) bool {
	if len(r.text)-r.at < len(word) {
		return false
	}
	for i := range len(word) {
		if toLower(r.text[r.at+i]) != toLower(word[i]) {
			return false
		}
	}
	r.at += len(word)
	return true
}

// number reads between least and most digits.
func (r *reader) number(least, most int) int {
	n, at := 0, r.at
	for end := min(at+most, len(r.text)); at < end && isDigit(r.text[at]); at++ {
		n = n*10 + int(r.text[at]-'0')
	}
	r.require(at-r.at >= least)
	r.at = at
	return n
}

func (r *reader) spaces() bool {
	start := r.at
	for r.skip(' ') || r.peek() == 0xe2 && r.word("\u202f") {
		continue
	}
	return r.at > start
}

func (r *reader) peek() byte {
	if r.at < len(r.text) {
		return r.text[r.at]
	}
	return 0
}

func (r *reader) skip(c byte) bool {
	if r.at < len(r.text) && r.text[r.at] == c {
		r.at++
		return true
	}
	return false
}

func (r *reader) require(ok bool) { r.failed = r.failed || !ok }

func (r *reader) done() bool { return !r.failed && r.at == len(r.text) }
