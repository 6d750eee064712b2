package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// Load is the JSON of load.
type Load struct {
	OK           bool     `json:"ok"`
	Error        *string  `json:"error"`
	Lines        int64    `json:"lines"`
	Rows         int64    `json:"rows"`
	Loaded       int64    `json:"loaded"`
	Updated      int64    `json:"updated"`
	Ignored      int64    `json:"ignored"`
	Rejected     int64    `json:"rejected"`
	Repaired     int64    `json:"repaired"`
	SkippedFiles []string `json:"skipped_files"`
	Notes        []string `json:"notes"`
}

// LoadDocument returns the JSON of a load. Failure is nil if it succeeded.
func LoadDocument(r load.Result, failure error) Load {
	document := Load{
		OK: failure == nil, Lines: r.Tally.Lines(), Rows: r.Tally.Rows, Repaired: r.Tally.Repaired,
		Loaded: r.Loaded, Updated: r.Updated, Ignored: r.Ignored, Rejected: r.Rejected,
		SkippedFiles: append([]string{}, r.SkippedFiles...), Notes: []string{},
	}
	if failure != nil {
		message := failure.Error()
		document.Error = &message
	}
	for _, note := range r.Notes {
		document.Notes = append(document.Notes, note.String())
	}
	return document
}

// LoadText accounts for a load's lines and rows, and says where its rejects are.
// ToFile says that the target is a file, to which nothing can be appended.
func LoadText(r load.Result, options load.Options, toFile bool) string {
	var lines []string
	for _, file := range r.SkippedFiles {
		lines = append(lines, render.Visible(file)+": skipped, since its content was already loaded")
	}
	if len(r.SkippedFiles) > 0 && len(r.Files) == 0 {
		return strings.Join(lines, "\n")
	}
	lines = append(lines, Files(r.Files)+": "+Lines(r.Tally), loadedRows(r))
	if r.Rejected > 0 && r.RejectsTable != "" {
		lines = append(lines, "see them with: SELECT _line, _error, _raw FROM "+render.Visible(tableLabel(r.RejectsTable))+";")
	}
	switch {
	case r.Rejected == 0 || r.RejectsFile == "":
	case !toFile && options.RejectsFormat == nil:
		lines = append(lines, fmt.Sprintf("or fix %s, and load it with the same flags and %s --append%s",
			render.Visible(r.RejectsFile), render.Visible(session.Flag("into", r.Table)), guardsToDrop(options)))
	default:
		lines = append(lines, RejectsFile(r))
	}
	return strings.Join(lines, "\n")
}

// guardsToDrop names the flags that hold for a whole delivery, and not for its rejects.
func guardsToDrop(options load.Options) string {
	var flags []string
	if len(options.Assertions) > 0 {
		flags = append(flags, "--assert")
	}
	if options.MinRows != nil && *options.MinRows > 1 {
		flags = append(flags, "--min-rows")
	}
	if len(flags) == 0 {
		return ""
	}
	return ", but without " + strings.Join(flags, " and ")
}

// RejectsFile says where the rejects of a load were written.
func RejectsFile(r load.Result) string { return "the rejects are in " + render.Visible(r.RejectsFile) }

// tableLabel quotes a name that needs it. One with a dot is taken as a file, or as schema.table.
func tableLabel(name string) string {
	if strings.Contains(name, ".") {
		return name
	}
	return session.PlainName(name)
}

func loadedRows(r load.Result) string {
	text := fmt.Sprintf("%s = %s loaded into %s%s", render.Count(r.Tally.Rows, "row"), humanize.Comma(r.Loaded),
		render.Visible(tableLabel(r.Table)), Repaired(r.Tally))
	if r.Updated > 0 {
		text += " + " + humanize.Comma(r.Updated) + " updated"
	}
	if r.Ignored > 0 {
		text += " + " + humanize.Comma(r.Ignored) + " ignored"
	}
	text += " + " + humanize.Comma(r.Rejected) + " rejected"
	if r.Refused > 0 {
		text += fmt.Sprintf(" (%s by the table's constraints)", humanize.Comma(r.Refused))
	}
	return text
}
