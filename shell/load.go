package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/shell/internal/report"
	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/load/sqlite"
	"github.com/flatsift/flatsift/vtab/session"
)

// Load stores the files' good rows in a table, and the others in its rejects.
func (s *Shell) Load(files []string, flags LoadFlags) error {
	return s.busy(func() error { return s.load(files, s.defaults, flags) })
}

func (s *Shell) load(arguments []string, d session.Definition, flags LoadFlags) error {
	stem, d, err := oneTable(arguments, d)
	if err != nil {
		return err
	}
	options, err := flags.options()
	if err != nil {
		return err
	}
	hasOtherStem := func(argument string) bool { return parseFileArgument(argument).table != stem }
	if flags.Into == "" && slices.ContainsFunc(arguments, hasOtherStem) {
		return errors.New("the files go into one table; name it with --into")
	}
	files, err := s.session.Expand(d["filename"])
	if err != nil {
		return err
	}
	if err := s.reserveSources(files); err != nil {
		return err
	}
	options.Protected = s.reserved

	target := sqlite.Target{Session: s.session, Path: s.database, Table: cmp.Or(flags.Into, stem)}
	result, err := load.Run(s.activity.context(), load.Source{Options: d}, target, options)
	if result.Committed {
		s.stderr.say("", report.Load(result, options.RejectsFile))
		for _, note := range result.Notes {
			s.stderr.say(render.Yellow, "note: "+render.Visible(note.String()))
		}
	}
	switch {
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("nothing was loaded: %w", session.ErrInterrupted)
	case err == nil && result.Rejected > 0:
		return ErrBadRows
	}
	return err
}
