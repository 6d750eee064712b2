package shell

import (
	"cmp"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/shell/internal/report"
	"github.com/flatsift/flatsift/vtab/session"
)

// Sniff prints what is detected of a file, as a statement or as JSON.
func (s *Shell) Sniff(files []string) error {
	return s.busy(func() error { return s.sniff(files, s.defaults) })
}

func (s *Shell) sniff(files []string, d session.Definition) error {
	name, d, err := oneTable(files, d)
	if err != nil {
		return err
	}
	const table = "flatsift sniff" // a name that no user's table is likely to have
	if err := s.session.Create(table, d); err != nil {
		return err
	}
	about, err := s.session.Describe(table)
	if err == nil {
		err = s.printDetected(name, about)
	}
	return cmp.Or(err, s.session.Exec("DROP TABLE IF EXISTS temp."+session.Name(table)))
}

func (s *Shell) printDetected(name string, about *session.Description) error {
	for _, note := range about.Notes {
		s.stderr.say(render.Yellow, "note: "+render.Visible(note))
	}
	if s.wantsJSON() {
		return printJSON(s, report.SniffDocument(about))
	}
	return s.print(s.safe(about.Statement(name)) + "\n")
}

func (s *Shell) wantsJSON() bool { return s.format() == render.JSON || s.format() == render.JSONL }

// printJSON prints a report, which is indented unless the format is jsonl.
func printJSON[T report.Document](s *Shell, document T) error {
	text, err := report.JSON(document, s.format() == render.JSON)
	if err != nil {
		return err
	}
	return s.print(s.safe(text))
}
