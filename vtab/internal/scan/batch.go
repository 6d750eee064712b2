package scan

import (
	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// slack is how far a buffer's capacity reaches past its data.
const slack = max(split.Slack, value.Slack)

// Batch is a run of parsed rows from one file. Its Rows are those that the
// request keeps.
type Batch struct {
	cell.Block
	Tally      record.Tally  // of its lines, kept or not
	Bad        []uint32      // its bad rows, kept or not
	FirstLine  int64         // the number of its first line
	Packed     []byte        // for the request's Stage to fill
	Skipped    []SkippedLine // if the request asks for them; the last batch of a file has its footer
	StartsFile bool          // no batch of its file comes before it

	chunk
	start, end int   // the part of the chunk that it covers
	short      bool  // the record at end runs past the chunk
	failure    error // about the record at end
	places     []place
	ready      chan struct{} // a worker has finished with it
}

// File returns the file that the batch is from.
func (b *Batch) File() *sniff.File { return b.file }

// Origin returns a row's _line and _raw, whether or not those columns were built.
func (b *Batch) Origin(row uint32) (line int64, raw []byte) {
	p := b.places[row]
	return b.FirstLine + int64(p.line), b.Data[p.start:p.end]
}

// SkippedLine is a line after the header that is not part of a row.
type SkippedLine struct {
	Kind   record.Skip
	Offset int64 // its number, less the batch's FirstLine
	Text   []byte
}

// place says where a row is.
type place struct {
	start, end uint32 // in the chunk
	line       uint32 // from the batch's first line
	state      state
}

// state says how far a row has been read.
type state uint8

const (
	isBad state = 1 << iota
	// isWritten marks a row that the plain reader parsed: all that is wanted of it
	// is in the Block. Of other rows, only the declared columns are.
	isWritten
)

// Verdicts says which rows a scan keeps: the good ones, the bad ones, or all.
type Verdicts uint8

// The kinds of row.
const (
	Good Verdicts = 1 << iota
	Bad
	All = Good | Bad
)

func (v Verdicts) keeps(s state) bool { return v>>(s&isBad)&1 != 0 }

// Stage is a caller's work on each batch, done in the goroutine that made the
// batch. Either function may be nil.
type Stage struct {
	// Filter may drop Rows, by the declared columns that were asked for.
	Filter func(b *Batch)
	// Finish sees the batch when all its columns are built, though _line still
	// counts from the batch's first line, as 0.
	Finish func(b *Batch)
}

// RejectColumns are the hidden columns that say where a bad row is and what is wrong with it.
var RejectColumns = [...]int{schema.File, schema.Line, schema.ErrorKind, schema.ErrorColumn, schema.Error, schema.Raw}

// Request says what a scan is to give.
type Request struct {
	Keep    Verdicts
	Columns []int // to build, by their place in the table, hidden columns first
	Skipped bool  // list the lines that are not rows
	// DescribeBad builds the RejectColumns for a batch's Bad rows too, in a scan that
	// keeps only the good ones.
	DescribeBad bool

	NewStage   func() Stage          // called for each worker; may be nil
	NewChecker func() record.Checker // likewise; nil if the table has no CHECK and no computed column
	// Interrupted is polled from any goroutine.
	Interrupted func() bool

	ChunkSize int  // 0 for the usual
	PlainOnly bool // leave every record to the plain reader, as a reference
}
