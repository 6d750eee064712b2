package load

import (
	"io"
	"iter"
)

// Options says how to load. The zero value fills a table that is new or empty.
type Options struct {
	Mode       Mode
	OnConflict OnConflict
	IfLoaded   IfLoaded

	// Assertions are queries over the table source, which shows all the rows of the
	// files, good and bad. Each must give a true value, or nothing is loaded.
	Assertions []string
	// MinRows fails a load that has fewer good rows. If it is nil, the least is 1
	// under Replace, and otherwise 0.
	MinRows *int64
	// StrictHeader fails a load unless each file's header names exactly the columns.
	StrictHeader bool

	// RejectsFile names a file that gets the rejected lines in their own bytes, so
	// that they can be fixed and appended. It appears if the load succeeds, and
	// also if it has rejects and fails because of its rows.
	RejectsFile string
	// RejectsFormat, unless it is nil, writes RejectsFile in place of those lines.
	RejectsFormat RejectsFormat
	// Overwrite lets RejectsFile replace a file, but never a source or a database.
	Overwrite bool
	// Protected lists other files that must not be replaced.
	Protected []string
}

// RejectsFormat writes a report of a load's rejects, which come in the order of
// their files and lines.
type RejectsFormat func(w io.Writer, rejects iter.Seq[Reject]) error

// Mode says what happens to the rows that the table already has.
type Mode int

// The modes.
const (
	RequireEmpty Mode = iota // fail with ErrHasRows if there are any
	Append                   // keep them
	Replace                  // delete them, and the table's rejects
)

// OnConflict says what a row does whose value of a unique key is taken, be it by
// an old row or by an earlier one of the same load.
type OnConflict int

// The ways to meet a conflict.
const (
	// RejectConflicts makes the row a reject of the kind constraint.
	RejectConflicts OnConflict = iota
	// UpdateConflicts gives the row in the table the values of the columns that the
	// file has. A row whose keys are taken by two different rows is rejected.
	UpdateConflicts
	// IgnoreConflicts leaves the row out, and only counts it.
	IgnoreConflicts
)

// IfLoaded says what happens to a file whose content has put rows into the table
// since that was last empty or replaced, or stands earlier in the same load.
type IfLoaded int

// The ways to meet a second delivery.
const (
	FailIfLoaded   IfLoaded = iota // fail with ErrAlreadyLoaded
	SkipIfLoaded                   // leave the file out, and list it in Result.SkippedFiles
	AppendIfLoaded                 // load it again
)
