// Package check finds what is wrong with flat files. It accounts for every line,
// groups the bad rows, and tries which options would recover them. It returns data,
// and neither prints nor stores anything.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/flatsift/flatsift/vtab/internal/assertion"
	"github.com/flatsift/flatsift/vtab/session"
)

// Options says how to run a check. Its zero value is ready for use.
type Options struct {
	// Session is the connection to work on, for a caller that shows its progress
	// or reads standard input through it. If it is nil, Run opens one of its own.
	Session *session.Session
	// Assertions are queries over the table source, which shows all the rows. One
	// that gives no true value is the report's Failure.
	Assertions []string
}

// Run checks the files of a source as one table. Bad rows are no error: they are
// in the report. The files are read once, and again for each remedy that is tried.
// If the context ends first, Run returns its error.
func Run(ctx context.Context, source session.Source, options Options) (Report, error) {
	s, done, err := session.OrInMemory(options.Session)
	if err != nil {
		return Report{}, err
	}
	defer done()
	return run(ctx, s, func(c *checker) error { return c.checkFiles(source.Definition(), options.Assertions) })
}

// checkFiles reads every row, and only then applies max_errors and the assertions.
func (c *checker) checkFiles(limited session.Definition, assertions []string) error {
	given := limited.Set("max_errors")
	if err := limited.CheckErrors(0, 0); err != nil { // the limit cannot be read
		return err
	}
	var failure error
	if len(assertions) > 0 {
		err := assertion.WithTable(c.ctx, c.session, given, func() error {
			if err := assertion.Validate(c.session, assertions); err != nil {
				return err
			}
			return assertion.Run(c.session, assertions)
		})
		if err != nil && !errors.Is(err, assertion.ErrFalse) {
			return err
		}
		failure = err
	}
	err := c.withTable(given, func(table string, about *session.Description) error { return c.check(table, given, about) })
	c.report.Failure = cmp.Or(limited.CheckErrors(c.report.Tally.Bad, c.report.Tally.Rows), failure)
	return err
}

// Table is like Run for a flatfile table that a session already has.
func Table(ctx context.Context, s *session.Session, name string) (Report, error) {
	return run(ctx, s, func(c *checker) error {
		about, err := s.Describe(name)
		if err != nil {
			return err
		}
		if about.Declared.Get("max_errors") != "" { // the table itself would stop at it
			return c.checkFiles(about.Declared, nil)
		}
		return c.check(name, about.Declared, about)
	})
}

// checker is one check in progress.
type checker struct {
	ctx     context.Context
	session *session.Session
	tables  int // how many withTable has made
	report  Report
}

// run gives work a checker whose statements are interrupted when the context ends.
func run(ctx context.Context, s *session.Session, work func(*checker) error) (Report, error) {
	if err := ctx.Err(); err != nil {
		return Report{}, err
	}
	c := &checker{ctx: ctx, session: s}
	stopWatching := s.InterruptOnCancel(ctx)
	err := work(c)
	stopWatching()
	if errors.Is(err, session.ErrInterrupted) {
		err = cmp.Or(ctx.Err(), err)
	}
	if err != nil {
		return Report{}, err
	}
	return c.report, nil
}

// check fills in the report on a table that was made from the given definition.
func (c *checker) check(table string, given session.Definition, about *session.Description) error {
	c.report = Report{Files: about.Files, Detected: about.Detected}
	if about.Header != nil {
		c.report.HeaderLine = about.HeaderLine
	}
	seen, err := c.groupBadRows(table, about)
	if err != nil {
		return err
	}
	c.report.Notes = session.Sentences(c.session.Notes(table))
	if c.report.Tally.Bad > 0 {
		c.report.Remedies, err = c.findRemedies(table, given, about, seen)
		if err != nil {
			return err
		}
	}
	duplicates, err := c.findDuplicates(table, about)
	c.report.addDuplicates(duplicates)
	return err
}

// withTable makes a temporary table for the length of a call.
func (c *checker) withTable(d session.Definition, use func(table string, about *session.Description) error) error {
	c.tables++
	table := fmt.Sprint("flatsift check ", c.tables)
	return c.session.WithTable(c.ctx, table, d, func(about *session.Description) error { return use(table, about) })
}

// scan runs a query that reads one table, and returns that table's tally.
func (c *checker) scan(sql string, arguments []session.Value, each func(row []session.Value) error) (session.Tally, error) {
	return c.session.Scan(c.ctx, func() error { return c.session.Each(sql, arguments, each) })
}
