package value

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// Few columns have a range, a syntax or words for NULL. So the main loops ignore
// these, and a second pass defers the fields that they should not have taken.

// parseConstrained parses a column, and defers the values that its type may rule out.
func (p *Parser) parseConstrained(c *Column) {
	p.parseFields(c)
	if p.Unsigned {
		c.deferIf(func(text []byte) bool { return text[0] == '-' })
	}
	if p.Range != nil {
		c.deferIf(p.Range.mayExclude)
	}
	if p.Syntax == UUID {
		c.deferIf(func(text []byte) bool { return !isUUID(text) })
	}
}

// mayExclude is false for the plain integers that are in the range.
func (r *Range) mayExclude(text []byte) bool {
	const mostDigits = 18 // that always fit 64 bits
	sign := minus(text[0])
	digits := numeral{digits: text[sign:]}
	count := countDigits(digits.digits)
	return count != len(digits.digits) || count > mostDigits || !r.holds(int64(withSign(digits.mantissa(), sign)))
}

func (c *Column) deferNulls() {
	var begins [256]bool
	begins[' '] = true
	for _, word := range c.Nulls {
		if word != "" {
			begins[word[0]] = true
		}
	}
	c.deferIf(func(text []byte) bool {
		return begins[text[0]] && slices.Contains(c.Nulls, string(split.TrimSpaces(text)))
	})
}

// deferIf puts in c.Deferred, once each and with no value, the records whose field
// is doubtful. That is asked of each field that is not empty, without its quotes.
func (c *Column) deferIf(doubtful func(text []byte) bool) {
	left := c.Deferred
	f, out := c.begin()
	left = slices.DeleteFunc(left, func(r Ref) bool {
		start, end := f.bounds(r)
		return start < end && doubtful(c.Data[start:end])
	})
	for _, r := range c.Refs {
		start, end := f.bounds(r)
		if start >= end || !doubtful(c.Data[start:end]) {
			continue
		}
		left = append(left, r)
		if out.wanted() {
			out.put(r, cell.Null, 0)
		}
	}
	c.Deferred = left
}
