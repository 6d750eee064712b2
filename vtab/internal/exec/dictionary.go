package exec

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// tuples numbers the distinct combinations of values in some vectors, from 0 and
// in the order in which they first appear. Values are the same only if their kinds
// and bytes are: 1 is not 1.0, and no collation applies.
//
// It is the cheap first step of grouping. Whatever is dear, such as making a key
// or asking SQLite, is then done once for each combination.
type tuples struct {
	levels []dictionary // one for each vector
	ids    []uint32     // for each row of the last call: the number of its combination
	firsts []uint32     // the rows of the last call in which a combination was new
}

// len returns how many combinations have been seen since the last reset.
func (t *tuples) len() int {
	if len(t.levels) == 0 {
		return 0
	}
	return len(t.levels[len(t.levels)-1].entries)
}

// size returns about how many bytes of memory the combinations take.
func (t *tuples) size() (size int) {
	for i := range t.levels {
		size += t.levels[i].size()
	}
	return size
}

func (t *tuples) reset() {
	for i := range t.levels {
		d := &t.levels[i]
		clear(d.slots)
		d.entries, d.text = d.entries[:0], d.text[:0]
	}
}

// number fills ids and firsts for some rows. With no vectors, all rows are alike.
func (t *tuples) number(b *cell.Block, vectors []*cell.Vector, rows []uint32) {
	if len(t.levels) != len(vectors) {
		t.levels = make([]dictionary, len(vectors))
	}
	t.ids = resize(t.ids, len(rows))
	clear(t.ids)
	t.firsts = append(t.firsts[:0], rows[:min(len(rows), 1)]...)
	for i, v := range vectors {
		t.firsts = t.levels[i].refine(b, v, rows, t.ids, t.firsts[:0])
	}
}

// dictionary numbers pairs of a value and the number that its row had so far.
type dictionary struct {
	slots   []uint32 // an entry's number plus one; 0 if free
	entries []dictionaryEntry
	text    []byte // the values that are too long for an entry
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

func (e dictionaryEntry) isLong() bool { return e.shape>>kindBits > shortText }

func (e dictionaryEntry) hash() uint64 {
	if e.isLong() {
		e.last = 0
	}
	high, low := bits.Mul64(e.first^salts[0], (e.last^salts[1])+uint64(e.parent)<<32+uint64(e.shape))
	return (high ^ low) * 0x9e3779b97f4a7c15 >> 32
}

// size returns about how many bytes of memory the entries take.
func (d *dictionary) size() int { return 36*len(d.entries) + len(d.text) }

// refine replaces the number of each row by that of the row's pair, and appends
// to firsts the rows whose pair is new.
func (d *dictionary) refine(b *cell.Block, v *cell.Vector, rows, ids, firsts []uint32) []uint32 {
	if d.slots == nil {
		d.slots = make([]uint32, 1024)
	}
	for i, row := range rows {
		kind := v.Kinds[row]
		wanted := dictionaryEntry{parent: ids[i], shape: uint32(kind)}
		var long []byte
		switch {
		case kind >= cell.Text:
			text := b.Bytes(v.Bits[row])
			wanted.shape = uint32(len(text)+1)<<kindBits | uint32(kind-cell.Text)
			if len(text) >= shortText {
				wanted.first, long = maphash.Bytes(seed, text), text
			} else {
				wanted.first, wanted.last = wordsOf(text)
			}
		case kind != cell.Null:
			wanted.first = v.Bits[row]
		}
		for at := wanted.hash(); ; at++ {
			slot := &d.slots[at&uint64(len(d.slots)-1)]
			if *slot == 0 {
				ids[i] = d.insert(slot, wanted, long)
				firsts = append(firsts, row)
				break
			}
			entry := &d.entries[*slot-1]
			if entry.first != wanted.first || entry.parent != wanted.parent || entry.shape != wanted.shape {
				continue
			}
			if long == nil && entry.last == wanted.last || long != nil && bytes.HasPrefix(d.text[entry.last:], long) {
				ids[i] = *slot - 1
				break
			}
		}
	}
	return firsts
}

// wordsOf returns a text of under sixteen bytes as two words, filled up with zeros.
func wordsOf(text []byte) (first, last uint64) {
	length := len(text)
	if cap(text) < shortText {
		var padded [shortText]byte
		copy(padded[:], text)
		text = padded[:]
	}
	text = text[:shortText]
	return binary.LittleEndian.Uint64(text) & prefixMasks[min(length, 8)], binary.LittleEndian.Uint64(text[8:]) & prefixMasks[max(length, 8)-8]
}

func (d *dictionary) insert(slot *uint32, entry dictionaryEntry, long []byte) (id uint32) {
	if long != nil {
		entry.last = uint64(len(d.text))
		d.text = append(d.text, long...)
	}
	d.entries = append(d.entries, entry)
	*slot = uint32(len(d.entries))
	if 4*len(d.entries) > len(d.slots) {
		d.grow()
	}
	return uint32(len(d.entries) - 1)
}

func (d *dictionary) grow() {
	d.slots = make([]uint32, 4*len(d.slots))
	mask := uint64(len(d.slots) - 1)
	for id, entry := range d.entries {
		at := entry.hash()
		for d.slots[at&mask] != 0 {
			at++
		}
		d.slots[at&mask] = uint32(id + 1)
	}
}
