package source

import (
	"errors"
	"io"
)

// Lookahead is a reader that can be peeked into to any depth.
type Lookahead struct {
	reader io.Reader
	buffer []byte
	at     int   // the first byte of buffer that has not been read
	err    error // what reader gave after buffer
}

// NewLookahead returns a Lookahead of r.
func NewLookahead(r io.Reader) *Lookahead { return &Lookahead{reader: r} }

// Peek returns the next n bytes without consuming them, or fewer and io.EOF at
// the end. They expire with the next call of any method.
func (l *Lookahead) Peek(n int) ([]byte, error) {
	for len(l.buffer)-l.at < n && l.err == nil {
		if len(l.buffer) == cap(l.buffer) {
			l.makeRoom(n)
		}
		var count int
		count, l.err = l.reader.Read(l.buffer[len(l.buffer):min(cap(l.buffer), l.at+n)])
		l.buffer = l.buffer[:len(l.buffer)+count]
	}
	if ahead := l.buffer[l.at:]; len(ahead) < n {
		return ahead, l.err
	}
	return l.buffer[l.at : l.at+n], nil
}

// makeRoom grows the buffer in few steps, so that a small file gets a small one
// and a deep look leaves little garbage.
func (l *Lookahead) makeRoom(n int) {
	ahead := l.buffer[l.at:]
	if 2*len(ahead) >= cap(l.buffer) {
		l.buffer = make([]byte, max(min(n, 8*len(ahead)), 2*len(ahead), 16<<10))
	}
	l.buffer = l.buffer[:copy(l.buffer[:cap(l.buffer)], ahead)]
	l.at = 0
}

// Discard consumes n bytes that have been peeked.
func (l *Lookahead) Discard(n int) { l.at += n }

// Fill reads until p is full, and returns io.EOF if the text ends first.
func (l *Lookahead) Fill(p []byte) (int, error) {
	n := copy(p, l.buffer[l.at:])
	l.at += n
	for n < len(p) && l.err == nil {
		var count int
		count, l.err = l.reader.Read(p[n:])
		n += count
	}
	if n == len(p) {
		return n, nil
	}
	return n, l.err
}

// Ended tells the end of the text from a failure to read it.
func Ended(err error) (ended bool, failure error) {
	if errors.Is(err, io.EOF) {
		return true, nil
	}
	return false, err
}
