package exec

import (
	"fmt"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// prefetcher fills blocks on a goroutine of its own while SQLite reads earlier ones.
type prefetcher struct {
	free, filled chan *cell.Block
	lent         *cell.Block
	err          error // to be read once filled is closed
}

// prefetch calls fill until it leaves a block without rows.
func prefetch(fill func(*cell.Block) error) *prefetcher {
	const blocks = 3
	p := &prefetcher{free: make(chan *cell.Block, blocks), filled: make(chan *cell.Block, blocks)}
	for range blocks {
		p.free <- &cell.Block{}
	}
	go func() {
		defer close(p.filled)
		defer func() {
			if problem := recover(); problem != nil {
				p.err = fmt.Errorf("internal error: %v", problem)
			}
		}()
		for b := range p.free {
			p.err = fill(b)
			if p.err != nil || len(b.Rows) == 0 {
				return
			}
			p.filled <- b
		}
	}()
	return p
}

// Next takes back the block that it gave last, and returns another or nil.
func (p *prefetcher) Next() (*cell.Block, error) {
	if p.lent != nil {
		p.free <- p.lent
	}
	p.lent = <-p.filled
	if p.lent == nil {
		return nil, p.err
	}
	return p.lent, nil
}

// stop returns when the goroutine has ended.
func (p *prefetcher) stop() {
	close(p.free)
	for range p.filled {
		continue
	}
}
