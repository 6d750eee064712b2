// Package load puts the good rows of flat files into a table, and accounts for
// all the others. A load takes effect as a whole or not at all.
//
// This package does what is the same for every destination: it chooses the
// columns, counts the rows, writes the rejects file and applies the guards. A
// [Target] only stores rows. Each kind has a package of its own below this one,
// so that a program links only those that it uses.
package load

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/flatsift/flatsift/vtab/internal/assertion"
	"github.com/flatsift/flatsift/vtab/outfile"
	"github.com/flatsift/flatsift/vtab/session"
)

// Source is the files to load, and the table options to read them with.
type Source = session.Source

// The failures that errors.Is tells apart.
var (
	// ErrHasRows is a load under RequireEmpty into a table that has rows.
	ErrHasRows = errors.New("has rows")
	// ErrAlreadyLoaded is a second delivery under FailIfLoaded.
	ErrAlreadyLoaded = errors.New("already loaded")
	// ErrAssertion is one of Options.Assertions that does not hold.
	ErrAssertion = assertion.ErrFalse
)

// Run loads the source into the target, in one transaction. Rejected rows are no
// error: the Result counts them. Cancelling ctx undoes the load, and the error
// then wraps the context's cause.
//
// After an error nothing was loaded, unless Result.Committed is true. That
// happens only if the rejects file could not be put in its place.
func Run(ctx context.Context, source Source, target Target, options Options) (Result, error) {
	destination, err := target.Open(ctx)
	if err != nil {
		return Result{}, err
	}
	defer destination.Close()
	result, err := runOn(ctx, source, destination, options)
	if again, ok := errors.AsType[*StartOver](err); ok {
		return Run(ctx, source, again.Target, options)
	}
	return result, err
}

func runOn(ctx context.Context, source Source, destination Destination, options Options) (Result, error) {
	l := &loader{
		ctx:          ctx,
		destination:  destination,
		session:      destination.Session(),
		tableOptions: source.Definition(),
		options:      options,
		startedAt:    time.Now().UTC().Format(time.DateTime),
		currencies:   map[string]string{},
	}
	files, err := l.findFiles()
	if err != nil {
		return Result{}, err
	}
	if options.RejectsFile != "" {
		l.rejects, err = createRejectsFile(l.session, files, options)
		if err != nil {
			return Result{}, err
		}
		defer l.rejects.close()
	}
	l.sources = files
	if err := l.loadAndCommit(); err != nil {
		result := l.result()
		failure := fmt.Errorf("nothing was loaded: %w", err)
		return result, errors.Join(failure, l.placeRejects(&result))
	}
	result := l.committedResult()
	if err := l.placeRejects(&result); err != nil {
		return result, fmt.Errorf("the load is done, but its rejects file is not: %w", err)
	}
	return result, nil
}

// placeRejects puts the rejects file in its place, if one is ready.
func (l *loader) placeRejects(result *Result) error {
	if !l.rejectsReady {
		return nil
	}
	if err := l.rejects.file.Commit(); err != nil {
		return err
	}
	result.RejectsFile = l.options.RejectsFile
	return nil
}

// findFiles expands the globs. It returns no files if the option data gives the text.
func (l *loader) findFiles() ([]string, error) {
	files, err := l.session.Expand(l.tableOptions["filename"])
	if err != nil {
		return nil, err
	}
	for _, database := range l.session.DatabaseFiles() {
		for _, file := range files {
			if outfile.SameFile(file, database) {
				return nil, fmt.Errorf("%s cannot be both a source and the database", file)
			}
		}
	}
	return files, nil
}

// loadAndCommit runs the transaction. If it fails, closing the destination undoes it.
func (l *loader) loadAndCommit() error {
	stopWatching := l.session.InterruptOnCancel(l.ctx)
	err := l.loadAll()
	// An interrupt during the commit would leave it unclear what happened.
	stopWatching()
	if l.ctx.Err() != nil {
		l.rejectsReady = false
		return context.Cause(l.ctx)
	}
	if err != nil || len(l.deliveries) == 0 {
		return err
	}
	if err := l.destination.Commit(); err != nil {
		l.rejectsReady = false
		return err
	}
	return nil
}
