package exec

import (
	"cmp"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/scan"
)

// evaluator evaluates expressions for one goroutine.
type evaluator struct {
	block *cell.Block
	frame *frame
	size  int // of a vector that holds all of the block's Rows

	memos map[*Ask]*memo
	room  []byte
	err   error // the first failure; the values since then mean nothing
}

// frame is the memory that the results for one block take. It is reused for the next.
type frame struct {
	vectors     []*cell.Vector
	rows        [][]uint32
	usedVectors int
	usedRows    int
}

func newEvaluator() *evaluator {
	return &evaluator{memos: map[*Ask]*memo{}, room: make([]byte, 0, 256)}
}

// begin turns to a block whose Rows ascend, and frees all that the frame held.
func (e *evaluator) begin(b *cell.Block, f *frame) {
	e.block, e.frame, e.size = b, f, 0
	if len(b.Rows) > 0 {
		e.size = int(b.Rows[len(b.Rows)-1]) + 1
	}
	f.usedVectors, f.usedRows = 0, 0
}

// newVector returns a vector whose content is unspecified.
func (e *evaluator) newVector() *cell.Vector {
	f := e.frame
	if f.usedVectors == len(f.vectors) {
		f.vectors = append(f.vectors, &cell.Vector{})
	}
	v := f.vectors[f.usedVectors]
	f.usedVectors++
	v.Kinds, v.Bits = resize(v.Kinds, e.size), resize(v.Bits, e.size)
	return v
}

// newRows returns room for so many numbers.
func (e *evaluator) newRows(count int) []uint32 {
	f := e.frame
	if f.usedRows == len(f.rows) {
		f.rows = append(f.rows, nil)
	}
	f.rows[f.usedRows] = resize(f.rows[f.usedRows], count)
	f.usedRows++
	return f.rows[f.usedRows-1]
}

// filter drops the block's rows for which one of the conditions is not true.
func (e *evaluator) filter(b *cell.Block, f *frame, conditions []Expr) {
	for _, condition := range conditions {
		e.begin(b, f)
		v, kept := condition.evaluate(e, b.Rows), 0
		for _, row := range b.Rows {
			b.Rows[kept] = row
			kept += truth(v, row)
		}
		b.Rows = b.Rows[:kept]
	}
}

func (e *evaluator) fail(err error) { e.err = cmp.Or(e.err, err) }

func (e *evaluator) close() {
	for _, m := range e.memos {
		m.oracle.Close()
	}
}

// Query is the rows of a table that meet some conditions.
type Query struct {
	Keep    scan.Verdicts
	Width   int   // of the table, hidden columns included
	Columns []int // all that are read, by the conditions too
	// Conditions read only declared columns, and are tested before the hidden ones
	// are built. LateConditions are tested after.
	Conditions, LateConditions []Expr
}

// Selection returns the rows of a query whose conditions ask no Oracle, and are
// not late. Only the given columns are kept.
func (q *Query) Selection(columns []int) Selection {
	s := Selection{keep: q.Keep, width: q.Width, columns: columns, tested: q.Columns}
	s.newFilter = func() func(*scan.Batch) {
		e, f := newEvaluator(), &frame{}
		return func(b *scan.Batch) { e.filter(&b.Block, f, q.Conditions) }
	}
	return s
}
