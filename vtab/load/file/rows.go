package file

import (
	"errors"
	"fmt"
	"io"

	"github.com/flatsift/flatsift/vtab/outfile/delimited"
	"github.com/flatsift/flatsift/vtab/outfile/parquet"
	"github.com/flatsift/flatsift/vtab/session"
)

// rowWriter writes the good rows in one format.
type rowWriter interface {
	Write(*session.Block) error
	Close() error
	Discard()
}

// writeRows fills the file. It calls giveRows, which gives all of them to d.writer.
func (d *destination) writeRows(giveRows func() error) error {
	if d.format == Parquet {
		return d.writeParquet(giveRows)
	}
	options := delimited.Options{Separator: ','}
	if d.format == TSV {
		options.Separator = '\t'
	}
	names := make([]string, len(d.columns))
	for i, c := range d.columns {
		names[i] = c.Name
	}
	encoder := delimited.NewEncoder(names, options)
	return d.writeWith(&textWriter{to: d.out, encoder: encoder, buffer: encoder.AppendHeader(nil)}, giveRows)
}

func (d *destination) writeWith(w rowWriter, giveRows func() error) error {
	d.writer = w
	if err := giveRows(); err != nil {
		return err
	}
	return w.Close()
}

// writeParquet starts again if a late value needs a wider type than the first rows got.
func (d *destination) writeParquet(giveRows func() error) error {
	columns := make([]parquet.Column, len(d.columns))
	for i := range d.columns {
		columns[i] = parquet.Column{Name: d.columns[i].Name, Declared: &d.columns[i]}
	}
	w := parquet.NewWriter(d.out, columns)
	w.Repeatable = !d.out.IsStream()
	for {
		err := d.writeWith(w, giveRows)
		if misfit, ok := errors.AsType[*parquet.MisfitError](err); ok {
			return fmt.Errorf("%s; declare the column as TEXT", misfit.Problem())
		}
		widened, ok := errors.AsType[*parquet.WidenedError](err)
		if !ok {
			return err
		}
		if !w.Repeatable {
			return fmt.Errorf("%s; write to a file, which can be started again with a wider type", widened.Problem())
		}
		if err := d.create(); err != nil {
			return err
		}
		w = w.Again(d.out)
	}
}

// textWriter is the rowWriter of CSV and TSV.
type textWriter struct {
	to      io.Writer
	encoder *delimited.Encoder
	buffer  []byte // what is not yet written
}

func (w *textWriter) Write(b *session.Block) error {
	w.buffer = w.encoder.AppendRows(w.buffer, b)
	return w.flush()
}

func (w *textWriter) Close() error { return w.flush() }

func (w *textWriter) Discard() {}

func (w *textWriter) flush() error {
	_, err := w.to.Write(w.buffer)
	w.buffer = w.buffer[:0]
	return err
}
