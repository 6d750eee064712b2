package exec

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// dictionary numbers pairs of a value and the number that its row had so far.
type dictionary struct {
	slots   []uint32 // an entry's number plus one; 0 if free
	entries []dictionaryEntry
	indexed int    // how many entries have a slot: all, or none yet
	text    []byte // the values that are too long for an entry
	warmed  uint32 // keeps the compiler from dropping reads that only fill the cache
}

type dictionaryEntry struct {
	// The bits of a number, or the bytes of a short text. Of a long text, its hash
	// and its offset in the dictionary's text.
	first, last uint64
	parent      uint32
	shape       uint32 // the value's kind, below its length
}

const (
	shortText = 16
	kindBits  = 2
)

// prefixMasks keeps so many of the first bytes of a word.
var prefixMasks = [9]uint64{0, 1<<8 - 1, 1<<16 - 1, 1<<24 - 1, 1<<32 - 1, 1<<40 - 1, 1<<48 - 1, 1<<56 - 1, 1<<64 - 1}

// salts keep a file from being made so that its values collide.
var salts = [2]uint64{rand.Uint64(), rand.Uint64()}

func (e *dictionaryEntry) isLong() bool { return e.shape>>kindBits > shortText }

func hashOfEntry(first, last uint64, parent, shape uint32) uint32 {
	high, low := bits.Mul64(first^salts[0], (last^salts[1])+uint64(parent)<<32+uint64(shape))
	return uint32((high ^ low) * 0x9e3779b97f4a7c15 >> 32)
}

// size returns about how many bytes of memory the entries take.
func (d *dictionary) size() int { return 24*len(d.entries) + 4*len(d.slots) + len(d.text) }

// strip is how many rows are looked up together.
const strip = 128

// refine replaces the number of each row by that of the row's pair, and appends
// to firsts the rows whose pair is new.
func (d *dictionary) refine(b *cell.Block, v *cell.Vector, rows, ids, firsts []uint32) []uint32 {
	const cachedSlots = 64 << 10
	if d.slots == nil {
		d.slots = make([]uint32, 1024)
	}
	var wanted [strip]dictionaryEntry
	var hashes [strip]uint32
	for len(rows) > 0 {
		count := min(len(rows), strip)
		describe(b, v, rows[:count], ids[:count], &wanted, &hashes)
		if d.continuesAscent(wanted[:count]) {
			for i := range count {
				ids[i] = uint32(len(d.entries) + i)
			}
			d.entries, firsts = append(reserve(d.entries, count), wanted[:count]...), append(firsts, rows[:count]...)
			rows, ids = rows[count:], ids[count:]
			continue
		}
		if d.indexed < len(d.entries) {
			d.index()
		}
		if len(d.slots) > cachedSlots && len(d.entries) > 0 {
			d.warm(hashes[:count])
		}
		for i, row := range rows[:count] {
			w := &wanted[i%strip]
			// Most rows find their entry at once, and so take no call.
			if id := d.slots[hashes[i%strip]&uint32(len(d.slots)-1)] - 1; int(id) < len(d.entries) && d.entries[id] == *w {
				ids[i] = id
				continue
			}
			known := len(d.entries)
			ids[i] = d.add(w, hashes[i%strip], b, v.Bits[row])
			if len(d.entries) > known {
				firsts = append(firsts, row)
			}
		}
		rows, ids = rows[count:], ids[count:]
	}
	return firsts
}

// continuesAscent reports whether all values so far, and then these, are integers
// that only grow, as a file's ids often are. Those are distinct without a look-up.
func (d *dictionary) continuesAscent(next []dictionaryEntry) bool {
	if d.indexed > 0 {
		return false
	}
	last := int64(math.MinInt64)
	if len(d.entries) > 0 {
		last = int64(d.entries[len(d.entries)-1].first)
	}
	for i := range next {
		if next[i].shape != uint32(cell.Integer) || int64(next[i].first) <= last {
			return false
		}
		last = int64(next[i].first)
	}
	return true
}

// notStored is the offset of a long text that is only being looked for.
const notStored = math.MaxUint64

// describe makes the entry that each of up to a strip of rows would have, and its hash.
func describe(b *cell.Block, v *cell.Vector, rows, parents []uint32, entries *[strip]dictionaryEntry, hashes *[strip]uint32) {
	for i, row := range rows {
		kind := v.Kinds[row]
		first, last, shape := v.Bits[row], uint64(0), uint32(kind)
		switch {
		case kind == cell.Null:
			first = 0
		case kind >= cell.Text:
			text := b.Bytes(first)
			shape = uint32(len(text)+1)<<kindBits | uint32(kind-cell.Text)
			switch {
			case len(text) >= shortText:
				first, last = maphash.Bytes(seed, text), notStored
			case cap(text) >= shortText:
				first, last = wordsOf((*[shortText]byte)(text[:shortText]), len(text))
			default:
				var padded [shortText]byte
				first, last = wordsOf(&padded, copy(padded[:], text))
			}
		}
		entry := &entries[i%strip]
		entry.first, entry.last, entry.parent, entry.shape = first, last, parents[i], shape
		hashes[i%strip] = hashOfEntry(first, last, parents[i], shape)
	}
}

// warm reads the memory that some look-ups will need. Since no read waits for
// another, their cache misses overlap.
func (d *dictionary) warm(hashes []uint32) {
	var ids [strip]uint32
	for i, hash := range hashes {
		ids[i%strip] = d.slots[hash&uint32(len(d.slots)-1)]
	}
	var sum uint32
	for _, id := range ids[:len(hashes)] {
		sum += d.entries[max(id, 1)-1].shape
	}
	d.warmed = sum
}

// add returns the number of an entry, which it inserts if need be. A long text is in the block.
func (d *dictionary) add(wanted *dictionaryEntry, hash uint32, b *cell.Block, bits uint64) uint32 {
	var long []byte
	if wanted.isLong() {
		long = b.Bytes(bits)
	}
	for at := hash; ; at++ {
		slot := &d.slots[at&uint32(len(d.slots)-1)]
		if *slot == 0 {
			return d.insert(slot, *wanted, long)
		}
		entry := &d.entries[*slot-1]
		if entry.first != wanted.first || entry.parent != wanted.parent || entry.shape != wanted.shape {
			continue
		}
		if entry.last == wanted.last || long != nil && bytes.HasPrefix(d.text[entry.last:], long) {
			return *slot - 1
		}
	}
}

// wordsOf returns the first so many bytes of a text as two words, filled up with zeros.
func wordsOf(text *[shortText]byte, length int) (first, last uint64) {
	return binary.LittleEndian.Uint64(text[:8]) & prefixMasks[min(length, 8)], binary.LittleEndian.Uint64(text[8:]) & prefixMasks[max(length, 8)-8]
}

func (d *dictionary) insert(slot *uint32, entry dictionaryEntry, long []byte) (id uint32) {
	if long != nil {
		entry.last = uint64(len(d.text))
		d.text = append(reserve(d.text, len(long)), long...)
	}
	d.entries = append(reserve(d.entries, 1), entry)
	*slot = uint32(len(d.entries))
	d.indexed++
	if d.isCrowded() {
		d.index()
	}
	return uint32(len(d.entries) - 1)
}

// isCrowded keeps a small table sparser than a large one, since a second probe is a mispredicted branch.
func (d *dictionary) isCrowded() bool {
	const small = 32 << 10
	return 2*len(d.entries) > len(d.slots) || len(d.slots) < small && 8*len(d.entries) > len(d.slots)
}

// index gives all entries a slot, in a table that is empty or else too small.
func (d *dictionary) index() {
	for d.isCrowded() {
		d.slots = allocate[uint32](4 * len(d.slots))
	}
	d.indexed = len(d.entries)
	mask := uint32(len(d.slots) - 1)
	var hashes [strip]uint32
	for start := 0; start < len(d.entries); start += strip {
		entries := d.entries[start:min(start+strip, len(d.entries))]
		for i, e := range entries {
			if e.isLong() {
				e.last = notStored
			}
			hashes[i] = hashOfEntry(e.first, e.last, e.parent, e.shape)
			d.warmed += d.slots[hashes[i]&mask]
		}
		for i, at := range hashes[:len(entries)] {
			for d.slots[at&mask] != 0 {
				at++
			}
			d.slots[at&mask] = uint32(start + i + 1)
		}
	}
}
