package split

import (
	"encoding/binary"
	"math/bits"
)

// blockSize is how many bytes one set of masks describes.
const blockSize = 64

// masks has a bit for each byte of a block, the first in the lowest.
type masks struct{ delimiter, quote, lf, cr, escape uint64 }

// alphabet holds the bytes that classify looks for, besides CR and LF.
type alphabet struct{ delimiter, quote, escape byte }

// classifyPortable is classify in plain Go, eight bytes at a time.
func classifyPortable(out []masks, data []byte, a alphabet) {
	for i := range out {
		var m masks
		for shift := 0; shift < blockSize; shift += 8 {
			w := binary.LittleEndian.Uint64(data[i*blockSize+shift:])
			m.delimiter |= matches(w, a.delimiter) << shift
			m.quote |= matches(w, a.quote) << shift
			m.lf |= matches(w, '\n') << shift
			m.cr |= matches(w, '\r') << shift
			m.escape |= matches(w, a.escape) << shift
		}
		out[i] = m
	}
}

// matches has a bit for each byte of w that is c.
func matches(w uint64, c byte) uint64 {
	const ones, lows = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	w ^= ones * uint64(c)
	tops := ^((w&lows + lows) | w | lows)
	return (tops >> 7) * 0x0102040810204080 >> 56
}

// flattenPortable is flatten in plain Go.
func flattenPortable(out []uint32, masks []uint64, base uint32) (count int) {
	for _, mask := range masks {
		for ; mask != 0; mask &= mask - 1 {
			out[count] = base + uint32(bits.TrailingZeros64(mask))
			count++
		}
		base += blockSize
	}
	return count
}
