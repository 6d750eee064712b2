package parquet

import (
	"bytes"
	"math"

	"github.com/parquet-go/parquet-go/format"
)

// longestBound limits the texts that go into the footer.
const longestBound = 64

// bounds is the least and the greatest value of a chunk. Readers use them to skip row groups.
type bounds struct {
	known                 bool
	leastWord, mostWord   uint64
	leastArray, mostArray []byte // cut after one byte more than longestBound, which keeps their order
}

// include takes in the values of a page, which has at least one.
func (b *bounds) include(v *values, physical format.Type) {
	switch physical {
	case format.FixedLenByteArray:
		return
	case format.ByteArray:
		b.includeArrays(v.arrays)
	default:
		if !b.known {
			b.leastWord, b.mostWord = v.words[0], v.words[0]
		}
		if physical == format.Double {
			b.includeDoubles(v.words)
		} else {
			b.includeIntegers(v.words)
		}
	}
	b.known = true
}

func (b *bounds) includeIntegers(words []uint64) {
	least, most := int64(b.leastWord), int64(b.mostWord)
	for _, word := range words {
		least, most = min(least, int64(word)), max(most, int64(word))
	}
	b.leastWord, b.mostWord = uint64(least), uint64(most)
}

func (b *bounds) includeDoubles(words []uint64) {
	least, most := math.Float64frombits(b.leastWord), math.Float64frombits(b.mostWord)
	for _, word := range words {
		number := math.Float64frombits(word)
		if number < least {
			least = number
		}
		if number > most {
			most = number
		}
	}
	// The format asks that a bound of zero covers both of its signs.
	if least == 0 {
		least = math.Copysign(0, -1)
	}
	if most == 0 {
		most = 0
	}
	b.leastWord, b.mostWord = math.Float64bits(least), math.Float64bits(most)
}

func (b *bounds) includeArrays(arrays []byte) {
	least, most := b.leastArray, b.mostArray
	if !b.known {
		least, _ = nextArray(arrays)
		most = least
	}
	for len(arrays) > 0 {
		var content []byte
		content, arrays = nextArray(arrays)
		if bytes.Compare(content, least) < 0 {
			least = content
		} else if bytes.Compare(content, most) > 0 {
			most = content
		}
	}
	b.leastArray = bytes.Clone(least[:min(len(least), longestBound+1)])
	b.mostArray = bytes.Clone(most[:min(len(most), longestBound+1)])
}

// statistics returns what the footer says of the chunk's values.
func (c *chunk) statistics(physical format.Type) format.Statistics {
	b, s := &c.bounds, format.Statistics{NullCount: c.nulls}
	switch {
	case !b.known:
	case physical != format.ByteArray:
		s.MinValue = appendPlain(nil, []uint64{b.leastWord}, physical)
		s.MaxValue = appendPlain(nil, []uint64{b.mostWord}, physical)
	case max(len(b.leastArray), len(b.mostArray)) <= longestBound:
		s.MinValue, s.MaxValue = b.leastArray, b.mostArray
	}
	return s
}
