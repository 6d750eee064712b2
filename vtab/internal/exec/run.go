package exec

import (
	"bytes"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// segments is a sequence of segments.
type segments interface {
	// next returns nil at the end. A segment expires with the next call.
	next() (*segment, error)
}

// run is segments in memory, one after another. A worker does not know where its
// batch stands in the file, so the run holds what to add to their numbers.
type run struct {
	data               []byte // with the slack of a word after it
	firstID, firstLine int64
}

// runReader reads a run.
type runReader struct {
	run
	current segment
}

func (r *runReader) next() (*segment, error) {
	if len(r.data) == 0 {
		return nil, nil
	}
	r.data = r.current.read(r.data)
	r.current.firstID += r.firstID
	r.current.firstLine += r.firstLine
	return &r.current, nil
}

// pages is memory that is filled and never moved. Its pages grow, so that a few
// rows take little and many leave no garbage.
type pages struct {
	last []byte
	size int
}

// copy returns a copy of data, with the slack of a word after it.
func (p *pages) copy(data []byte) []byte {
	const largest = 16 << 20
	if cap(p.last)-len(p.last) < len(data)+8 {
		p.last = allocate[byte](max(min(p.size, largest), len(data)+8))[:0]
		p.size += cap(p.last)
	}
	p.last = append(p.last, data...)
	return p.last[len(p.last)-len(data):]
}

// merger yields the segments of sorted sources by key, and those of one key in
// the order of the sources.
//
// It is a tournament: each node of a binary tree remembers the source that lost
// there, so the next segment takes one comparison for each level.
type merger struct {
	sources []segments
	heads   []head  // by source
	losers  []int32 // by node; the first holds the winner
}

// head is the next segment of a source, with the start of its key.
type head struct {
	first, second uint64
	segment       *segment // nil at the end
}

func (m *merger) next() (*segment, error) {
	if len(m.sources) == 0 {
		return nil, nil
	}
	if m.heads == nil {
		return m.start()
	}
	winner := m.losers[0]
	if err := m.advance(winner); err != nil {
		return nil, err
	}
	for node := (int(winner) + len(m.sources)) / 2; node > 0; node /= 2 {
		if rival := m.losers[node]; m.precedes(rival, winner) {
			m.losers[node], winner = winner, rival
		}
	}
	m.losers[0] = winner
	return m.heads[winner].segment, nil
}

func (m *merger) start() (*segment, error) {
	m.heads, m.losers = make([]head, len(m.sources)), make([]int32, len(m.sources))
	for source := range m.sources {
		if err := m.advance(int32(source)); err != nil {
			return nil, err
		}
	}
	m.losers[0] = m.play(1)
	return m.heads[m.losers[0]].segment, nil
}

// play fills the tree below a node, and returns the winner there.
func (m *merger) play(node int) int32 {
	if node >= len(m.sources) {
		return int32(node - len(m.sources))
	}
	winner, loser := m.play(2*node), m.play(2*node+1)
	if m.precedes(loser, winner) {
		winner, loser = loser, winner
	}
	m.losers[node] = loser
	return winner
}

func (m *merger) advance(source int32) error {
	s, err := m.sources[source].next()
	if s == nil {
		m.heads[source] = head{first: 1<<64 - 1, second: 1<<64 - 1}
	} else {
		m.heads[source] = head{wordAt(s.key, 0), wordAt(s.key, 8), s}
	}
	return err
}

func (m *merger) precedes(a, b int32) bool {
	x, y := &m.heads[a], &m.heads[b]
	switch {
	case x.first != y.first:
		return x.first < y.first
	case x.second != y.second:
		return x.second < y.second
	case x.segment == nil || y.segment == nil:
		return y.segment == nil
	case len(x.segment.key) > 16:
		if order := bytes.Compare(x.segment.key, y.segment.key); order != 0 {
			return order < 0
		}
	}
	return a < b
}

// Bounds on the size of a block that is unpacked from segments.
const enoughCells, enoughText = 32 << 10, 256 << 10

// isFull reports whether a block with so many columns is worth handing over.
func isFull(b *cell.Block, columns int) bool {
	return len(b.Rows)*(columns+2) >= enoughCells || len(b.Arena) >= enoughText
}
