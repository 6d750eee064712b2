package plan

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"slices"
)

var seed = maphash.MakeSeed()

// keyTable numbers distinct keys from 0. Unlike a map it holds no pointers, and
// allocates nothing for each key.
type keyTable struct {
	slots []uint64 // a key's hash above its number plus one; 0 if free
	ends  []uint32 // of each key in text
	text  []byte
}

func (t *keyTable) reset() {
	clear(t.slots)
	t.ends, t.text = t.ends[:0], t.text[:0]
}

func (t *keyTable) len() int { return len(t.ends) }

func (t *keyTable) size() int { return 8*cap(t.slots) + 4*cap(t.ends) + cap(t.text) }

func (t *keyTable) key(id uint32) []byte {
	if id == 0 {
		return t.text[:t.ends[0]]
	}
	return t.text[t.ends[id-1]:t.ends[id]]
}

// find returns the key's number, or else the slot where it belongs and what
// that would hold.
func (t *keyTable) find(key []byte) (id uint32, found bool, slot *uint64, hash uint64) {
	if len(t.slots) == 0 {
		t.slots = make([]uint64, 256)
	}
	hash = maphash.Bytes(seed, key) >> 32
	for i := hash; ; i++ {
		slot = &t.slots[i&uint64(len(t.slots)-1)]
		if *slot == 0 {
			return 0, false, slot, hash
		}
		if id = uint32(*slot) - 1; *slot>>32 == hash && bytes.Equal(t.key(id), key) {
			return id, true, slot, hash
		}
	}
}

// add returns the key's number, and whether it is new.
func (t *keyTable) add(key []byte) (id uint32, added bool) {
	id, found, slot, hash := t.find(key)
	if found {
		return id, false
	}
	t.text = append(t.text, key...)
	t.ends = append(t.ends, uint32(len(t.text)))
	if *slot = hash<<32 | uint64(len(t.ends)); 2*len(t.ends) > len(t.slots) {
		t.grow()
	}
	return uint32(len(t.ends) - 1), true
}

func (t *keyTable) grow() {
	old := t.slots
	t.slots = make([]uint64, 2*len(old))
	mask := uint64(len(t.slots) - 1)
	for _, entry := range old {
		i := entry >> 32
		for entry != 0 && t.slots[i&mask] != 0 {
			i++
		}
		t.slots[i&mask] |= entry
	}
}

// sorted returns the keys' numbers in the order of their bytes.
func (t *keyTable) sorted() []uint32 {
	type entry struct {
		first, second uint64 // the start of the key, which spares most comparisons a cache miss
		id            uint32
	}
	entries := make([]entry, t.len())
	for i := range entries {
		var start [16]byte
		copy(start[:], t.key(uint32(i)))
		entries[i] = entry{binary.BigEndian.Uint64(start[:]), binary.BigEndian.Uint64(start[8:]), uint32(i)}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		switch {
		case a.first != b.first:
			return cmp.Compare(a.first, b.first)
		case a.second != b.second:
			return cmp.Compare(a.second, b.second)
		}
		return bytes.Compare(t.key(a.id), t.key(b.id))
	})
	ids := make([]uint32, len(entries))
	for i, e := range entries {
		ids[i] = e.id
	}
	return ids
}
