package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"

	"github.com/flatsift/flatsift/vtab/session"
)

const (
	progressDelay = time.Second
	progressStep  = 100 * time.Millisecond
)

// activity is the command that is running, as other goroutines see it.
type activity struct {
	mu      sync.Mutex
	running bool
	ctx     context.Context // of the latest command; nil before the first
	cancel  context.CancelFunc
	bar     *progressbar.ProgressBar // nil unless it is on the screen
	hidden  bool                     // output has begun, so the bar stays away
}

// busy runs a command that Ctrl-C can cancel, with a progress bar if it is slow.
func (s *Shell) busy(command func() error) error {
	a := &s.activity
	ctx, cancel := context.WithCancel(context.Background())
	a.locked(func() { a.running, a.hidden, a.ctx, a.cancel = true, false, ctx, cancel })
	defer a.locked(func() { a.running = false })
	if s.stderr.terminal {
		done := make(chan struct{})
		var watcher sync.WaitGroup
		watcher.Go(func() { s.showProgress(done) })
		defer func() {
			close(done)
			watcher.Wait()
			a.hideProgress()
		}()
	}
	err := command()
	if errors.Is(err, context.Canceled) {
		return session.ErrInterrupted
	}
	if err == nil && !s.interactive {
		return a.check() // the signal came too late for this command, but must stop the next
	}
	return err
}

func (a *activity) locked(do func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	do()
}

// context returns the context of the running command, which Ctrl-C cancels.
func (a *activity) context() context.Context {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.ctx
}

// cancelled reports whether Ctrl-C was pressed since the command began. The caller holds mu.
func (a *activity) cancelled() bool { return a.ctx != nil && a.ctx.Err() != nil }

// check fails if the command was cancelled. SQLite forgets an interrupt that
// comes between two statements.
func (a *activity) check() (err error) {
	a.locked(func() {
		if a.cancelled() {
			err = session.ErrInterrupted
		}
	})
	return err
}

// trapSignals makes Ctrl-C cancel the running command, until stop is called. With
// none running, or the second time, it ends a program that is not interactive.
func (s *Shell) trapSignals() (stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	var handler sync.WaitGroup
	handler.Go(func() {
		for received := range signals {
			a := &s.activity
			a.locked(func() {
				if s.interactive && received != os.Interrupt || !s.interactive && (!a.running || a.cancelled()) {
					os.Exit(1)
				}
				if a.cancel != nil {
					a.cancel()
				}
				s.session.Interrupt()
			})
		}
	})
	return func() {
		signal.Stop(signals)
		close(signals)
		handler.Wait()
	}
}

func (s *Shell) showProgress(done <-chan struct{}) {
	for wait, began := progressDelay, time.Now(); ; wait = progressStep {
		select {
		case <-done:
			return
		case <-time.After(wait):
		}
		p, a := s.session.Progress(), &s.activity
		a.locked(func() {
			if a.hidden || p.Bytes == 0 {
				return
			}
			if a.bar == nil {
				a.bar = progressbar.NewOptions(100, progressbar.OptionSetWriter(s.stderr.file), progressbar.OptionUseANSICodes(true),
					progressbar.OptionSetWidth(max(min(s.stderr.width()-68, 40), 5)), progressbar.OptionShowDescriptionAtLineEnd(),
					progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
			}
			a.bar.Describe(describeProgress(p, time.Since(began)))
			if p.Total > 0 {
				_ = a.bar.Set64(min(100*p.Bytes/p.Total, 99)) // a bar that cannot be drawn is no reason to stop
			}
		})
	}
}

func describeProgress(p session.Progress, elapsed time.Duration) string {
	text := fmt.Sprintf("%s, %s rows, %s bad", humanize.Bytes(uint64(p.Bytes)), humanize.Comma(p.Rows), humanize.Comma(p.Bad))
	if p.Total > p.Bytes {
		left := time.Duration(float64(elapsed) * float64(p.Total-p.Bytes) / float64(p.Bytes))
		text += ", " + left.Round(time.Second).String() + " left"
	}
	return text
}

func (a *activity) hideProgress() {
	a.locked(func() {
		a.hidden = true
		if a.bar != nil {
			_ = a.bar.Clear()
			a.bar = nil
		}
	})
}
