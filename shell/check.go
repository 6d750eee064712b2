package shell

import (
	"errors"

	"github.com/flatsift/flatsift/shell/internal/report"
	"github.com/flatsift/flatsift/vtab/check"
	"github.com/flatsift/flatsift/vtab/session"
)

// Check reports on the files' bad rows, and loads nothing.
func (s *Shell) Check(files, assertions []string) error {
	_, d, err := oneTable(files, s.defaults)
	if err != nil {
		return err
	}
	return s.busy(func() error {
		result, err := check.Run(s.activity.context(), session.Source{Options: d}, check.Options{Session: s.session, Assertions: assertions})
		if err != nil {
			return err
		}
		err = s.printCheck(result)
		if result.Failure != nil && errors.Is(err, result.Failure) { // the report is complete all the same
			return errors.Join(err, s.finishOutput(&s.output))
		}
		return err
	})
}

// printCheck prints a report, and returns ErrBadRows if it has any.
func (s *Shell) printCheck(result check.Report) (err error) {
	if s.wantsJSON() {
		err = printJSON(s, report.CheckDocument(result))
	} else {
		width, color := s.screen()
		err = s.print(report.CheckText(result, width, color))
	}
	if err == nil && result.Failure != nil {
		return result.Failure
	}
	if err == nil && result.Tally.Bad > 0 {
		return ErrBadRows
	}
	return err
}
