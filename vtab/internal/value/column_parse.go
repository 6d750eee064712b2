package value

import (
	"bytes"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// ParseColumn is the fast path of Parse. It reads the fields of c that are written
// in the commonest ways, and gives each the value that Parse would. It reports no
// faults: it puts every other field in c.Deferred, for the caller to give to Parse.
// TestParseColumnAgreesWithParse compares the two.
func (p *Parser) ParseColumn(c *Column) {
	if p.Syntax == JSON { // its quotes must be undoubled first
		c.Deferred = append(c.Deferred[:0], c.Refs...)
		return
	}
	p.parseConstrained(c)
	if len(c.Deferred) > 0 && (c.Trim || p.Unit != "") && p.Picture == nil {
		p.parseTrimmed(c)
	}
	if len(c.Nulls) > 0 {
		c.deferNulls()
	}
}

// parseTrimmed tries the deferred fields again, without the spaces or the unit
// around them.
func (p *Parser) parseTrimmed(c *Column) {
	room := &c.inner
	room.refs = room.refs[:0]
	room.separators = room.separators[:0]
	room.origins = room.origins[:0]
	c.Deferred = slices.DeleteFunc(c.Deferred, func(r Ref) bool {
		first, last := int(c.Separators[r.Separator]+1), int(c.Separators[r.Separator+1])
		start, end := first, last
		if c.Trim {
			start, end = split.Trim(c.Data, first, last)
		}
		if p.Unit != "" && p.Class.IsNumber() {
			start, end = c.withoutUnit(start, end, p.Unit)
		}
		if start == end || end-start == last-first || c.Data[start] == c.Quote {
			return false
		}
		room.refs = append(room.refs, Ref{uint32(len(room.separators)), r.Row})
		room.origins = append(room.origins, r)
		room.separators = append(room.separators, uint32(start-1), uint32(end))
		return true
	})
	if len(room.refs) == 0 {
		return
	}
	trimmed := *c
	trimmed.Refs = room.refs
	trimmed.Separators = room.separators
	trimmed.Deferred = room.left
	p.parseConstrained(&trimmed)
	room.left = trimmed.Deferred
	for _, r := range room.left {
		c.Deferred = append(c.Deferred, room.origins[r.Separator/2])
	}
}

// withoutUnit returns the bounds of the number in a field that has the unit at
// one end, and else the bounds that it was given.
func (c *Column) withoutUnit(start, end int, unit string) (from, to int) {
	text := c.Data[start:end]
	if len(text) > 2 && text[0] == c.Quote && c.Quote != 0 {
		text = text[1 : len(text)-1]
	}
	number, found := trimUnit(text, unit)
	if !found || len(number) == 0 {
		return start, end
	}
	from = cap(c.Data) - cap(number) // number is a part of Data
	return from, from + len(number)
}

func (p *Parser) parseFields(c *Column) {
	switch {
	case p.Class == Text:
		p.parseTextFields(c)
	case p.ExactText:
		c.Deferred = append(c.Deferred[:0], c.Refs...)
	case p.Picture != nil:
		p.parsePictureFields(c)
	case p.Class == Integer:
		parseIntegerFields(c, p.RejectZeros)
		parseLongIntegerFields(c)
		if p.Fractions && len(c.Deferred) > 0 {
			p.parseFractionFields(c)
		}
	case p.Class.IsNumber():
		p.parseDecimalFields(c)
	case p.Class == Boolean:
		parseBooleanFields(c)
	case p.Format != nil && p.Format.shape != nil:
		p.Format.shape.parseFields(c)
	case p.Format != nil:
		c.Deferred = append(c.Deferred[:0], c.Refs...)
	case p.Class == Date:
		p.commonShape(c).parseFields(c)
	default:
		parseTimeFields(c, p.Class == DateTime)
	}
}

func (p *Parser) parseTextFields(c *Column) {
	f, out := c.begin()
	limit := uint(p.Size)
	if limit == 0 {
		limit = ^uint(0)
	}
	for _, r := range c.Refs {
		start, end := f.bounds(r)
		length := end - start
		switch {
		case uint(length-1) >= limit || f.at(start) == ' ' || f.at(start) == '=' || f.at(end-1) == ' ':
			c.deferField(r)
		case !out.wanted():
		case int(f.at(end)) == f.quote && bytes.IndexByte(c.Data[start:end], c.Quote) >= 0:
			c.deferField(r)
		default:
			out.put(r, cell.Text, cell.InSource(start, length))
		}
	}
}

// booleans holds the usual spellings by a hash of their bytes, each as its key
// with the value in the top byte.
var booleans = func() (table [256]uint64) {
	for truth, spellings := range [...][]string{
		{"0", "f", "F", "n", "N", "no", "No", "NO", "false", "False", "FALSE"},
		{"1", "t", "T", "y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE"},
	} {
		for _, s := range spellings {
			key := booleanKey(word(append([]byte(s), make([]byte, 8)...), 0), len(s))
			table[booleanSlot(key)] = key | uint64(truth)<<56
		}
	}
	return table
}()

// booleanKey packs the first one to five bytes of a word with their count.
func booleanKey(w uint64, length int) uint64 {
	return w&(1<<(8*uint(length)&63)-1) | uint64(length)<<48
}

func booleanSlot(key uint64) uint8 { return uint8(key * 0xd6e8feb86659fd93 >> 56) }

func parseBooleanFields(c *Column) {
	f, out := c.begin()
	for _, r := range c.Refs {
		start, end := f.bounds(r)
		key := booleanKey(f.word(start), end-start)
		entry := booleans[booleanSlot(key)]
		if uint(end-start-1) >= 5 || entry&^(1<<56) != key {
			c.deferField(r)
		} else if out.wanted() {
			out.put(r, cell.Integer, entry>>56)
		}
	}
}
