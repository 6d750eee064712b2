// Package profile sums up each column of a flatfile table, in one reading of its
// files and in bounded memory. It returns data, and neither prints nor stores anything.
package profile

import (
	"cmp"
	"context"
	"errors"

	"github.com/flatsift/flatsift/vtab/session"
)

// Report is the profile of a table.
type Report struct {
	Columns []Column
	Tally   session.Tally
	Notes   []session.Note // on what inference could not settle
}

// Column sums up one column. All but Bad is over the table's good rows.
type Column struct {
	Name, Type string
	Nulls      int64
	Bad        int64 // the bad rows in which this column has a problem

	// Distinct counts the values other than NULL, under the column's collation.
	Distinct int64
	// Estimated says that the column had too many values to keep. Distinct is then
	// an estimate, usually within 2%, and Top is given only if it is certain.
	Estimated bool

	Min, Max session.Value
	Mean     session.Value // NULL unless the column holds numbers
	// Top is the most frequent value, or the least of several that are. It is NULL
	// if there are several values and none repeats.
	Top session.Value
}

// Options says how to run a profile. Its zero value is ready for use.
type Options struct {
	// Session is the connection to work on, for a caller that shows its progress
	// or reads standard input through it. If it is nil, Run opens one of its own.
	Session *session.Session
}

// Run profiles the files of a source as one table. If the context ends first, Run returns its error.
func Run(ctx context.Context, source session.Source, options Options) (Report, error) {
	s, done, err := session.OrInMemory(options.Session)
	if err != nil {
		return Report{}, err
	}
	defer done()
	const table = "flatsift profile" // a name that no user's table is likely to have
	if err := s.Create(table, source.Definition()); err != nil {
		return Report{}, err
	}
	report, err := Table(ctx, s, table)
	return report, cmp.Or(err, s.Exec("DROP TABLE temp."+session.Name(table)))
}

// Table is like Run for a flatfile table that a session already has.
func Table(ctx context.Context, s *session.Session, name string) (Report, error) {
	t, err := s.Table(name)
	if err != nil {
		return Report{}, err
	}
	// The interrupt also ends a wait for a pipe.
	stop := s.InterruptOnCancel(ctx)
	s.TakeReads()
	columns, err := read(ctx, t)
	reads := s.TakeReads()
	stop()
	if errors.Is(err, session.ErrInterrupted) {
		err = cmp.Or(ctx.Err(), err)
	}
	if err != nil {
		return Report{}, err
	}
	return Report{Columns: columns, Tally: reads[0].Tally, Notes: t.Notes()}, nil
}
