package session

import (
	"context"
	"errors"
	"sync"
	"time"
)

// InterruptOnCancel interrupts the session's statements from when ctx is done until
// stop is called. No interrupt comes after that. Stop may be called more than once.
func (s *Session) InterruptOnCancel(ctx context.Context) (stop func()) {
	w := &watcher{ctx: ctx, session: s, running: true}
	unregister := context.AfterFunc(ctx, w.interrupt)
	return func() {
		unregister()
		w.setRunning(false)
	}
}

// watcher interrupts a session when a context ends, but only during the work that
// the context is for: the session may run other statements between two rows.
type watcher struct {
	ctx        context.Context
	session    *Session
	unregister func() bool

	mu          sync.Mutex // is held during an interrupt, so that none comes late
	running     bool
	interrupted bool
}

// watch returns a watcher that must be closed. It is nil, which works too, if ctx can never end.
func (s *Session) watch(ctx context.Context) *watcher {
	if ctx.Done() == nil {
		return nil
	}
	w := &watcher{ctx: ctx, session: s}
	w.unregister = context.AfterFunc(ctx, w.interrupt)
	return w
}

func (w *watcher) close() {
	if w != nil {
		w.unregister()
	}
}

// do runs work unless the context has ended. If that stops it, the error is the context's.
func (w *watcher) do(work func() error) error {
	if w == nil {
		return work()
	}
	w.setRunning(true)
	defer w.setRunning(false)
	if err := w.ctx.Err(); err != nil {
		return err
	}
	err := work()
	if errors.Is(err, ErrInterrupted) && w.ctx.Err() != nil {
		return w.ctx.Err()
	}
	return err
}

func (w *watcher) setRunning(running bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running = running
	if w.interrupted {
		w.session.ClearInterrupt()
		w.interrupted = false
	}
}

// interrupt repeats until the work ends, since SQLite forgets an interrupt between two statements.
func (w *watcher) interrupt() {
	const interval = 5 * time.Millisecond
	for w.interruptIfRunning() {
		time.Sleep(interval)
	}
}

func (w *watcher) interruptIfRunning() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.running {
		w.session.Interrupt()
		w.interrupted = true
	}
	return w.running
}
