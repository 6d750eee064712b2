package exec

import (
	"bytes"
	"hash/maphash"
)

var seed = maphash.MakeSeed()

// keyTable numbers distinct keys from 0. Unlike a map it holds no pointers, and
// allocates nothing for each key. Its zero value is empty.
type keyTable struct {
	keyList
	slots []uint64 // a key's hash above its number plus one; 0 if free
}

// keyList is a list of keys in one piece of memory.
type keyList struct {
	ends []uint32 // of each key in text
	text []byte
}

func (l *keyList) reset() { l.ends, l.text = l.ends[:0], l.text[:0] }

func (l *keyList) len() int { return len(l.ends) }

func (l *keyList) key(id uint32) []byte {
	if id == 0 {
		return l.text[:l.ends[0]]
	}
	return l.text[l.ends[id-1]:l.ends[id]]
}

// endKey makes a key of what was appended to text since the last one.
func (l *keyList) endKey() { l.ends = append(l.ends, uint32(len(l.text))) }

func (t *keyTable) reset() {
	clear(t.slots)
	t.keyList.reset()
}

// size returns the bytes of memory that the table takes.
func (t *keyTable) size() int { return 8*cap(t.slots) + 4*cap(t.ends) + cap(t.text) }

// find returns the key's number, if it has one. It is safe for concurrent use.
func (t *keyTable) find(key []byte) (id uint32, found bool) {
	if len(t.slots) == 0 {
		return 0, false
	}
	slot := t.slotOf(key, hashOf(key))
	return uint32(*slot) - 1, *slot != 0
}

func hashOf(key []byte) uint64 { return maphash.Bytes(seed, key) >> 32 }

// slotOf returns the slot that holds a key, or else the free one where it belongs.
func (t *keyTable) slotOf(key []byte, hash uint64) *uint64 {
	for i := hash; ; i++ {
		slot := &t.slots[i&uint64(len(t.slots)-1)]
		if *slot == 0 || *slot>>32 == hash && bytes.Equal(t.key(uint32(*slot)-1), key) {
			return slot
		}
	}
}

// add returns the key's number, and whether it is new.
func (t *keyTable) add(key []byte) (id uint32, added bool) {
	if len(t.slots) == 0 {
		t.slots = make([]uint64, 256)
	}
	hash := hashOf(key)
	slot := t.slotOf(key, hash)
	if *slot != 0 {
		return uint32(*slot) - 1, false
	}
	t.text = append(t.text, key...)
	t.endKey()
	*slot = hash<<32 | uint64(t.len())
	if 2*t.len() > len(t.slots) {
		t.slots = doubleSlots(t.slots)
	}
	return uint32(t.len() - 1), true
}

// doubleSlots moves the entries of a hash table, each with its hash in its upper half, to one of twice the size.
func doubleSlots(old []uint64) []uint64 {
	slots := allocate[uint64](2 * len(old))
	mask := uint64(len(slots) - 1)
	for _, entry := range old {
		if entry == 0 {
			continue
		}
		i := entry >> 32
		for slots[i&mask] != 0 {
			i++
		}
		slots[i&mask] = entry
	}
	return slots
}
