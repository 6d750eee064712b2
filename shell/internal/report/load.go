package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// Load accounts for a load's lines and rows, and says where its rejects are.
// RejectsFile is "" if none was written.
func Load(r load.Result, rejectsFile string) string {
	rows := fmt.Sprintf("%s = %s loaded into %s%s + %s rejected", render.Count(r.Tally.Rows, "row"), humanize.Comma(r.Loaded),
		render.Visible(session.PlainName(r.Table)), Repaired(r.Tally), humanize.Comma(r.Rejected))
	if r.Refused > 0 {
		rows += fmt.Sprintf(" (%s by the table's constraints)", humanize.Comma(r.Refused))
	}
	lines := []string{Files(r.Files) + ": " + Lines(r.Tally), rows}
	if r.Rejected > 0 {
		lines = append(lines, "see them with: SELECT _line, _error, _raw FROM "+render.Visible(session.PlainName(r.RejectsTable))+";")
	}
	if r.Rejected > 0 && rejectsFile != "" {
		lines = append(lines, fmt.Sprintf("or fix %s, and load it with the same flags and %s --append",
			render.Visible(rejectsFile), render.Visible(session.Flag("into", r.Table))))
	}
	return strings.Join(lines, "\n")
}
