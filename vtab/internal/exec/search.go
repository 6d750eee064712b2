package exec

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/plan"
)

// longestList is the longest IN whose values are looked up. A longer one is hardly
// made of another table's columns, and is left to SQLite.
const longestList = 64

// Probe is what one call of Filter looks for. Its memory is reused.
type Probe struct {
	Keys   []plan.Key // of the index that can answer
	wanted keyList    // one key, or one for each value of an IN
	prefix []byte
}

// Set makes the probe for a plan's look-up terms. It reports false if no row can match.
func (p *Probe) Set(terms []plan.Term, arguments []host.Argument) bool {
	p.Keys, p.prefix = p.Keys[:0], p.prefix[:0]
	p.wanted.reset()
	for _, term := range terms {
		argument := arguments[term.Argument-1]
		if term.List { // it is the last term
			if p.setList(term.Key, argument) {
				return p.wanted.len() > 0
			}
			break
		}
		v := operand(term.Key, argument)
		if v.Kind == cell.Null && term.Op == host.Equal {
			return false
		}
		if term.Domain.IsText() && v.IsNumber() {
			term.Domain = plan.Numerals
		}
		p.Keys, p.prefix = append(p.Keys, term.Key), appendKey(p.prefix, term.Key, v)
	}
	p.wanted.reset()
	p.wanted.text = append(p.wanted.text, p.prefix...)
	p.wanted.endKey()
	return true
}

// setList makes a key for each distinct value of an IN, unless it is better left to SQLite.
func (p *Probe) setList(key plan.Key, list host.Argument) bool {
	for argument := range list.List() {
		v := operand(key, argument)
		if p.wanted.len() == longestList || key.Domain.IsText() && v.IsNumber() {
			return false
		}
		start := len(p.wanted.text)
		p.wanted.text = appendKey(append(p.wanted.text, p.prefix...), key, v)
		if p.isWanted(p.wanted.text[start:]) {
			p.wanted.text = p.wanted.text[:start]
		} else {
			p.wanted.endKey()
		}
	}
	p.Keys = append(p.Keys, key)
	return true
}

func (p *Probe) isWanted(key []byte) bool {
	for i := range uint32(p.wanted.len()) {
		if bytes.Equal(p.wanted.key(i), key) {
			return true
		}
	}
	return false
}

// search is the state of reading an index.
type search struct {
	inMemory []memoryFinder
	inFile   []fileFinder
	finders  []segments // one for each key
	heads    []*segment // the next segment of each
	block    cell.Block
}

// Start begins to read the rows that a probe looks for. The probe must not change meanwhile.
func (x *Index) Start(p *Probe) error {
	s, count := &x.search, p.wanted.len()
	s.finders, s.heads = s.finders[:0], s.heads[:0]
	if len(s.inMemory) < count {
		s.inMemory, s.inFile = make([]memoryFinder, count), make([]fileFinder, count)
	}
	for i := range count {
		key := p.wanted.key(uint32(i))
		if len(x.spill.runs) > 0 {
			x.spill.seek(&s.inFile[i], key)
			s.finders = append(s.finders, &s.inFile[i])
		} else if id, found := x.table.find(key); found {
			s.inMemory[i].runs, s.inMemory[i].addresses = x.runs, x.addresses(id)
			s.finders = append(s.finders, &s.inMemory[i])
		}
	}
	for _, finder := range s.finders {
		first, err := finder.next()
		if err != nil {
			return err
		}
		s.heads = append(s.heads, first)
	}
	return nil
}

// Next returns the next rows in file order, or nil.
func (x *Index) Next() (*cell.Block, error) {
	s, columns := &x.search, x.selection.columns
	b := &s.block
	batch, more := s.earliestBatch()
	if !more {
		return nil, nil
	}
	b.Reset(x.selection.width)
	for ; more && !isFull(b, len(columns)); batch, more = s.earliestBatch() {
		for i, head := range s.heads {
			if head == nil || head.firstID != batch {
				continue
			}
			head.unpack(b, columns)
			var err error
			if s.heads[i], err = s.finders[i].next(); err != nil {
				return nil, err
			}
		}
	}
	if len(s.heads) > 1 {
		slices.SortFunc(b.Rows, func(first, second uint32) int { return cmp.Compare(b.IDs[first], b.IDs[second]) })
	}
	return b, nil
}

// earliestBatch returns the first rowid of the first batch that has rows left.
func (s *search) earliestBatch() (firstID int64, found bool) {
	for _, head := range s.heads {
		if head != nil && (!found || head.firstID < firstID) {
			firstID, found = head.firstID, true
		}
	}
	return firstID, found
}
