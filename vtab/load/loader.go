package load

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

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

	table    Table
	hadRows  bool // before the load
	prepared bool // the table exists, and has been emptied if need be
	layout   *layout
	rejects  *rejectsFile // nil unless one was asked for

	tally session.Tally
	counts
	notes []Note

	currencies  map[string]string  // by the column's name, in lower case
	lastOptions session.Definition // that were logged for the file before
}

// loadAll does all of the load but the commit.
func (l *loader) loadAll(files []string) error {
	l.sources = files
	unchanged := l.session.Watch(files)
	if err := l.begin(); err != nil {
		return err
	}
	plans, err := l.planFiles(l.definitions(files))
	if err != nil {
		return err
	}
	if err := l.destination.Write(func() error { return l.loadFiles(plans) }); err != nil {
		return err
	}
	if err := l.checkGuards(); err != nil {
		return err
	}
	if l.rejects != nil {
		if err := l.rejects.write(); err != nil {
			return err
		}
	}
	return unchanged()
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
		Overwrite:  l.options.Overwrite,
		Protected:  slices.Concat(l.sources, l.options.Protected),
	})
	l.table, l.prepared = table, true
	return err
}

// definitions returns the options for each file.
func (l *loader) definitions(files []string) []session.Definition {
	d := l.tableOptions
	if strings.HasSuffix(d.Get("max_errors"), "%") {
		d = d.Set("max_errors") // it is of all the files together
	}
	if len(files) == 0 { // the option data
		return []session.Definition{d}
	}
	definitions := make([]session.Definition, len(files))
	for i, file := range files {
		definitions[i] = d.Set("filename", file)
	}
	return definitions
}

// loadFiles counts from zero, since the destination may undo it and call it again.
func (l *loader) loadFiles(plans []filePlan) error {
	l.tally, l.counts = session.Tally{}, counts{}
	if l.rejects != nil {
		l.rejects.sources = nil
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
	file := &File{
		Index:       index,
		SourceTable: sourceTableSQL,
		Columns:     plan.columns,
		Values:      plan.values,
		Types:       plan.types,
		OnConflict:  l.options.OnConflict,
		ctx:         l.ctx,
		session:     l.session,
	}
	if l.rejects != nil {
		file.rejected = &rejectedLines{about: about}
	}
	if err := l.destination.WriteFile(file); err != nil {
		return err
	}
	if file.hasOnlyBadRows() {
		return fmt.Errorf("%s has %s and no good one; %s", fileLabel(about.Files[0]), count(file.tally.Bad, "bad row"), file.firstBad)
	}
	l.tally.Add(&file.tally)
	l.refused += file.refused
	l.updated += file.updated
	l.ignored += file.ignored
	if l.rejects != nil {
		l.rejects.add(file.rejected, file.tally)
	}
	return l.destination.Log(l.logEntry(about, file))
}

// checkGuards fails a load that has written all of its rows, but must not be committed.
func (l *loader) checkGuards() error {
	if err := l.tableOptions.CheckErrors(l.rejectedRows(), l.tally.Rows); err != nil {
		return err
	}
	// A header alone says that there are no rows. An empty file is more likely a failed transfer.
	headerOnly := l.tally.Rows == 0 && l.tally.Lines() > 0
	loadedNothing := l.tally.Rows == l.rejectedRows()
	if l.options.Mode == Replace && l.hadRows && loadedNothing && !headerOnly {
		return fmt.Errorf("--replace would leave %s empty: of %s, the table takes none", session.PlainName(l.table.Name), count(l.tally.Rows, "row"))
	}
	return l.destination.Verify()
}

// The temporary flatfile table through which a load reads one file at a time.
const (
	sourceTable    = "flatsift load source"
	sourceTableSQL = `temp."` + sourceTable + `"`
)

// withTable creates sourceTable with a definition, for the time of a call to use.
func (l *loader) withTable(d session.Definition, use func(about *session.Description) error) error {
	if err := context.Cause(l.ctx); err != nil {
		return err
	}
	if err := l.session.Create(sourceTable, d); err != nil {
		return err
	}
	about, err := l.session.Describe(sourceTable)
	if err == nil {
		err = use(about)
	}
	l.session.TakeReads()
	return cmp.Or(err, l.session.Exec("DROP TABLE IF EXISTS "+sourceTableSQL))
}
