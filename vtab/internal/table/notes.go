package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
)

// Note tells of something that inference could not settle, such as why a column
// that is mostly numbers stays TEXT.
type Note = sniff.Note

// Notes returns the notes on the table, without reading its file again.
func (t *Table) Notes() []Note {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.notes)
}

// Sentences returns the notes that a user would want to be told, in words.
func Sentences(notes []Note) (sentences []string) {
	for _, note := range notes {
		if note.Notable() {
			sentences = append(sentences, note.String())
		}
	}
	return sentences
}

// notesFor returns the notes on the table as a whole, and on the columns that a plan reads.
func (t *Table) notesFor(p *plan.Plan) (notes []Note) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, note := range t.notes {
		column := schema.Hidden + t.schema.Index(note.Column)
		if note.Column == "" || slices.Contains(p.Columns, column) || p.Wide && column >= plan.FirstUntracked {
			notes = append(notes, note)
		}
	}
	return notes
}

// noteUnused notes what the table leaves out of a file without having been told to: a
// line of totals, and fields that no inferred column takes.
func (t *Table) noteUnused(name string, layout *record.Layout) {
	if layout.Schema.Footer != t.given.Footer {
		if lines := layout.Schema.SkipFooter; lines > 1 {
			t.noteLayout(fmt.Sprintf("the last %d lines of %s hold totals and footnotes, and are skipped (set skip_footer = 0 to keep them)", lines, name))
		} else {
			t.noteLayout(fmt.Sprintf("the last line of %s holds totals, and is skipped (set skip_footer = 0 to keep it)", name))
		}
	}
	if unused := layout.Unused(); t.sample != nil && len(unused) > 0 {
		t.noteLayout(fmt.Sprintf("%s has %q, which no column takes (declare the columns, with OPTIONAL)", name, strings.Join(unused, ", ")))
	}
}

// noteLayout adds a note on how a file is laid out, unless there are enough of them.
func (t *Table) noteLayout(reason string) {
	const most = 10
	t.mu.Lock()
	defer t.mu.Unlock()
	others := 0
	for _, note := range t.notes {
		if note.Reason == reason {
			return
		}
		if note.Cause == sniff.FileLayout {
			others++
		}
	}
	if others < most {
		t.notes = append(t.notes, Note{Cause: sniff.FileLayout, Reason: reason})
	}
}
