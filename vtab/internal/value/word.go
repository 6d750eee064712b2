package value

import (
	"encoding/binary"
	"math/bits"
)

// A word is eight bytes of text, the first in its lowest bits.

const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
	zeros = '0' * ones
)

func word(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at : at+8]) }

// digitsOf returns the first count bytes of w, from one to eight, as the values
// of decimal digits behind leading zeros.
func digitsOf(w uint64, count int) uint64 { return (w ^ zeros) << (uint(64-8*count) & 63) }

// strays is zero if each byte of d is at most 9.
func strays(d uint64) uint64 { return (d | (d + 0x76*ones)) & highs }

// decimalOf returns the number that eight digit values make.
func decimalOf(d uint64) uint64 {
	d = d * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	d = d * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return d * (10000<<32 + 1) >> 32
}

// leadingDigits counts the digits that w begins with.
func leadingDigits(w uint64) int { return bits.TrailingZeros64(strays(w^zeros)) >> 3 }
