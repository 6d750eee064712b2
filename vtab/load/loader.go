package load

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/assertion"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/session"
)

// loader is one load: any number of files into one table, in one transaction.
type loader struct {
	ctx          context.Context
	destination  Destination
	session      *session.Session
	tableOptions session.Definition // as they were given
	options      Options
	sources      []string // the files, with globs expanded
	startedAt    string

	deliveries []*delivery // that are to be loaded
	skipped    []string    // the names of the others

	table        Table
	hadRows      bool // before the load
	prepared     bool // the table exists, and has been emptied if need be
	layout       *layout
	rejects      *rejectsFile // nil unless one was asked for
	rejectsReady bool         // it is complete, and is to take its place

	tally session.Tally
	counts
	hopeless     error             // about the first file that has only bad rows
	loadedHashes map[string]string // the files that have put rows into the table, by their hash
	notes        []Note

	currencies  map[string]string  // by the column's name, in lower case
	lastOptions session.Definition // that were logged for the file before
}

// loadAll does all of the load but the commit.
func (l *loader) loadAll() error {
	unchanged := l.session.Watch(l.sources)
	stopHashing := l.startHashing()
	defer stopHashing()
	if err := l.begin(); err != nil {
		return err
	}
	if l.options.IfLoaded == SkipIfLoaded {
		if err := l.skipLoaded(); err != nil || len(l.deliveries) == 0 {
			return err
		}
	}
	plans, err := l.planFiles(l.definitions())
	if err != nil {
		return l.blameMissingFooter(err)
	}
	// A mistake in an assertion shows now, and not after a long load.
	if err := l.withAssertions(plans, assertion.Validate); err != nil {
		return err
	}
	if err := l.destination.Write(func() error { return l.loadFiles(plans) }); err != nil {
		return err
	}
	verdict := l.checkGuards(plans)
	// Whoever must mend a load that fails on its rows needs the rejects most.
	writesRejects := l.rejects != nil && (verdict == nil || l.rejectedRows() > 0)
	if writesRejects {
		if err := l.rejects.write(); err != nil {
			return errors.Join(verdict, err)
		}
	}
	if err := unchanged(); err != nil {
		return err
	}
	l.rejectsReady = writesRejects
	return verdict
}

// begin finds the table as it is, and the columns that it asks for.
func (l *loader) begin() error {
	table, err := l.destination.Begin()
	if err != nil {
		return err
	}
	l.table, l.hadRows = table, table.HasRows
	if !table.Exists {
		l.layout = &layout{}
		return nil
	}
	if table.HasRows && l.options.Mode == RequireEmpty {
		return fmt.Errorf("the table %s %w; give --append or --replace", session.PlainName(table.Name), ErrHasRows)
	}
	l.layout, err = l.layoutOfExistingTable()
	return err
}

// prepare creates or empties the table, once its columns are known.
func (l *loader) prepare(columns *session.Schema) error {
	if !l.table.Exists {
		l.layout.createdByLoad = true
	}
	table, err := l.destination.Prepare(Preparation{
		Schema:     columns,
		Empty:      l.options.Mode == Replace,
		Recreate:   l.layout.recreate,
		LoadedAt:   l.startedAt,
		OnConflict: l.options.OnConflict,
		Protected:  l.protectedFiles(),
	})
	if err != nil {
		return err
	}
	l.table, l.prepared = table, true
	if l.options.OnConflict != RejectConflicts && !table.HasUniqueKey {
		return fmt.Errorf("--on-conflict needs a PRIMARY KEY or a UNIQUE constraint, and %s has none", session.PlainName(table.Name))
	}
	return nil
}

// protectedFiles returns the files that a target must not take the place of.
func (l *loader) protectedFiles() []string {
	files := slices.Concat(l.sources, l.options.Protected)
	if l.rejects != nil {
		files = append(files, l.options.RejectsFile)
	}
	return files
}

// definitions returns the options for each file.
func (l *loader) definitions() []session.Definition {
	d := l.tableOptions
	// A percentage is of all the files together, and a rejects file needs all the
	// rows. Otherwise the table may stop at the limit.
	if strings.HasSuffix(d.Get("max_errors"), "%") || l.rejects != nil {
		d = d.Set("max_errors")
	}
	definitions := make([]session.Definition, len(l.deliveries))
	for i, delivery := range l.deliveries {
		definitions[i] = delivery.definition(d)
	}
	return definitions
}

// loadFiles counts from zero, since the destination may undo it and call it again.
func (l *loader) loadFiles(plans []filePlan) error {
	l.tally, l.counts, l.hopeless = session.Tally{}, counts{}, nil
	l.loadedHashes = map[string]string{}
	if l.rejects != nil {
		l.rejects.clear()
	}
	for index, plan := range plans {
		err := l.withTable(plan.definition, func(about *session.Description) error { return l.loadFile(index, plan, about) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) loadFile(index int, plan filePlan, about *session.Description) error {
	name := l.deliveries[index].name
	source, err := l.session.Table(sourceTable)
	if err != nil {
		return err
	}
	file := &File{
		Index:       index,
		SourceTable: sourceTableSQL,
		Columns:     plan.columns,
		Values:      plan.values,
		Types:       plan.types,
		OnConflict:  l.options.OnConflict,
		name:        name,
		ctx:         l.ctx,
		session:     l.session,
		source:      source,
	}
	if l.rejects != nil {
		file.rejected, file.list = &rejectedLines{about: about}, l.rejects.list
	}
	err = l.destination.WriteFile(file)
	l.tally.Add(&file.tally)
	l.addCounts(file.counts)
	if err != nil {
		return err
	}
	l.noteLayout()
	if file.hasOnlyBadRows() && l.hopeless == nil {
		l.hopeless = fmt.Errorf("%s has %s and no good one; %s", fileLabel(name), count(file.tally.Bad, "bad row"), file.firstBad)
	}
	switch {
	case l.rejects != nil:
		l.rejects.add(file.rejected, file.tally, l.tableOptions)
	case l.hopeless != nil: // nobody is waiting for the other files' rejects
		return l.hopeless
	}
	if err := l.requirePlaceForRejects(name, file); err != nil {
		return err
	}
	return l.logFile(about, file)
}

// noteLayout passes on what the table has left out of the file unasked, such as a line of totals.
func (l *loader) noteLayout() {
	for _, note := range l.session.Notes(sourceTable) {
		if note.Cause == sniff.FileLayout && note.Notable() {
			l.note(Note{Kind: Inference, Inference: note})
		}
	}
}

// logFile records a file that has been written, unless it is a second delivery that must fail.
func (l *loader) logFile(about *session.Description, file *File) error {
	hash, err := l.deliveries[file.Index].awaitHash()
	if err != nil {
		return err
	}
	entry := l.logEntry(about, file)
	entry.Hash, entry.Fresh = hash, file.Index == 0 && !l.keepsRows()
	if l.options.IfLoaded == FailIfLoaded {
		if err := l.refuseSecondDelivery(entry); err != nil {
			return err
		}
	}
	return l.destination.Log(entry)
}

// The temporary flatfile table through which a load reads one file at a time.
const (
	sourceTable    = "flatsift load source"
	sourceTableSQL = `temp."` + sourceTable + `"`
)

// withTable creates sourceTable with a definition, for the time of a call to use.
func (l *loader) withTable(d session.Definition, use func(about *session.Description) error) error {
	return l.session.WithTable(l.ctx, sourceTable, d, use)
}
