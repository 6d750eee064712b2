package shell

import (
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
	mu        sync.Mutex
	running   bool
	cancelled bool
	bar       *progressbar.ProgressBar // nil unless it is on the screen
	hidden    bool                     // output has begun, so the bar stays away
}

// busy runs a command that Ctrl-C can cancel, with a progress bar if it is slow.
func (s *Shell) busy(command func() error) error {
	a := &s.activity
	a.locked(func() { a.running, a.cancelled, a.hidden = true, false, false })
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

// check fails if the command was cancelled. SQLite forgets an interrupt that
// comes between two statements.
func (a *activity) check() (err error) {
	a.locked(func() {
		if a.cancelled {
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
				if s.interactive && received != os.Interrupt || !s.interactive && (!a.running || a.cancelled) {
					os.Exit(1)
				}
				a.cancelled = true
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
		if a.hidden = true; a.bar != nil {
			_ = a.bar.Clear()
			a.bar = nil
		}
	})
}
