package plan

import (
	"fmt"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// ahead fills blocks on a goroutine of its own while SQLite reads earlier ones.
type ahead struct {
	free, filled chan *cell.Block
	lent         *cell.Block
	err          error // to be read once filled is closed
}

func readAhead(fill func(*cell.Block) (filled *cell.Block, full bool, err error)) *ahead {
	const blocks = 3
	a := &ahead{free: make(chan *cell.Block, blocks), filled: make(chan *cell.Block, blocks)}
	for range blocks {
		a.free <- &cell.Block{}
	}
	go func() {
		defer close(a.filled)
		defer func() {
			if p := recover(); p != nil {
				a.err = fmt.Errorf("internal error: %v", p)
			}
		}()
		for b := range a.free {
			if b, _, a.err = fill(b); b == nil {
				return
			}
			a.filled <- b
		}
	}()
	return a
}

// next takes back the block that it gave last, and returns another or nil.
func (a *ahead) next() (*cell.Block, error) {
	if a.lent != nil {
		a.free <- a.lent
	}
	if a.lent = <-a.filled; a.lent == nil {
		return nil, a.err
	}
	return a.lent, nil
}

// stop returns when the goroutine has ended.
func (a *ahead) stop() {
	close(a.free)
	for range a.filled {
		continue
	}
}
