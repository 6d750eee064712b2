package value

import (
	"math"
	"strconv"
	"unsafe"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

var wholePowers = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16}

// maxRun is the longest run of digits that a sweep reads.
const maxRun = 18

// minusAt is 1 if there is a minus sign at the offset. It takes no branch,
// since signs follow no pattern.
func minusAt(data []byte, at int) int { return int((uint32(data[at]^'-') - 1) >> 31) }

// longRun reads a run of one to maxRun digits.
func longRun(data []byte, at, count int) (n, bad uint64) {
	if uint(count-1) >= maxRun {
		return 0, 1
	}
	for step := (count-1)&7 + 1; count > 0; at, count, step = at+step, count-step, 8 {
		d := digitsOf(word(data, at), step)
		n, bad = n*1e8+decimalOf(d), bad|strays(d)
	}
	return n, bad
}

func (p *Parser) sweepIntegers(c *Column) {
	data, out, rejectZeros := c.Data, c.Out, p.RejectZeros
	for _, r := range c.Refs {
		start, end := c.bounds(r)
		minus := minusAt(data, start)
		start += minus
		count, w := end-start, word(data, start)
		d := digitsOf(w, count)
		n, bad := decimalOf(d), strays(d)
		if uint(count-1) >= 8 {
			n, bad = longRun(data, start, count)
		}
		// The first digit is 0, and another follows it.
		if bad != 0 || rejectZeros && uint64(byte(w)^'0')<<8 < uint64(count-1) {
			c.Left = append(c.Left, r)
		} else if out != nil {
			out.Put(r.Row, cell.Integer, (n^-uint64(minus))+uint64(minus))
		}
	}
}

func (p *Parser) sweepDecimals(c *Column) {
	mark, mostWhole, mostFraction := byte('.'), safeDigits, maxRun
	if p.Mark == Comma {
		mark = ','
	}
	if p.Size > 0 {
		mostWhole, mostFraction = min(p.Size-p.Scale, mostWhole), min(p.Scale, mostFraction)
	}
	doubtful := -1 // the length of a fraction that could be a group of thousands
	if p.Mark == EitherMark {
		doubtful = 3
	}
	data, out, isReal, rejectZeros := c.Data, c.Out, p.Class == Real, p.RejectZeros
	for _, r := range c.Refs {
		field, end := c.bounds(r)
		minus := minusAt(data, field)
		start := field + minus
		w := word(data, start)
		count := leadingDigits(w)
		if count == 8 {
			count += leadingDigits(word(data, start+8))
		}
		count = min(count, end-start)
		point := start + count
		places := max(end-point-1, 0)
		if uint(count-1) >= uint(mostWhole) || places > mostFraction || places == doubtful ||
			point < end && (data[point] != mark || places == 0) ||
			rejectZeros && uint64(byte(w)^'0')<<8 < uint64(count-1) {
			c.Left = append(c.Left, r)
			continue
		}
		var fraction, bad uint64
		if places > 8 {
			fraction, bad = longRun(data, point+1, places)
		} else if places > 0 {
			d := digitsOf(word(data, point+1), places)
			fraction, bad = decimalOf(d), strays(d)
		}
		if bad != 0 || count+places > safeDigits && (!isReal || mark != '.') {
			c.Left = append(c.Left, r)
			continue
		}
		if out == nil {
			continue
		}
		whole := decimalOf(digitsOf(w, count))
		if count > 8 {
			whole, _ = longRun(data, start, count)
		}
		switch {
		case fraction == 0 && (!isReal || whole == 0):
			kind := cell.Integer
			if isReal {
				kind = cell.Real // zero, which has no sign
			}
			out.Put(r.Row, kind, (whole^-uint64(minus))+uint64(minus))
		case count+places > safeDigits:
			f, _ := strconv.ParseFloat(unsafe.String(&data[field], end-field), 64) // its form is checked
			out.Put(r.Row, cell.Real, math.Float64bits(f))
		default:
			f := float64(int64(whole*wholePowers[places]+fraction)) / powersOfTen[places]
			out.Put(r.Row, cell.Real, math.Float64bits(f)|uint64(minus)<<63)
		}
	}
}
