// Package render writes the rows of a result in each output format.
package render

import (
	"io"

	"github.com/flatsift/flatsift/vtab/session"
)

// Options says how to write a result.
type Options struct {
	Format   Format
	NoHeader bool
	Null     *string // what stands for NULL, if not the format's own
	// Origins holds, for each column, the flatfile column that it is, or nil. It may be empty.
	Origins []*session.DeclaredColumn

	// These are for a terminal. A table is elided only if Width is set.
	Width, MaxRows int
	Color          bool
}

func (o Options) null(usual string) string {
	if o.Null != nil {
		return *o.Null
	}
	return usual
}

// Writer writes one result. Nothing reaches its destination before its first call.
type Writer interface {
	// Write writes some rows, if the format can before it has seen the rest. The
	// block expires with the call, and only the rows in its Rows count.
	Write(b *session.Block) error
	// Close ends a result that is complete. It is not called for one that failed.
	Close() error
	// Discard releases the writer, whether or not it was closed.
	Discard()
}

// encoder appends the parts of a result in a format that is text.
type encoder interface {
	begin(out []byte) []byte
	rows(out []byte, b *session.Block) []byte
	end(out []byte) []byte
}

// textWriter is the Writer of an encoder.
type textWriter struct {
	to      io.Writer
	encoder encoder
	buffer  []byte
}

func newTextWriter(to io.Writer, e encoder) Writer { return &textWriter{to, e, e.begin(nil)} }

func (w *textWriter) Write(b *session.Block) error { return w.send(w.encoder.rows(w.buffer, b)) }

func (w *textWriter) Close() error { return w.send(w.encoder.end(w.buffer)) }

func (w *textWriter) Discard() {}

func (w *textWriter) send(out []byte) (err error) {
	w.buffer = out[:0]
	if len(out) > 0 {
		_, err = w.to.Write(out)
	}
	return err
}
