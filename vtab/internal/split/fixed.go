package split

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
)

const wordSize = 8

// AppendRanges appends, for each field of the fixed-width line at data[start:end],
// the offset before it and that of its end, both without its padding. Each position
// of the line must be one byte, and data must have Slack.
func (d *Dialect) AppendRanges(out []uint32, data []byte, start, end int) []uint32 {
	const spaces = 0x2020202020202020
	data = data[:cap(data)]
	for _, span := range d.Ranges {
		from, to := min(start+span.From, end), min(start+span.To, end)
		if d.Trim {
			// Padding differs from line to line, so it is measured a word at a time, with few branches.
			for run := wordSize; run == wordSize && from < to; from += run {
				run = bits.TrailingZeros64(binary.LittleEndian.Uint64(data[from:from+wordSize])^spaces) >> 3
			}
			from = min(from, to)
			for run := wordSize; run == wordSize && from < to && to >= wordSize; to -= run {
				run = bits.LeadingZeros64(binary.LittleEndian.Uint64(data[to-wordSize:to])^spaces) >> 3
			}
			for to < wordSize && from < to && data[to-1] == ' ' {
				to--
			}
		}
		out = append(out, uint32(from-1), uint32(to))
	}
	return out
}

// ASCIILineEnd is LineEnd for a line that starts at data[at], and also reports whether
// the line is all ASCII. Most lines need only one pass. Data must have Slack.
func (d *Dialect) ASCIILineEnd(data []byte, at int) (end, next int, isASCII bool) {
	end = nextUnusual(data, at)
	rest := data[end:]
	switch {
	case d.Newline == "" && hasPrefix(rest, "\n"):
		return end, end + 1, true
	case d.Newline == "" && hasPrefix(rest, "\r\n"):
		return end, end + 2, true
	case d.Newline != "" && isUnusual(d.Newline[0]) && hasPrefix(rest, d.Newline):
		return end, end + len(d.Newline), true
	}
	end, next = d.LineEnd(data, at)
	return end, next, !slices.ContainsFunc(data[at:end], func(c byte) bool { return c >= utf8.RuneSelf })
}

// isUnusual reports whether a byte is beyond ASCII, or no greater than a carriage return.
func isUnusual(c byte) bool { return c <= '\r' || c >= utf8.RuneSelf }

// nextUnusual returns the offset of the first unusual byte from data[at] on, or len(data).
func nextUnusual(data []byte, at int) int {
	const ones = 0x0101010101010101
	for ; at < len(data); at += wordSize {
		word := binary.LittleEndian.Uint64(data[at : at+wordSize])
		if tops := (word | (word - ones*('\r'+1))) & (ones * 0x80); tops != 0 {
			return min(at+bits.TrailingZeros64(tops)>>3, len(data))
		}
	}
	return len(data)
}
