package shell

import (
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/shell/internal/report"
	"github.com/flatsift/flatsift/vtab/profile"
	"github.com/flatsift/flatsift/vtab/session"
)

// Profile prints a row for each column of the files.
func (s *Shell) Profile(files []string) error {
	table, d, err := oneTable(files, s.defaults)
	if err != nil {
		return err
	}
	return s.busy(func() error {
		if err := s.create(table, d); err != nil {
			return err
		}
		return s.profile(table, "flatsift check")
	})
}

func (s *Shell) dotProfile(arguments []string) error {
	table := arguments[0]
	if err := s.needFlatfile(table); err != nil {
		return err
	}
	return s.profile(table, ".errors")
}

// profile prints a table's profile. The checker is the command that would explain its bad rows.
func (s *Shell) profile(table, checker string) error {
	result, err := profile.Table(s.activity.context(), s.session, table)
	if err != nil {
		return err
	}
	to, options := s.results()
	options.MaxRows = 0
	names, rows := report.ProfileRows(result, s.onScreen() && options.Format == render.Table)
	if err := s.claimDestination(options.Format); err != nil {
		return err
	}
	w := render.NewWriter(to, names, options)
	defer w.Discard()
	if err := w.Write(rows); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	s.showNotes(table, result.Notes)
	if tally := result.Tally; tally.Bad > 0 {
		s.stderr.say(render.Yellow, fmt.Sprintf("note: the profile is of %s, and leaves out %s; %s says why",
			render.Count(tally.Rows-tally.Bad, "good row"), render.Count(tally.Bad, "bad row"), checker))
	}
	s.noteEstimates(result)
	return nil
}

func (s *Shell) noteEstimates(result profile.Report) {
	const mostNamed = 5
	var names []string
	for _, c := range result.Columns {
		if c.Estimated {
			names = append(names, render.Visible(session.PlainName(c.Name)))
		}
	}
	if len(names) == 0 {
		return
	}
	if len(names) > mostNamed {
		names = append(names[:mostNamed], "and "+render.Count(len(names)-mostNamed, "more column"))
	}
	s.stderr.say(render.Yellow, "note: too many values to keep in "+strings.Join(names, ", ")+
		": distinct is an estimate (~), usually within 2%, and top is given only where it is certain")
}
