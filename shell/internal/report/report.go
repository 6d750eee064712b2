// Package report words the results of load and check for a person, and gives
// their JSON. It returns text and prints nothing.
package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/session"
)

// Files names one file, or counts several. Text given with --data has no file
// name, and is called "data".
func Files(files []string) string {
	switch {
	case len(files) > 1:
		return render.Count(len(files), "file")
	case len(files) == 0 || files[0] == "":
		return "data"
	}
	return render.Visible(files[0])
}

// Lines accounts for every line, as in "12 lines = 10 rows + 1 header + 1 blank".
func Lines(t session.Tally) string {
	rows := render.Count(t.Rows, "row")
	if t.RowLines != t.Rows {
		rows = humanize.Comma(t.RowLines) + " holding " + rows
	}
	parts := []string{rows}
	skipped := []struct {
		kind  string
		lines int64
	}{{"header", t.Header}, {"title", t.Title}, {"blank", t.Blank}, {"comment", t.Comment}, {"other", t.Other}, {"footer", t.Footer}}
	for _, s := range skipped {
		if s.lines > 0 {
			parts = append(parts, humanize.Comma(s.lines)+" "+s.kind)
		}
	}
	return render.Count(t.Lines(), "line") + " = " + strings.Join(parts, " + ")
}

// Rows accounts for every row, as in "10 rows = 8 good (1 repaired) + 2 bad".
func Rows(t session.Tally) string {
	return fmt.Sprintf("%s = %s good%s + %s bad", render.Count(t.Rows, "row"), humanize.Comma(t.Rows-t.Bad), Repaired(t), humanize.Comma(t.Bad))
}

// Repaired returns " (3 repaired)", or "" if no row was.
func Repaired(t session.Tally) string {
	if t.Repaired == 0 {
		return ""
	}
	return " (" + humanize.Comma(t.Repaired) + " repaired)"
}
