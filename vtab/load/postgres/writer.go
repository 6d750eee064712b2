package postgres

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// chunkBytes is about how much a chunk holds. It is enough that the round trips
// between two chunks do not count, and little enough to send again if one is refused.
const chunkBytes = 4 << 20

// chunk is a run of a file's rows.
type chunk struct {
	data    []byte // the good rows, in COPY's binary format
	rows    []sourceRow
	raw     []byte // their _raw, in case they are refused
	rejects []load.Reject
	size    int     // the bytes of the rejects
	outcome outcome // what the server made of the rows
}

// sourceRow is where a good row came from.
type sourceRow struct {
	line     int64
	from, to int // in chunk.raw
}

// outcome is what became of rows, apart from those that were simply added.
type outcome struct {
	updated, ignored int64
	refusals         []refusal // in the order of their rows
}

// refusal is why the server did not take a row.
type refusal struct {
	row                      int64 // its number in the stage, from 1
	column, reason, sqlState string
}

// fileWriter stores one file. It encodes a chunk while the server takes the one before.
type fileWriter struct {
	*destination
	file     *load.File
	fileName string
	encoders []*encoder

	filling, sending *chunk
	sent             chan error // gives the end of sending; nil if no chunk is on its way

	hasFunction bool // the function that inserts from the stage exists
	refusedLast bool // the server refused a row of the last chunk
}

func newFileWriter(d *destination, file *load.File) *fileWriter {
	w := &fileWriter{destination: d, file: file, filling: &chunk{}, sending: &chunk{}}
	for i, name := range file.Columns {
		e := newEncoder(d.table.column(name), d.zone, d.moneyScale)
		e.mayWiden = d.madeByLoad && file.Types[i].Fractions && e.declared == typeBigint
		w.encoders = append(w.encoders, e)
	}
	return w
}

func (w *fileWriter) write() error {
	err := w.file.Batches(w.addBatch)
	if err == nil {
		err = w.send()
	}
	if err != nil {
		if w.sent != nil { // the connection must be idle before it is closed
			return cmp.Or(err, <-w.sent)
		}
		return err
	}
	if err := w.wait(); err != nil {
		return err
	}
	if w.hierarchy != nil {
		return w.hierarchy.finishFile(w)
	}
	return nil
}

func (w *fileWriter) addBatch(batch *session.Block) error {
	for _, row := range batch.Rows {
		if w.fileName == "" {
			w.fileName = batch.Get(load.FileField, row).String()
		}
		if err := w.addRow(batch, row); err != nil {
			return err
		}
		if c := w.filling; len(c.data)+len(c.raw)+c.size >= chunkBytes {
			if err := w.send(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *fileWriter) addRow(batch *session.Block, row uint32) error {
	c := w.filling
	line, raw := batch.Get(load.LineField, row).Int(), batch.Get(load.RawField, row).Bytes()
	if problem := batch.Get(load.ErrorField, row); problem.Kind != session.Null {
		c.reject(load.Reject{
			File: w.fileName, Line: line, Error: problem.String(), Raw: string(raw),
			Kind: batch.Get(load.ErrorKindField, row).String(), Column: batch.Get(load.ErrorColumnField, row).String(),
		})
		return nil
	}
	data := binary.BigEndian.AppendUint16(c.data, uint16(len(w.encoders)))
	for i, e := range w.encoders {
		v := batch.Get(load.FirstValue+i, row)
		var problem error
		data, problem = e.appendField(data, v)
		if problem == nil {
			continue
		}
		if !errors.Is(problem, errOtherType) {
			w.refuse(c, line, raw, e.name, e.explain(v, problem))
			return nil
		}
		if err := w.changeType(i); err != nil {
			return err
		}
		return w.addRow(batch, row)
	}
	c.data = data
	c.rows = append(c.rows, sourceRow{line, len(c.raw), len(c.raw) + len(raw)})
	c.raw = append(c.raw, raw...)
	return nil
}

func (c *chunk) reject(r load.Reject) {
	const overhead = 100
	c.rejects = append(c.rejects, r)
	c.size += overhead + len(r.Error) + len(r.Raw)
}

// refuse rejects a good row that the table does not take.
func (w *fileWriter) refuse(c *chunk, line int64, raw []byte, column, reason string) {
	w.file.Refuse(line, raw, column, reason)
	c.reject(load.Reject{File: w.fileName, Line: line, Kind: load.ConstraintKind, Column: column, Error: reason, Raw: string(raw)})
}

// changeType gives one of the file's columns its otherType, which keeps the values
// that it has. If a view or a key forbids that, the column stays as it is for good.
func (w *fileWriter) changeType(i int) error {
	if err := w.send(); err != nil {
		return err
	}
	if err := w.wait(); err != nil {
		return err
	}
	e := w.encoders[i]
	e.mayWiden, e.zoneOpen = false, false
	changed := otherType[e.base]
	statements := []string{"ALTER TABLE " + w.table.sql() + " ALTER COLUMN " + quoteName(e.name) + " TYPE " + changed}
	if w.hasStage {
		statements = append(statements, "ALTER TABLE "+stage+" ALTER COLUMN "+e.staged()+" TYPE "+changed)
	}
	isForbidden := func(sqlState string) bool { return sqlState[:2] == "0A" || sqlState[:2] == "42" }
	done, err := w.db.try(isForbidden, func() error { return w.db.exec(statements...) })
	if !done {
		return err
	}
	e.base, e.declared = changed, changed
	w.encoders[i] = newEncoder(e.column, w.zone, w.moneyScale)
	// The loader shares these columns, and logs their types.
	w.description.Columns[e.place].Type = changed
	return nil
}

// send starts to store the chunk that is being filled, once the one before is stored.
func (w *fileWriter) send() error {
	if err := w.wait(); err != nil {
		return err
	}
	w.filling, w.sending = w.sending, w.filling
	sent := make(chan error, 1)
	w.sent = sent
	go func() { sent <- w.store(w.sending) }()
	return nil
}

// wait lets the server finish the chunk that it has, and accounts for its rows.
func (w *fileWriter) wait() error {
	if w.sent == nil {
		return nil
	}
	err := <-w.sent
	w.sent = nil
	if err != nil {
		return err
	}
	c := w.sending
	w.file.CountUpdated(c.outcome.updated)
	w.file.CountIgnored(c.outcome.ignored)
	for _, r := range c.outcome.refusals {
		row := c.rows[r.row-1]
		w.refuse(c, row.line, c.raw[row.from:row.to], r.column, r.reason)
	}
	if !w.hierarchy.isStaging() {
		err = w.storeRejects(c.rejects)
	}
	*c = chunk{data: c.data[:0], rows: c.rows[:0], raw: c.raw[:0], rejects: c.rejects[:0]}
	return err
}

// store gives a chunk to the server, and sets its outcome. It runs beside the reading of the file.
func (w *fileWriter) store(c *chunk) error {
	if len(c.rows) == 0 {
		return nil
	}
	if w.hierarchy != nil {
		return w.hierarchy.store(w, c)
	}
	// Where one chunk had a refusal, the next is likely to have one.
	expectsRefusal := w.refusedLast
	if w.canCopy() && !expectsRefusal {
		done, err := w.copyDirectly(c)
		if done || err != nil {
			return err
		}
		expectsRefusal = true
	}
	if err := w.stageChunk(c); err != nil {
		return err
	}
	var err error
	c.outcome, err = w.insertStaged(1, int64(len(c.rows)), expectsRefusal)
	if err != nil {
		return err
	}
	w.refusedLast = len(c.outcome.refusals) > 0
	return w.db.exec("TRUNCATE " + stage + " RESTART IDENTITY")
}

func (w *fileWriter) canCopy() bool {
	needsCast := slices.ContainsFunc(w.encoders, func(e *encoder) bool { return !e.direct })
	return w.file.OnConflict == load.RejectConflicts && !w.table.rowSecurity && !needsCast
}

// copyDirectly copies a chunk into the table. It stores nothing unless the table takes every row.
func (w *fileWriter) copyDirectly(c *chunk) (bool, error) {
	return w.db.try(isRefusal, func() error {
		taken, err := w.db.copyIn(w.table.sql(), w.file.Columns, bytes.NewReader(c.data))
		if err == nil && taken < int64(len(c.rows)) {
			return errRowIgnored
		}
		return err
	})
}
