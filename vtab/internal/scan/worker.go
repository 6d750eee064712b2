package scan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// maxRows bounds a batch's memory when its lines are short.
func (r *Request) maxRows(layout *record.Layout) int {
	const rows, cells = 12 << 10, 320 << 10
	return max(min(rows*max(r.ChunkSize/chunkSize, 1), cells/len(layout.Source)), 1)
}

// builds reports whether any column is built for a row.
func (r *Request) builds(s state) bool { return r.DescribeBad || r.Keep.keeps(s) }

// worker turns chunks into batches. It belongs to one goroutine.
type worker struct {
	request *Request
	stage   Stage
	reader  record.Reader
	fast    fastPath

	batch    *Batch
	declared []int // the declared columns to build, by their place in the schema
	built    []int // all the columns to build, by their place in the table
	hidden   [schema.Hidden]bool
	stop     int // the batch takes no record that starts here or later,
	maxRows  int // nor after so many rows
	lines    int // so far

	keptNeedHidden bool // hidden columns are built for the rows that are kept
}

func newWorker(request *Request) *worker {
	w := &worker{request: request}
	if request.NewStage != nil {
		w.stage = request.NewStage()
	}
	return w
}

func (w *worker) close() {
	if w.reader.Checker != nil {
		w.reader.Checker.Close()
	}
}

// process makes b the batch of the records of its chunk from start, with the
// given columns. It reads about a chunk's size at most.
func (w *worker) process(b *Batch, start int, columns []int) {
	defer func() {
		if p := recover(); p != nil {
			b.Rows, b.failure = b.Rows[:0], fmt.Errorf("internal error: %v", p)
		}
	}()
	w.begin(b, start, columns)
	for w.wantsMore() {
		switch {
		case w.request.PlainOnly:
			w.readPlain()
		case w.fast.indexed:
			w.readRun()
		case w.fast.dialect.Ranges != nil:
			w.readFixed()
		case w.fast.spaced && w.reader.Clean:
			w.readSpaced()
		default:
			w.readLine()
		}
	}
	w.reserve()
	w.checkColumns()
	w.choose()
	if w.stage.Filter != nil {
		w.stage.Filter(b)
	}
	if w.keptNeedHidden {
		w.complete(b.Rows)
	}
	if w.request.DescribeBad {
		w.complete(b.Bad)
	}
	if w.stage.Finish != nil {
		w.stage.Finish(b)
	}
}

func (w *worker) begin(b *Batch, start int, columns []int) {
	layout := b.file.Layout
	if w.reader.Checker == nil && w.request.NewChecker != nil {
		w.reader.Checker = w.request.NewChecker()
	}
	w.reader.Layout = layout
	w.reader.Text = b.Text
	w.reader.Origin.File = b.file.Name
	w.batch = b
	w.lines = 0
	w.hidden = [schema.Hidden]bool{}
	w.built = append(w.built[:0], columns...)
	w.declared = w.declared[:0]
	for _, column := range layout.Evaluated {
		if !slices.Contains(w.built, schema.Hidden+column) {
			w.built = append(w.built, schema.Hidden+column)
		}
	}
	w.keptNeedHidden = slices.ContainsFunc(columns, func(column int) bool { return column < schema.Hidden })
	if w.request.DescribeBad {
		for _, column := range RejectColumns {
			if !slices.Contains(w.built, column) {
				w.built = append(w.built, column)
			}
		}
	}
	for _, column := range w.built {
		if column < schema.Hidden {
			w.hidden[column] = true
		} else {
			w.declared = append(w.declared, column-schema.Hidden)
		}
	}
	// Neither bound may depend on the columns: a batch can be made again with more.
	w.stop, w.maxRows = min(b.limit, start+2*w.request.ChunkSize), w.request.maxRows(layout)
	b.Reset(schema.Hidden + len(layout.Source))
	b.Source = b.Data
	b.Tally = record.Tally{}
	b.Bad = b.Bad[:0]
	b.places = b.places[:0]
	b.Packed = b.Packed[:0]
	b.Skipped = b.Skipped[:0]
	b.start = start
	b.end = start
	b.short = false
	b.failure = nil
	// The encoding is checked in one go, unless that is far more than the batch will read.
	w.reader.Clean = len(b.Data)-start <= 4*w.request.ChunkSize && !w.request.PlainOnly && layout.WellEncoded(b.Data[start:])
	w.fast.reset(layout)
}

func (w *worker) wantsMore() bool {
	b := w.batch
	return b.end < w.stop && len(b.places) < w.maxRows && !b.short && b.failure == nil
}

// reserve makes room in the Block for every row so far.
func (w *worker) reserve() {
	for _, column := range w.built {
		w.batch.Columns[column].Grow(len(w.batch.places))
	}
}

// locate tells the plain reader which line of the batch starts at an offset.
func (w *worker) locate(offset, line int) {
	w.reader.Origin.Offset = offset
	w.reader.Origin.Line = w.batch.FirstLine + int64(line)
}

// readPlain reads the next record with the plain reader.
func (w *worker) readPlain() {
	b := w.batch
	w.locate(b.end, w.lines)
	rows, err := w.reader.Next(b.end)
	if err != nil {
		b.short = errors.Is(err, record.ErrShort)
		if !b.short {
			b.failure = err
		}
		return
	}
	line := w.lines
	for _, row := range rows {
		if !row.SharesLine {
			lines := 1
			if row.Spans || row.Dialect.Newline != "" {
				lines = row.Dialect.Lines(b.Data[row.Start:row.Next])
			}
			b.Tally.Count(lines, row.Skip, &b.Tally.RowLines)
			line = w.lines
			w.lines += lines
		}
		b.end = row.Next
		if row.Skip == record.NotSkipped {
			b.places = append(b.places, place{start: uint32(row.Start), end: uint32(row.End), line: uint32(line)})
			w.write(uint32(len(b.places)-1), row)
		} else if w.request.Skipped {
			b.Skipped = append(b.Skipped, SkippedLine{Kind: row.Skip, Offset: int64(line), Text: b.Data[row.Start:row.End]})
		}
	}
}

// write stores the state of a row that the plain reader parsed, and its requested columns.
func (w *worker) write(index uint32, row *record.Row) {
	b := w.batch
	p := &b.places[index]
	p.state = isWritten
	if !row.Good() {
		p.state |= isBad
	} else if row.Repair != "" {
		b.Tally.Repaired++
	}
	if len(w.built) == 0 || !w.request.builds(p.state) {
		return
	}
	if int(index) >= len(b.Columns[w.built[0]].Kinds) {
		w.reserve()
	}
	for _, column := range w.declared {
		b.Set(schema.Hidden+column, index, row.Values[column])
	}
	text := func(column int, appendTo func([]byte) []byte) {
		if w.hidden[column] {
			start := len(b.Arena)
			b.Arena = appendTo(b.Arena)
			b.Columns[column].Put(index, cell.Text, b.Since(start))
		}
	}
	text(schema.Fields, func(out []byte) []byte { return w.reader.AppendFields(out, row) })
	if row.Good() {
		if row.Repair != "" {
			text(schema.Repair, func(out []byte) []byte { return append(out, row.Repair...) })
		}
		return
	}
	first := &row.Problems[0]
	text(schema.Error, func(out []byte) []byte { return w.reader.AppendError(out, row) })
	text(schema.ErrorKind, func(out []byte) []byte { return append(out, first.Kind.String()...) })
	if first.Column != record.NoColumn {
		text(schema.ErrorColumn, func(out []byte) []byte { return append(out, w.reader.Schema.Columns[first.Column].Name...) })
	}
}

// reparse has the plain reader parse a row that the fast path found, to get its
// problems or its fields.
func (w *worker) reparse(index uint32) {
	p := w.batch.places[index]
	w.locate(int(p.start), int(p.line))
	w.write(index, w.reader.ParseRecord(int(p.start), int(p.end)))
}

// choose lists the bad rows, and those that the request keeps.
func (w *worker) choose() {
	b, keep := w.batch, w.request.Keep
	rows := slices.Grow(b.Rows[:0], len(b.places))[:len(b.places)]
	bad := slices.Grow(b.Bad[:0], len(b.places))[:len(b.places)]
	kept, found := 0, 0
	for i := range b.places {
		s := b.places[i].state & isBad
		rows[kept], bad[found] = uint32(i), uint32(i)
		kept += int(keep >> s & 1)
		found += int(s)
	}
	b.Rows = rows[:kept]
	b.Bad = bad[:found]
	b.Tally.Rows = int64(len(b.places))
	b.Tally.Bad = int64(found)
}

// complete builds the hidden columns of some rows.
func (w *worker) complete(rows []uint32) {
	b := w.batch
	explain := w.hidden[schema.Error] || w.hidden[schema.ErrorKind] || w.hidden[schema.ErrorColumn]
	var name uint64
	if w.hidden[schema.File] {
		name = b.Keep([]byte(b.file.Name))
	}
	for _, index := range rows {
		p := b.places[index]
		if p.state&isWritten == 0 && (w.hidden[schema.Fields] || explain && p.state&isBad != 0) {
			w.reparse(index)
		}
		if w.hidden[schema.Raw] {
			b.Columns[schema.Raw].Put(index, cell.Text, cell.InSource(int(p.start), int(p.end-p.start)))
		}
		if w.hidden[schema.Line] {
			b.Columns[schema.Line].Put(index, cell.Integer, uint64(p.line))
		}
		if w.hidden[schema.File] && b.file.Name != "" {
			b.Columns[schema.File].Put(index, cell.Text, name)
		}
	}
}
