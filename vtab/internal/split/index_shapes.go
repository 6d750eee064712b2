package split

import (
	"bytes"
	"math/bits"
)

// Indexable reports whether an Index can split the dialect's records.
func (d *Dialect) Indexable() bool {
	usualLines := d.Newline == "" && d.Dump != MySQL || d.Newline == "\n" && d.Dump == MySQL
	return len(d.Delimiter) == 1 && d.Delimiter != "\x00" && d.Terminators == nil && usualLines
}

// ResetFor empties x for data in a dialect that is Indexable.
func (x *Index) ResetFor(d *Dialect) {
	x.Reset(d.Delimiter[0], d.Quote, d.Escape)
	x.dump = d.Dump
}

// resolveDump is resolve for a dump, in which every record is regular. An escaped
// line end is a break and no separator, as one in quotes is.
func (x *Index) resolveDump(blocks []masks, state *carry) (recordEnds bool) {
	var ends uint64
	for i := range blocks {
		m := &blocks[i]
		escaped := state.escape
		state.escape = 0
		for rest := m.escape &^ escaped; rest != 0; {
			escape := rest & -rest
			escaped |= escape << 1
			state.escape = escape >> 63
			rest &^= escape | escape<<1
		}
		found, breaks := (m.delimiter|m.lf)&^escaped, m.lf
		if x.dump == Postgres {
			found |= m.lf | m.cr
			breaks = m.cr | m.lf&^(m.cr<<1|state.cr)
			state.cr = m.cr >> 63
		}
		x.separators[i] = found
		x.breaks[i] = breaks
		ends |= found & breaks
	}
	return ends != 0
}

// withoutFormulas clears the lowest bits of wrong for as long as each is the quote
// that opens a field such as ="00123". Bit 0 stands for x.run[base].
func (x *Index) withoutFormulas(wrong uint64, base int) uint64 {
	for wrong != 0 && x.opensFormula(base+bits.TrailingZeros64(wrong)) {
		wrong &= wrong - 1
	}
	return wrong
}

func (x *Index) opensFormula(quote int) bool {
	data, a := x.run, x.alphabet
	if a.quote != '"' || a.delimiter == '=' || a.escape == '=' || quote == 0 || quote >= len(data) || data[quote] != '"' || data[quote-1] != '=' {
		return false
	}
	if quote > 1 && data[quote-2] != a.delimiter && data[quote-2] != '\n' && data[quote-2] != '\r' {
		return false
	}
	for i := quote + 1; i < len(data) && data[i] != '\n' && data[i] != '\r'; i++ {
		if data[i] == '"' {
			return !bytes.HasPrefix(data[i:], []byte(`""`))
		}
	}
	return false
}
