package table

import (
	"math"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// diversion gives away the bad rows of a pass that keeps only the good ones. It
// follows the reader of the good rows, so that both can be stored in file order.
type diversion struct {
	badRow func(fields []cell.Value) error
	batch  *scan.Batch // that is being read, or nil
	given  int         // how many of its bad rows badRow has had
	fields []cell.Value
}

// Divert makes a pass over only the good rows give the others to badRow, in order,
// so that one reading of the files finds both. The fields are the values of the
// scan.RejectColumns, and expire with the call. A badRow of nil ends that.
func (t *Table) Divert(badRow func(fields []cell.Value) error) {
	t.diversion = nil
	if badRow != nil {
		t.diversion = &diversion{badRow: badRow}
	}
}

// CurrentRow returns the scan.RejectColumns of the good row that the cursor of a
// diverted pass is at. It first gives away the bad rows that come before.
func (t *Table) CurrentRow() ([]cell.Value, error) {
	b := t.diversion.batch
	row := b.Rows[b.Current]
	if err := t.diversion.giveBefore(row); err != nil {
		return nil, err
	}
	var hidden [schema.Hidden]cell.Value
	line, raw := b.Origin(row)
	hidden[schema.Line] = cell.OfInt(line)
	hidden[schema.Raw] = cell.OfText(raw)
	if name := b.File().Name; name != "" {
		hidden[schema.File] = cell.OfString(name)
	}
	var fields []cell.Value
	for _, column := range scan.RejectColumns {
		fields = append(fields, hidden[column])
	}
	return fields, nil
}

// begin turns to the next batch. It does nothing if d is nil.
func (d *diversion) begin(b *scan.Batch) {
	if d != nil {
		d.batch, d.given = b, 0
	}
}

// finishBatch gives away the rest of the batch's bad rows. It does nothing if d is nil.
func (d *diversion) finishBatch() error {
	if d == nil || d.batch == nil {
		return nil
	}
	return d.giveBefore(math.MaxUint32)
}

func (d *diversion) giveBefore(row uint32) error {
	for b := d.batch; d.given < len(b.Bad) && b.Bad[d.given] < row; d.given++ {
		d.fields = d.fields[:0]
		for _, column := range scan.RejectColumns {
			d.fields = append(d.fields, b.Get(column, b.Bad[d.given]))
		}
		if err := d.badRow(d.fields); err != nil {
			return err
		}
	}
	return nil
}
