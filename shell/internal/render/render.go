// Package render writes the rows of a result in each output format.
package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

// Format is the name of an output format.
type Format string

// The formats.
const (
	Table    Format = "table"
	CSV      Format = "csv"
	TSV      Format = "tsv"
	JSON     Format = "json"
	JSONL    Format = "jsonl"
	Markdown Format = "markdown"
	Line     Format = "line"
	Raw      Format = "raw"
)

// Formats lists the names of the formats.
var Formats = []string{"table", "csv", "tsv", "json", "jsonl", "markdown", "line", "raw"}

// ParseFormat reads the name of a format.
func ParseFormat(name string) (Format, error) {
	if lower := strings.ToLower(name); slices.Contains(Formats, lower) {
		return Format(lower), nil
	}
	return "", fmt.Errorf("unknown format %q; the formats are %s", name, strings.Join(Formats, ", "))
}

// Options says how to write a result.
type Options struct {
	Format   Format
	NoHeader bool
	Null     *string // what stands for NULL, if not the format's own

	// These are for a terminal. A table is elided only if Width is set.
	Width, MaxRows int
	Color          bool
}

// encoder appends the parts of a result in one format.
type encoder interface {
	begin(out []byte) []byte
	rows(out []byte, b *session.Block) []byte
	end(out []byte) []byte
}

// Writer writes one result.
type Writer struct {
	to      io.Writer
	encoder encoder
	buffer  []byte
}

// NewWriter returns a writer of a result with the given columns.
func NewWriter(to io.Writer, columns []string, o Options) *Writer {
	var e encoder
	switch o.Format {
	case Table:
		e = newTable(columns, o)
	case JSON, JSONL:
		e = newObjects(columns, o.Format == JSON)
	case Markdown:
		e = &markdown{columns: columns, null: o.null("")}
	case Line:
		e = newLines(columns, o.null("NULL"))
	case CSV, TSV, Raw:
		e = newDelimited(columns, o)
	}
	return &Writer{to, e, e.begin(nil)}
}

func (o Options) null(usual string) string {
	if o.Null != nil {
		return *o.Null
	}
	return usual
}

// Write writes some rows, if the format can before it has seen the rest.
func (w *Writer) Write(b *session.Block) error { return w.send(w.encoder.rows(w.buffer, b)) }

// Close ends a result that is complete.
func (w *Writer) Close() error { return w.send(w.encoder.end(w.buffer)) }

func (w *Writer) send(out []byte) (err error) {
	w.buffer = out[:0]
	if len(out) > 0 {
		_, err = w.to.Write(out)
	}
	return err
}
