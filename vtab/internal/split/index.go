package split

import "slices"

// Slack is how far the capacity of indexed data must reach past its length.
const Slack = 2 * blockSize

const (
	stepBlocks = 16        // blocks that are classified at a time
	longestRun = 256 << 10 // bytes that one Run reads, at most
)

// Index finds the separators of regular records, 64 bytes at a time. A record is
// regular if each quote in it opens a field, closes one, or is doubled.
type Index struct {
	// Separators holds, for each Run, the offset before its start, and then those
	// of the delimiters and of every CR and LF outside quotes.
	Separators []uint32
	// Breaks holds the offsets of the line ends that the last Run found, in quotes
	// or not. A CRLF is at its CR.
	Breaks []uint32

	alphabet              alphabet
	quoteMask, escapeMask uint64 // all ones if there is such a byte
	dense                 int    // how many separators a block seldom exceeds
	dump                  Dump
	run                   []byte // the data from the start of the current Run

	step               [stepBlocks]masks
	separators, breaks [stepBlocks]uint64
}

// Reset empties x for data with the given delimiter and quote. A record that
// holds the escape is not regular. A quote or escape of 0 means none.
func (x *Index) Reset(delimiter, quote, escape byte) {
	x.Separators = x.Separators[:0]
	x.alphabet = alphabet{delimiter, quote, escape}
	x.dump = NoDump
	x.quoteMask = 0
	x.escapeMask = 0
	if quote != 0 {
		x.quoteMask = ^x.quoteMask
	}
	if escape != 0 {
		x.escapeMask = ^x.escapeMask
	}
}

// carry is what a block leaves for the next: each is 0 or 1, but for inside.
type carry struct {
	inside  uint64 // all ones within quotes
	mayOpen uint64
	closed  uint64
	cr      uint64
	escape  uint64
}

// Run indexes data from the record at start. It stops at the first record that
// is not regular, which it reports, or else once it has read about want bytes
// and passed the end of a record.
func (x *Index) Run(data []byte, start, want int) (irregular bool) {
	x.Separators = append(x.Separators, uint32(start-1))
	x.Breaks = x.Breaks[:0]
	x.run = data[start:]
	state := carry{mayOpen: 1}
	first, at, ended := len(x.Separators), start, false
	for size := 2; at < len(data) && at-start < longestRun && (at-start < want || !ended) && !irregular; size = min(2*size, stepBlocks) {
		blocks := x.step[:min(size, (len(data)-at+blockSize-1)/blockSize)]
		classify(blocks, data[at:cap(data)], x.alphabet)
		if past := at + len(blocks)*blockSize - len(data); past > 0 {
			m, keep := &blocks[len(blocks)-1], ^uint64(0)>>past
			*m = masks{m.delimiter & keep, m.quote & keep, m.lf & keep, m.cr & keep, m.escape & keep}
		}
		count := len(blocks)
		var recordEnds bool
		if x.dump != NoDump {
			recordEnds = x.resolveDump(blocks, &state)
		} else {
			count, recordEnds, irregular = x.resolve(blocks, at-start, &state)
		}
		x.Separators = appendOffsets(x.Separators, x.separators[:count], uint32(at), x.dense)
		x.Breaks = appendOffsets(x.Breaks, x.breaks[:count], uint32(at), 0)
		at, ended = at+count*blockSize, ended || recordEnds
	}
	x.dense = (len(x.Separators) - first) * (blockSize + blockSize/4) / (at - start + 1)
	return irregular
}

// resolve applies the quotes to some blocks, up to the first irregular byte. It
// returns how many blocks that is, and whether a record ends in them. The first
// block starts at x.run[base].
func (x *Index) resolve(blocks []masks, base int, state *carry) (count int, recordEnds, irregular bool) {
	var ends uint64
	c := *state
	for i := range blocks {
		m := &blocks[i]
		found := m.delimiter | m.lf | m.cr
		breaks := m.cr | m.lf&^(m.cr<<1|c.cr)
		c.cr = m.cr >> 63
		wrong := m.escape & x.escapeMask
		if quotes := m.quote & x.quoteMask; quotes|c.inside|c.closed != 0 {
			inside := prefixXor(quotes) ^ c.inside // from an opening quote to before its closer
			closers := quotes &^ inside
			mayOpen := found | closers
			wrong |= quotes&inside&^(mayOpen<<1|c.mayOpen) | (closers<<1|c.closed)&^(found|quotes)
			c.inside, c.mayOpen, c.closed = uint64(int64(inside)>>63), mayOpen>>63, closers>>63
			found &^= inside
		} else {
			c.mayOpen = found >> 63
		}
		if wrong != 0 {
			wrong = x.withoutFormulas(wrong, base+i*blockSize)
		}
		if wrong != 0 {
			before := wrong&-wrong - 1
			x.separators[i%stepBlocks], x.breaks[i%stepBlocks] = found&before, breaks&before
			return i + 1, false, true
		}
		x.separators[i%stepBlocks], x.breaks[i%stepBlocks] = found, breaks
		ends |= found & breaks
	}
	*state = c
	return len(blocks), ends != 0, false
}

// appendOffsets appends the offset of each bit of the masks, whose first block
// starts at base. It is fastest if few have more than dense bits.
func appendOffsets(out []uint32, masks []uint64, base uint32, dense int) []uint32 {
	out = slices.Grow(out, (len(masks)+1)*blockSize)
	return out[:len(out)+flatten(out[len(out):cap(out)], masks, base, min(dense, blockSize))]
}

// prefixXor sets each bit that has an odd number of set bits at or below it.
func prefixXor(m uint64) uint64 {
	m ^= m << 1
	m ^= m << 2
	m ^= m << 4
	m ^= m << 8
	m ^= m << 16
	return m ^ m<<32
}
