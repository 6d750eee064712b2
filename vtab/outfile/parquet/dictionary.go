package parquet

import (
	"slices"

	"github.com/parquet-go/parquet-go/format"
	"github.com/parquet-go/parquet-go/hashprobe"
)

// dictionary holds the distinct values of a column in one row group, so that pages
// can hold their numbers. Once there are too many, the remaining pages are plain.
type dictionary struct {
	limit int // on the entries

	words   *hashprobe.Uint64Table
	arrays  map[string]int32
	plain   []byte // the entries
	entries int
	full    bool
}

func (d *dictionary) reset() { *d = dictionary{limit: d.limit} }

// number gives each value its number. It fails, and adds no entries, if they do not all fit.
func (d *dictionary) number(v *values, physical format.Type, numbers []int32) ([]int32, bool) {
	if d.full || physical == format.Boolean || physical == format.FixedLenByteArray {
		return numbers, false
	}
	before := *d
	var fits bool
	if physical == format.ByteArray {
		numbers, fits = d.numberArrays(v.arrays, numbers[:0])
	} else {
		numbers, fits = d.numberWords(v.words, physical, numbers[:0])
	}
	if !fits {
		*d = dictionary{limit: d.limit, plain: before.plain, entries: before.entries, full: true}
	}
	return numbers, fits
}

func (d *dictionary) numberWords(words []uint64, physical format.Type, numbers []int32) ([]int32, bool) {
	const step, load = 256, 0.5
	if d.words == nil {
		d.words = hashprobe.NewUint64Table(step, load)
	}
	numbers = slices.Grow(numbers, len(words))[:len(words)]
	for start := 0; start < len(words); start += step {
		end := min(start+step, len(words))
		if d.words.Probe(words[start:end], numbers[start:end]) == 0 {
			continue
		}
		if d.words.Len() > d.limit {
			return numbers, false
		}
		for i := start; i < end; i++ {
			if int(numbers[i]) == d.entries { // its first appearance
				d.plain = appendPlain(d.plain, words[i:i+1], physical)
				d.entries++
			}
		}
	}
	return numbers, true
}

func (d *dictionary) numberArrays(arrays []byte, numbers []int32) ([]int32, bool) {
	const bytesPerEntry = 32 // on average, in a full dictionary
	if d.arrays == nil {
		d.arrays = map[string]int32{}
	}
	for len(arrays) > 0 {
		content, rest := nextArray(arrays)
		number, known := d.arrays[string(content)]
		if !known {
			if d.entries == d.limit || len(d.plain)+len(content) > d.limit*bytesPerEntry {
				return numbers, false
			}
			number = int32(d.entries)
			d.arrays[string(content)] = number
			d.plain = append(d.plain, arrays[:lengthSize+len(content)]...)
			d.entries++
		}
		numbers, arrays = append(numbers, number), rest
	}
	return numbers, true
}
