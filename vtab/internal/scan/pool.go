package scan

import (
	"fmt"
	"runtime"
	"sync"
)

const (
	maxWorkers       = 8 // more than this outrun both the reading and SQLite
	batchesPerWorker = 3
)

// pool runs the workers. Each in turn reads a chunk, which is when archives are
// unpacked, and then parses it while the next one reads.
type pool struct {
	free    chan *Batch
	ordered chan *Batch // in the order of their chunks; closed after the last
	quit    chan struct{}
	reading sync.Mutex // guards the scanner's chunker
	workers sync.WaitGroup
}

func newPool(s *Scanner) *pool {
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	batches := min(batchesPerWorker*workers, maxWorkers+4)
	// The scanner adds up to two batches of its own.
	p := &pool{free: make(chan *Batch, batches+2), ordered: make(chan *Batch, batches+2), quit: make(chan struct{})}
	for range batches {
		p.free <- &Batch{}
	}
	for range workers {
		p.workers.Go(func() { p.work(s) })
	}
	return p
}

func (p *pool) work(s *Scanner) {
	w := newWorker(&s.request)
	defer w.close()
	for {
		select {
		case <-p.quit:
			return
		case b := <-p.free:
			if !p.read(s, b) {
				return
			}
			if b.err == nil {
				w.process(b, 0, *s.columns.Load())
			}
			b.ready <- struct{}{}
		}
	}
}

// read gives b the next chunk and its place in the order, if there is one.
func (p *pool) read(s *Scanner, b *Batch) (more bool) {
	p.reading.Lock()
	defer p.reading.Unlock()
	if s.chunker.done() || s.closing.Load() {
		return false
	}
	if b.ready == nil {
		b.ready = make(chan struct{}, 1)
	}
	defer func() {
		if problem := recover(); problem != nil {
			b.err = fmt.Errorf("internal error: %v", problem)
			more = true
			s.chunker.names = nil
			s.chunker.close()
		}
		p.ordered <- b
		if s.chunker.done() {
			close(p.ordered)
		}
	}()
	s.chunker.next(&b.chunk)
	return true
}

// exchange takes back a batch, if it is not nil, and returns the next, or nil.
func (p *pool) exchange(done *Batch) *Batch {
	if done != nil {
		p.free <- done
	}
	b := <-p.ordered
	if b != nil {
		<-b.ready
	}
	return b
}

func (p *pool) close() {
	close(p.quit)
	p.workers.Wait()
}
