package value

import (
	"bytes"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// ParseColumn reads the fields of c that are spelled in the plainest way, and gives
// each the value that Parse would. It finds no faults: what it does not take it
// puts in c.Deferred.
func (p *Parser) ParseColumn(c *Column) {
	if p.Syntax == JSON { // its quotes must be undoubled first
		c.Deferred = append(c.Deferred[:0], c.Refs...)
		return
	}
	p.sweepChecked(c)
	if len(c.Deferred) > 0 && (c.Trim || p.Unit != "") {
		p.sweepInner(c)
	}
	if len(c.Nulls) > 0 {
		c.takeBackNulls()
	}
}

// sweepInner sweeps the fields of c.Deferred that have spaces or a unit around them again, without those.
func (p *Parser) sweepInner(c *Column) {
	room := &c.inner
	room.refs, room.separators, room.origins = room.refs[:0], room.separators[:0], room.origins[:0]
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
		room.refs, room.origins = append(room.refs, Ref{uint32(len(room.separators)), r.Row}), append(room.origins, r)
		room.separators = append(room.separators, uint32(start-1), uint32(end))
		return true
	})
	if len(room.refs) == 0 {
		return
	}
	trimmed := *c
	trimmed.Refs, trimmed.Separators, trimmed.Deferred = room.refs, room.separators, room.left
	p.sweepChecked(&trimmed)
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

func (p *Parser) sweep(c *Column) {
	switch {
	case p.Class == Text:
		p.sweepText(c)
	case p.Class == Integer:
		sweepIntegers(c, p.RejectZeros)
		sweepLongIntegers(c)
		if p.Fractions && len(c.Deferred) > 0 {
			p.sweepFractions(c)
		}
	case p.Class.IsNumber():
		p.sweepDecimals(c)
	case p.Class == Boolean:
		sweepBooleans(c)
	case p.Format != nil && p.Format.shape != nil:
		p.Format.shape.sweep(c)
	case p.Format != nil:
		c.Deferred = append(c.Deferred[:0], c.Refs...)
	case p.Class == Date:
		p.usualShape(c).sweep(c)
	default:
		sweepClocks(c, p.Class == DateTime)
	}
}

func (p *Parser) sweepText(c *Column) {
	f, out := c.begin()
	limit := uint(p.Size)
	if limit == 0 {
		limit = ^uint(0)
	}
	for _, r := range c.Refs {
		start, end := f.bounds(r)
		length := end - start
		switch {
		case uint(length-1) >= limit || f.at(start) == ' ' || f.at(end-1) == ' ':
			c.leave(r)
		case !out.wanted():
		case int(f.at(end)) == f.quote && bytes.IndexByte(c.Data[start:end], c.Quote) >= 0:
			c.leave(r)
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

func sweepBooleans(c *Column) {
	f, out := c.begin()
	for _, r := range c.Refs {
		start, end := f.bounds(r)
		key := booleanKey(f.word(start), end-start)
		entry := booleans[booleanSlot(key)]
		if uint(end-start-1) >= 5 || entry&^(1<<56) != key {
			c.leave(r)
		} else if out.wanted() {
			out.put(r, cell.Integer, entry>>56)
		}
	}
}
