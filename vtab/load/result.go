package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/flatsift/flatsift/vtab/session"
)

// Result accounts for a load. Tally.Rows is Loaded + Updated + Ignored + Rejected.
// After a failure it tells what had been read by then, and Loaded, Updated and
// Ignored are 0.
type Result struct {
	Committed    bool     // the rows are in the table
	Files        []string // with globs expanded; empty if the option data gave the text
	SkippedFiles []string // left out under SkipIfLoaded; they are not among Files, and not counted
	Table        string   // as the target writes its name
	RejectsTable string   // "" if the target has none
	RejectsFile  string   // "" if none was written

	Tally    session.Tally // the lines and rows of all the files
	Loaded   int64         // added to the table
	Updated  int64         // changed a row of the table
	Ignored  int64         // left out, since their key was taken
	Rejected int64         // the bad rows, and those that were refused
	Refused  int64         // good rows that the table's own constraints kept out

	Notes []Note
}

// NoteKind says what a Note is about.
type NoteKind int

// The kinds of note.
const (
	Inference      NoteKind = iota // something that inference could not settle
	NoHeader                       // the file has no header, so its fields were taken in order
	MissingColumns                 // the file lacks columns, which took their defaults
	UnusedFields                   // the file has fields that no column took
)

// Note tells of something that did not stop the load, but may surprise.
type Note struct {
	Kind      NoteKind
	File      string       // "" for an Inference, and for the option data
	Names     []string     // the missing columns or the unused fields
	Inference session.Note // only for that kind
}

// String returns the note as a sentence. It may hold any text of the files.
func (n Note) String() string {
	switch n.Kind {
	case NoHeader:
		return fmt.Sprintf("no line of %s names the columns, so its fields were taken in order", fileLabel(n.File))
	case MissingColumns:
		return fmt.Sprintf("%s lacks %s, which took the default", fileLabel(n.File), nameList(n.Names))
	case UnusedFields:
		return fmt.Sprintf("%s has %s, which no column took", fileLabel(n.File), nameList(n.Names))
	default:
		return n.Inference.String()
	}
}

// note adds a note, unless a file that was given twice has made it already.
func (l *loader) note(note Note) {
	text := note.String()
	if !slices.ContainsFunc(l.notes, func(known Note) bool { return known.String() == text }) {
		l.notes = append(l.notes, note)
	}
}

func (l *loader) rejectedRows() int64 { return l.tally.Bad + l.refused }

// result accounts for what was read, as of a load that failed.
func (l *loader) result() Result {
	return Result{
		Files:        l.deliveredFiles(),
		SkippedFiles: l.skipped,
		Table:        l.table.Name,
		RejectsTable: l.table.RejectsName,
		Tally:        l.tally,
		Rejected:     l.rejectedRows(),
		Refused:      l.refused,
		Notes:        l.notes,
	}
}

func (l *loader) committedResult() Result {
	r := l.result()
	r.Committed = true
	r.Updated, r.Ignored = l.updated, l.ignored
	r.Loaded = r.Tally.Rows - r.Updated - r.Ignored - r.Rejected
	return r
}

// fileLabel names a file in a message. The text of the option data has no name.
func fileLabel(file string) string {
	if file == "" {
		return "data"
	}
	return file
}

func nameList(names []string) string {
	plain := make([]string, len(names))
	for i, name := range names {
		plain[i] = session.PlainName(name)
	}
	return strings.Join(plain, ", ")
}

// count returns a number with its noun, as in "1 row" and "1,200 rows".
func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(n) + " " + noun
}
