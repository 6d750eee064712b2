// Package workbook writes blocks of rows as an Excel workbook of one sheet. Text
// is always a text cell, and never a formula.
//
// Rows are first checked and put aside in a temporary file, which is quick. So a
// result that Excel cannot hold is refused early, and the widths suit all rows.
//
// The package serves the flatsift command and the targets of a load. Its exported
// names may change in any release.
package workbook

import (
	"cmp"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// Options says how the sheet looks.
type Options struct {
	Sheet    string // its name, if not Sheet1
	NoHeader bool
}

// Writer writes one workbook. After an error it must not be used, but for Discard.
type Writer struct {
	to      io.Writer
	columns []string
	options Options

	spool   *spool // nil until the workbook is begun
	rows    int    // the header is one
	longest []int  // for each column, the characters of its longest value
}

// NewWriter returns a writer of a sheet with the given columns. Only Close writes anything.
func NewWriter(to io.Writer, columns []string, options Options) *Writer {
	options.Sheet = cmp.Or(options.Sheet, firstSheet)
	return &Writer{to: to, columns: columns, options: options, longest: make([]int, len(columns))}
}

// Write adds the rows of a block, which it does not keep.
func (w *Writer) Write(b *cell.Block) error {
	values := make([]cell.Value, len(w.columns))
	for _, row := range b.Rows {
		for column := range values {
			values[column] = b.Get(column, row)
		}
		if err := w.WriteRow(values); err != nil {
			return err
		}
	}
	return nil
}

// WriteRow adds one row, which it does not keep.
func (w *Writer) WriteRow(values []cell.Value) error {
	if err := w.begin(); err != nil {
		return err
	}
	if w.rows == excelize.TotalRows {
		return fmt.Errorf("a sheet holds %d rows with its header, and there are more; write fewer, or CSV or Parquet", excelize.TotalRows)
	}
	w.rows++
	for column, v := range values {
		if err := w.measure(column, v); err != nil {
			return fmt.Errorf("%s in row %d of the sheet %w", schema.Name(w.columns[column]), w.rows, err)
		}
	}
	return w.spool.add(values)
}

// begin opens the spool and adds the header, once.
func (w *Writer) begin() error {
	if w.spool != nil {
		return nil
	}
	if len(w.columns) > excelize.MaxColumns {
		return fmt.Errorf("a sheet holds %d columns, and there are %d", excelize.MaxColumns, len(w.columns))
	}
	var err error
	w.spool, err = newSpool()
	if err != nil || w.options.NoHeader {
		return err
	}
	names := make([]cell.Value, len(w.columns))
	for i, name := range w.columns {
		names[i] = cell.OfString(name)
	}
	return w.WriteRow(names)
}

// measure notes how wide a value is, and fails if no cell holds it.
func (w *Writer) measure(column int, v cell.Value) error {
	const charactersOfReal = 11 // the most that Excel shows
	characters := 0
	switch v.Kind {
	case cell.Null:
	case cell.Integer:
		characters = 2 // the first digit, and a sign
		for n := v.Int() / 10; n != 0; n /= 10 {
			characters++
		}
	case cell.Real:
		characters = charactersOfReal
	case cell.Text, cell.Blob:
		if err := checkText(v); err != nil {
			return err
		}
		characters = utf8.RuneCount(v.Bytes())
	}
	w.longest[column] = max(w.longest[column], characters)
	return nil
}

// Close writes the workbook.
func (w *Writer) Close() error {
	defer w.Discard()
	if err := w.begin(); err != nil {
		return err
	}
	book := excelize.NewFile()
	defer func() { _ = book.Close() }() // it removes the library's temporary file
	if err := w.fill(book); err != nil {
		return err
	}
	// The library would gather the whole archive in memory.
	book.SetZipWriter(func(io.Writer) excelize.ZipWriter { return newArchive(w.to) })
	return book.Write(io.Discard)
}

// Discard removes the temporary file. It can be called after Close.
func (w *Writer) Discard() {
	if w.spool != nil {
		w.spool.remove()
	}
}
