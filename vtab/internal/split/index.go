package split

import (
	"math/bits"
	"slices"
)

// Slack is how far the capacity of indexed data must reach past its length.
const Slack = 2 * blockSize

const (
	stepBlocks = 8         // blocks that are classified at a time
	longestRun = 256 << 10 // bytes that one Run reads, at most
)

// Index finds the separators of regular records, 64 bytes at a time. A record is
// regular if each quote in it opens a field, closes one, or is doubled.
type Index struct {
	// Separators holds, for each Run, the offset before its start, and then those
	// of the delimiters and of every CR and LF outside quotes.
	Separators []uint32
	// Breaks holds the line ends that the last Run found, in quotes or not.
	Breaks []Break

	alphabet           alphabet
	quoteMask, oddMask uint64 // all ones if there is such a byte
}

// Break is a line end.
type Break struct {
	Offset    uint32
	Separator uint32 // its place in Separators, or the next one's if it is in quotes
}

// Reset empties x for data with the given delimiter and quote. A record that
// holds the odd byte is not regular. A quote or odd byte of 0 means none.
func (x *Index) Reset(delimiter, quote, odd byte) {
	*x = Index{Separators: x.Separators[:0], Breaks: x.Breaks, alphabet: alphabet{delimiter, quote, odd}}
	if quote != 0 {
		x.quoteMask = ^x.quoteMask
	}
	if odd != 0 {
		x.oddMask = ^x.oddMask
	}
}

// carry is what a block leaves for the next: each is 0 or 1, but for inside.
type carry struct {
	inside    uint64 // all ones within quotes
	mayOpen   uint64
	closed    uint64
	cr        uint64
	irregular bool
}

// Run indexes data from the record at start. It stops at the first record that
// is not regular, which it reports, or else once it has read about want bytes
// and passed the end of a record.
func (x *Index) Run(data []byte, start, want int) (irregular bool) {
	x.Separators = append(x.Separators, uint32(start-1))
	x.Breaks = x.Breaks[:0]
	state := carry{mayOpen: 1}
	var step [stepBlocks]masks
	ended := false
	for at := start; at < len(data) && at-start < longestRun && (at-start < want || !ended); at += stepBlocks * blockSize {
		blocks := step[:min(stepBlocks, (len(data)-at+blockSize-1)/blockSize)]
		classify(blocks, data[at:cap(data)], x.alphabet)
		if past := at + len(blocks)*blockSize - len(data); past > 0 {
			m, keep := &blocks[len(blocks)-1], ^uint64(0)>>past
			*m = masks{m.delimiter & keep, m.quote & keep, m.lf & keep, m.cr & keep, m.odd & keep}
		}
		if ended = x.add(blocks, uint32(at), &state) || ended; state.irregular {
			return true
		}
	}
	return false
}

// add appends the separators and breaks of some blocks, and reports whether a
// record ends in them.
func (x *Index) add(blocks []masks, base uint32, state *carry) bool {
	const room = (stepBlocks + 1) * blockSize
	count, breakCount := len(x.Separators), len(x.Breaks)
	separators := slices.Grow(x.Separators, room)[:count+room]
	breaks := slices.Grow(x.Breaks, room)[:breakCount+room]
	var recordEnds uint64
	for i := range blocks {
		m := &blocks[i]
		found := m.delimiter | m.lf | m.cr
		ends := m.cr | m.lf&^(m.cr<<1|state.cr)
		state.cr = m.cr >> 63
		wrong := m.odd & x.oddMask
		if quotes := m.quote & x.quoteMask; quotes|state.inside|state.closed != 0 {
			inside := prefixXor(quotes) ^ state.inside // from an opening quote to before its closer
			closers := quotes &^ inside
			mayOpen := found | closers
			wrong |= quotes&inside&^(mayOpen<<1|state.mayOpen) | (closers<<1|state.closed)&^(found|quotes)
			state.inside, state.mayOpen, state.closed = uint64(int64(inside)>>63), mayOpen>>63, closers>>63
			found &^= inside
		} else {
			state.mayOpen = found >> 63
		}
		before := wrong&-wrong - 1
		found, ends = found&before, ends&before
		recordEnds |= found & ends

		// The first two are written whether they exist or not, which spares a branch.
		total := breakCount + bits.OnesCount64(ends)
		for at := breakCount; at == breakCount || at < total; at += 2 {
			pair := (*[2]Break)(breaks[at:])
			pair[0] = Break{base + uint32(bits.TrailingZeros64(ends)), uint32(count + bits.OnesCount64(found&(ends-1)&^ends))}
			ends &= ends - 1
			pair[1] = Break{base + uint32(bits.TrailingZeros64(ends)), uint32(count + bits.OnesCount64(found&(ends-1)&^ends))}
			ends &= ends - 1
		}
		breakCount = total
		count += flatten((*[blockSize + 8]uint32)(separators[count:]), found, base)
		if base += blockSize; wrong != 0 {
			state.irregular = true
			break
		}
	}
	x.Separators, x.Breaks = separators[:count], breaks[:breakCount]
	return recordEnds != 0
}

// flatten writes the offset of each bit of mask, and some junk after them.
func flatten(out *[blockSize + 8]uint32, mask uint64, base uint32) int {
	count := bits.OnesCount64(mask)
	for at := 0; at == 0 || at < count; at += 6 {
		six := (*[6]uint32)(out[at:])
		six[0], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
		six[1], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
		six[2], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
		six[3], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
		six[4], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
		six[5], mask = base+uint32(bits.TrailingZeros64(mask)), mask&(mask-1)
	}
	return count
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
