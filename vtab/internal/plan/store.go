package plan

import (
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
	columns []int
	sorted  bool
	budget  int
	packer  *packer // if the workers cannot pack

	keys   keyTable
	chains []chain // by key
	links  []link
	packs  []pack
	pages  pages    // that hold the packs
	order  []uint32 // the keys, sorted
	spill  *spill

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

// chain is the first and last link of a key.
type chain struct{ first, last uint32 }

// link places a segment. The last of a chain has a next of 0.
type link struct{ pack, offset, next uint32 }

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
	p.data = s.pages.copy(b.Packed)
	for rest := p.data; len(rest) > 0; {
		key, rows := cutSized(rest)
		here := uint32(len(s.links))
		s.links = append(s.links, link{pack: uint32(len(s.packs)), offset: uint32(len(p.data) - len(rows))})
		if id, added := s.keys.add(key); added {
			s.chains = append(s.chains, chain{here, here})
		} else {
			s.links[s.chains[id].last].next, s.chains[id].last = here, here
		}
		_, rest = cutSized(rows)
	}
	s.packs = append(s.packs, p)
	const toSort = 28 // bytes for each key
	if s.pages.size+s.keys.size()+8*cap(s.chains)+12*cap(s.links)+toSort*s.keys.len() > s.budget {
		return s.flush()
	}
	return nil
}

// flush moves what is in memory to the temporary file.
func (s *Store) flush() error {
	if s.spill == nil {
		s.spill = &spill{}
	}
	err := s.spill.addRun(&walk{store: s, keys: s.keys.sorted()})
	s.keys, s.chains, s.links, s.packs, s.pages = keyTable{}, nil, nil, nil, pages{}
	return err
}

// Seal ends the filling. It polls stop while it merges.
func (s *Store) Seal(stop func() bool) error {
	if s.spill == nil {
		if s.sorted {
			s.order = s.keys.sorted()
		}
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
		s.walk, s.reading = walk{store: s, keys: s.order}, &s.walk
	default:
		s.walk, s.reading = walk{store: s}, &s.walk
		if id, found, _, _ := s.keys.find(key); found {
			s.walk.begin(id)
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
	for more := true; more && !full; full = len(b.Rows)*(len(s.columns)+1) >= enoughCells || len(b.Arena) >= enoughText {
		var next segment
		if next, more, err = s.reading.next(); more {
			next.unpack(b, s.columns)
		}
	}
	if len(b.Rows) == 0 || err != nil {
		return nil, false, err
	}
	return b, full, nil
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

// walk yields the segments in memory of some keys.
type walk struct {
	store  *Store
	keys   []uint32 // still to begin
	key    uint32
	link   uint32
	linked bool // link is still to be yielded
}

func (w *walk) begin(key uint32) { w.key, w.link, w.linked = key, w.store.chains[key].first, true }

func (w *walk) next() (segment, bool, error) {
	if !w.linked {
		if len(w.keys) == 0 {
			return segment{}, false, nil
		}
		w.begin(w.keys[0])
		w.keys = w.keys[1:]
	}
	l := w.store.links[w.link]
	w.link, w.linked = l.next, l.next != 0
	p := &w.store.packs[l.pack]
	rows, _ := cutSized(p.data[l.offset:])
	return segment{w.store.keys.key(w.key), p.firstID, p.firstLine, rows}, true, nil
}
