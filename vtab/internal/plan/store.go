package plan

import (
	"bytes"
	"encoding/binary"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/scan"
)

// Budget is how many bytes a Store keeps in memory. What is past it goes to a
// temporary file. Tests lower it.
var Budget = 256 << 20

// Store keeps a table's rows by key, each key's in file order. It is filled by
// Add, sealed, and then read any number of times.
type Store struct {
	width   int
	spelled []Key // the first keys, whose columns are read back from the key
	columns []int // the others
	sorted  bool
	budget  int
	packer  *packer // if the workers cannot pack

	keys    keyTable
	packs   []pack
	pages   pages // that hold the packs
	scratch []byte
	arrived []arrival // the segments, until they are arranged

	arranged []address // the segments, by key
	starts   []uint32  // by key's rank: where its segments start in arranged
	order    []uint32  // by rank: the key; nil if they are ranked as they are numbered
	spill    *spill

	reading segments
	walk    walk
	block   cell.Block
	ahead   *ahead
}

// pack is a batch, as its packer left it.
type pack struct {
	data               []byte
	firstID, firstLine int64
}

// pages is memory that is filled and never moved. Its pages grow, so that a small
// store is small and a large one leaves no garbage.
type pages struct {
	last []byte
	size int
}

// copy returns a copy of data, with the slack of a word after it.
func (p *pages) copy(data []byte) []byte {
	const largest = 4 << 20
	if cap(p.last)-len(p.last) < len(data)+8 {
		p.last = make([]byte, 0, max(min(p.size, largest), len(data)+8))
		p.size += cap(p.last)
	}
	p.last = append(p.last, data...)
	return p.last[len(p.last)-len(data):]
}

// address is where a segment's rows are, after their length.
type address struct{ pack, offset uint32 }

type arrival struct {
	address
	key uint32
}

// segments is a sequence of segments. Each expires with the next.
type segments interface {
	next() (s segment, ok bool, err error)
}

// Add stores the rows of a batch.
func (s *Store) Add(b *scan.Batch) error {
	p := pack{firstID: b.FirstID, firstLine: b.FirstLine}
	if s.packer != nil {
		s.packer.pack(b)
		p.firstLine = 0 // the lines are numbered by now
	}
	if len(b.Packed) == 0 {
		return nil
	}
	data := s.scratch[:0]
	for rest := b.Packed; len(rest) > 0; {
		var key, rows []byte
		key, rest = cutSized(rest)
		rows, rest = cutSized(rest)
		id, _ := s.keys.add(key)
		s.arrived = append(s.arrived, arrival{address{uint32(len(s.packs)), uint32(len(data))}, id})
		data = append(binary.AppendUvarint(data, uint64(len(rows))), rows...)
	}
	p.data, s.scratch = s.pages.copy(data), data
	s.packs = append(s.packs, p)
	const arrivalSize, toArrangeSegment, toArrangeKey = 12, 8, 32 // bytes
	if s.pages.size+s.keys.size()+arrivalSize*cap(s.arrived)+toArrangeSegment*len(s.arrived)+toArrangeKey*s.keys.len() > s.budget {
		return s.flush()
	}
	return nil
}

// arrange brings the segments of each key together, and sorts the keys if asked.
func (s *Store) arrange(sorted bool) {
	if s.order = nil; sorted {
		s.order = s.keys.sorted()
		ranks := make([]uint32, len(s.order))
		for rank, key := range s.order {
			ranks[key] = uint32(rank)
		}
		for i := range s.arrived {
			s.arrived[i].key = ranks[s.arrived[i].key]
		}
	}
	starts := make([]uint32, s.keys.len()+2)
	for _, a := range s.arrived {
		starts[a.key+2]++
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	s.arranged = make([]address, len(s.arrived))
	for _, a := range s.arrived {
		s.arranged[starts[a.key+1]] = a.address
		starts[a.key+1]++
	}
	s.starts, s.arrived = starts, nil
}

// flush moves what is in memory to the temporary file.
func (s *Store) flush() error {
	if s.spill == nil {
		s.spill = &spill{}
	}
	s.arrange(true)
	err := s.spill.addRun(&walk{store: s, end: uint32(len(s.arranged))})
	s.keys, s.packs, s.pages, s.arranged, s.starts, s.order = keyTable{}, nil, pages{}, nil, nil, nil
	return err
}

// Seal ends the filling. It polls stop while it merges.
func (s *Store) Seal(stop func() bool) error {
	if s.spill == nil {
		s.arrange(s.sorted)
		return nil
	}
	if err := s.flush(); err != nil || s.sorted {
		return err
	}
	return s.spill.index(stop)
}

// Start reads all rows if the store is sorted, or else those of one key.
func (s *Store) Start(key []byte) {
	s.stopReading()
	switch {
	case s.spill != nil && s.sorted:
		s.reading = s.spill.merge()
	case s.spill != nil:
		s.reading = s.spill.find(key)
	case s.sorted:
		s.walk, s.reading = walk{store: s, end: uint32(len(s.arranged))}, &s.walk
	default:
		s.walk, s.reading = walk{store: s}, &s.walk
		if id, found, _, _ := s.keys.find(key); found {
			s.walk = walk{store: s, rank: id, key: key, at: s.starts[id], end: s.starts[id+1]}
		}
	}
}

// Next returns the next rows, or nil. They expire with the next call.
func (s *Store) Next() (*cell.Block, error) {
	if s.ahead != nil {
		return s.ahead.next()
	}
	b, full, err := s.fill(&s.block)
	if full && s.sorted { // there is much to come, and the workers are idle by now
		s.ahead = readAhead(s.fill)
	}
	return b, err
}

// fill unpacks the next segments into b, and returns it unless there are none.
func (s *Store) fill(b *cell.Block) (filled *cell.Block, full bool, err error) {
	const enoughCells, enoughText = 32 << 10, 256 << 10
	b.Reset(s.width)
	from := 0 // the first row of the current key
	for ; !full; full = len(b.Rows)*(len(s.columns)+2) >= enoughCells || len(b.Arena) >= enoughText {
		var next segment
		var more bool
		if next, more, err = s.reading.next(); !more {
			break
		}
		if len(b.Rows) == 0 || !bytes.Equal(next.key, s.scratch) {
			s.spell(b, from)
			s.scratch, from = append(s.scratch[:0], next.key...), len(b.Rows)
		}
		next.unpack(b, s.columns)
	}
	s.spell(b, from)
	if len(b.Rows) == 0 || err != nil {
		return nil, false, err
	}
	return b, full, nil
}

// spell gives the rows from the given one the values of the key in scratch.
func (s *Store) spell(b *cell.Block, from int) {
	key := s.scratch
	for i := 0; i < len(s.spelled) && from < len(b.Rows); i++ {
		var kind cell.Kind
		var bits uint64
		kind, bits, key = s.spelled[i].cutKey(key, b)
		v := &b.Columns[s.spelled[i].Column]
		v.Grow(len(b.Rows))
		for row := from; row < len(b.Rows); row++ {
			v.Kinds[row], v.Bits[row] = kind, bits
		}
	}
}

// Close stops any reading, and removes the temporary file if there is one.
func (s *Store) Close() {
	s.stopReading()
	if s.spill != nil {
		s.spill.close()
	}
}

func (s *Store) stopReading() {
	if s.ahead != nil {
		s.ahead.stop()
		s.ahead = nil
	}
}

// walk yields a stretch of the segments in memory.
type walk struct {
	store   *Store
	rank    uint32
	key     []byte // of that rank
	at, end uint32 // in arranged
	touched byte
}

func (w *walk) next() (segment, bool, error) {
	if w.at == w.end {
		return segment{}, false, nil
	}
	s := w.store
	// Segments lie all over memory. Reading a byte of many at once lets their cache misses overlap.
	const stride = 32
	if w.at%stride == 0 {
		for _, a := range s.arranged[w.at:min(w.at+stride, w.end)] {
			w.touched += s.packs[a.pack].data[a.offset]
		}
	}
	if w.at == 0 && s.order != nil {
		w.key = s.keys.key(s.order[0])
	} else if w.at == s.starts[w.rank+1] {
		w.rank++
		w.key = s.keys.key(s.order[w.rank])
	}
	a := s.arranged[w.at]
	w.at++
	p := &s.packs[a.pack]
	length, size := binary.Uvarint(p.data[a.offset:])
	found := segment{key: w.key, firstID: p.firstID, firstLine: p.firstLine, rows: p.data[int(a.offset)+size:][:length]}
	return found, true, nil
}
