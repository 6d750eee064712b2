// Package parquet writes blocks of rows as a Parquet file, with real types and
// without changing any value.
//
// Rows gather into a batch. While the next batch fills, each column of a full one
// becomes one compressed page, on all cores. Pages wait in memory until they make
// up a row group. The encodings and the metadata are those of parquet-go. Its own
// writer is not used, since it needs every type before it has seen a value.
//
// The package serves the flatsift command and the targets of a load. Its exported
// names may change in any release.
package parquet

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// The limits that bound memory. A batch or a row group ends when it reaches either of its two.
const (
	batchRows     = 64 << 10
	batchBytes    = 16 << 20
	rowGroupRows  = 512 << 10
	rowGroupBytes = 32 << 20 // compressed

	bytesPerCell = 9 // of a batch, without any text
)

// Column is a column of a file.
type Column struct {
	Name string
	// Declared is the flatfile column that the values come from. If it is nil,
	// their storage classes give the type.
	Declared *schema.Column
}

// Writer writes one file. After an error it must not be used, but for Discard.
type Writer struct {
	// Repeatable says that the caller can give all of the rows again. If a value
	// needs a wider type than the pages before it have, Write then goes on to find
	// the types of all columns, and Close returns a [*WidenedError]. Otherwise that
	// is what Write returns.
	Repeatable bool

	file    file
	columns []*column

	filling, spare *batch
	encoding       chan error // gives the outcome of the batch in the background; nil if there is none

	// These belong to the goroutine that encodes a batch.
	encoders    []encoder
	rowsEncoded int64
	rowsInGroup int64
	widened     *WidenedError
}

// NewWriter returns a writer of a file with the given columns. It writes nothing yet.
func NewWriter(to io.Writer, columns []Column) *Writer {
	taken := map[string]bool{}
	var made []*column
	for _, c := range columns {
		made = append(made, &column{name: distinctName(c.Name, taken), form: formOf(c.Declared)})
	}
	return newWriter(to, made)
}

// Again returns a writer for the same rows, which starts with the types that w ended with.
func (w *Writer) Again(to io.Writer) *Writer {
	var columns []*column
	for _, c := range w.columns {
		columns = append(columns, &column{name: c.name, form: c.form})
	}
	again := newWriter(to, columns)
	again.Repeatable = w.Repeatable
	return again
}

func newWriter(to io.Writer, columns []*column) *Writer {
	const entriesOfAll, entriesOfOne = 1 << 20, 8 << 10
	for _, c := range columns {
		c.dictionary.limit = min(entriesOfAll/len(columns), entriesOfOne)
	}
	return &Writer{
		file:     file{to: to},
		columns:  columns,
		filling:  newBatch(len(columns)),
		spare:    newBatch(len(columns)),
		encoders: make([]encoder, min(runtime.GOMAXPROCS(0), len(columns))),
	}
}

// distinctName numbers a name that is taken, since readers find columns by name.
func distinctName(name string, taken map[string]bool) string {
	distinct := name
	for n := 2; distinct == "" || taken[strings.ToLower(distinct)]; n++ {
		distinct = fmt.Sprintf("%s_%d", name, n)
	}
	taken[strings.ToLower(distinct)] = true
	return distinct
}

// Write adds the rows of a block, which it does not keep.
func (w *Writer) Write(b *cell.Block) error {
	w.filling.add(b)
	if w.filling.rows < batchRows && w.filling.size() < batchBytes {
		return nil
	}
	if err := w.wait(); err != nil {
		return err
	}
	full, done := w.filling, make(chan error, 1)
	w.filling, w.spare, w.encoding = w.spare, full, done
	w.filling.reset()
	go func() { done <- w.encode(full) }()
	return nil
}

// Close writes the rest of the file.
func (w *Writer) Close() error {
	if err := w.wait(); err != nil {
		return err
	}
	if err := w.encode(w.filling); err != nil {
		return err
	}
	if w.widened != nil {
		return w.widened
	}
	if err := w.endRowGroup(); err != nil {
		return err
	}
	return w.file.writeFooter(w.columns)
}

// Discard waits until nothing more is being written. It can be called after Close.
func (w *Writer) Discard() { _ = w.wait() }

// wait waits for the batch in the background.
func (w *Writer) wait() error {
	done := w.encoding
	if done == nil {
		return nil
	}
	w.encoding = nil
	return <-done
}

// encode adds a page to each column, and writes the row group if that fills it.
func (w *Writer) encode(b *batch) error {
	if b.rows == 0 {
		return nil
	}
	failures := make([]error, len(w.columns))
	w.eachColumn(func(e *encoder, i int) {
		failures[i] = e.addPage(w.columns[i], &b.columns[i], w.rowsEncoded)
	})
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	w.rowsEncoded += int64(b.rows)
	w.rowsInGroup += int64(b.rows)
	size := 0
	for _, c := range w.columns {
		size += c.chunk.compressedSize + len(c.dictionary.plain)
		w.widened = cmp.Or(w.widened, c.widened)
	}
	if w.widened != nil && !w.Repeatable {
		return w.widened
	}
	if w.rowsInGroup < rowGroupRows && size < rowGroupBytes {
		return nil
	}
	return w.endRowGroup()
}

// eachColumn shares the columns out among the encoders.
func (w *Writer) eachColumn(do func(e *encoder, column int)) {
	var next atomic.Int64
	var group sync.WaitGroup
	for i := range w.encoders {
		group.Go(func() {
			for {
				column := int(next.Add(1) - 1)
				if column >= len(w.columns) {
					return
				}
				do(&w.encoders[i], column)
			}
		})
	}
	group.Wait()
}

func (w *Writer) endRowGroup() error {
	var err error
	if w.rowsInGroup > 0 && w.widened == nil {
		err = w.file.writeRowGroup(w.columns, w.rowsInGroup, &w.encoders[0])
	}
	w.rowsInGroup = 0
	for _, c := range w.columns {
		c.chunk = chunk{}
		c.dictionary.reset()
	}
	return err
}
