package exec

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
)

// keySorter sorts lists of keys, and keeps its memory from one to the next.
//
// It is a radix sort on eight bytes of the keys at a time. Keys that agree in
// those are sorted by the next eight.
type keySorter struct {
	keys           *keyList
	entries, spare []sortEntry
	order          []uint32
}

// sortEntry is a key's number, with the eight of its bytes that are being sorted by.
type sortEntry struct {
	word uint64
	id   uint32
}

// sort returns the keys' numbers in the order of their bytes, and equal keys in
// the order of their numbers. The result expires with the next call.
func (s *keySorter) sort(keys *keyList) []uint32 {
	s.keys = keys
	s.entries, s.spare = resize(s.entries, keys.len()), resize(s.spare, keys.len())
	for i := range s.entries {
		s.entries[i].id = uint32(i)
	}
	s.sortFrom(s.entries, 0)
	s.order = resize(s.order, keys.len())
	for i, entry := range s.entries {
		s.order[i] = entry.id
	}
	return s.order
}

// sortFrom sorts entries whose keys agree in their first depth bytes.
func (s *keySorter) sortFrom(entries []sortEntry, depth int) {
	const fewEntries, deepest = 24, 256
	if len(entries) <= fewEntries || depth > deepest {
		slices.SortStableFunc(entries, func(a, b sortEntry) int { return bytes.Compare(s.keys.key(a.id), s.keys.key(b.id)) })
		return
	}
	longest := 0
	for i := range entries {
		key := s.keys.key(entries[i].id)
		longest = max(longest, len(key))
		entries[i].word = wordAt(key, depth)
	}
	radixSort(entries, s.spare[:len(entries)])
	if longest <= depth+8 {
		return
	}
	for start := 0; start < len(entries); {
		end := start + 1
		for end < len(entries) && entries[end].word == entries[start].word {
			end++
		}
		if end-start > 1 {
			s.sortFrom(entries[start:end], depth+8)
		}
		start = end
	}
}

// wordAt returns eight bytes of a key from an offset, as a number that sorts as they do.
func wordAt(key []byte, offset int) uint64 {
	if offset+8 <= len(key) {
		return binary.BigEndian.Uint64(key[offset:])
	}
	var word uint64
	for i := offset; i < len(key); i++ {
		word |= uint64(key[i]) << (56 - 8*(i-offset))
	}
	return word
}

// radixSort orders entries by their words, and keeps equal ones in their order.
func radixSort(entries, spare []sortEntry) {
	const fewEntries = 128
	if len(entries) <= fewEntries {
		slices.SortFunc(entries, func(a, b sortEntry) int { return cmp.Or(cmp.Compare(a.word, b.word), cmp.Compare(a.id, b.id)) })
		return
	}
	var differing uint64
	for _, entry := range entries {
		differing |= entry.word ^ entries[0].word
	}
	from, to := entries, spare
	for shift := 0; shift < 64; shift += 8 {
		if uint8(differing>>shift) == 0 {
			continue
		}
		var starts [256]uint32
		for _, entry := range from {
			starts[uint8(entry.word>>shift)]++
		}
		total := uint32(0)
		for digit, count := range starts {
			starts[digit] = total
			total += count
		}
		for _, entry := range from {
			digit := uint8(entry.word >> shift)
			to[starts[digit]] = entry
			starts[digit]++
		}
		from, to = to, from
	}
	copy(entries, from)
}
