package shell

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/session"
)

// loader is one load: any number of files into one table, in one transaction.
type loader struct {
	*Shell
	LoadFlags
	options session.Definition // as they were given
	time    session.Value

	db       loadDatabase
	target   target
	layout   *layout
	prepared bool // the target exists, and has been cleared if need be
	hadRows  bool
	children *childGuard // nil unless rows refer to the target
	rejects  *rejectsFile

	tally   session.Tally
	refused int64 // good rows that the target's constraints kept out
	notes   []string

	currencies  map[string]string  // by the column's name, in lower case
	lastOptions session.Definition // that were logged for the file before
}

// Load stores the files' good rows in a table, and the others in its rejects.
func (s *Shell) Load(files []string, how LoadFlags) error {
	return s.busy(func() error { return s.load(files, s.defaults, how) })
}

func (s *Shell) load(arguments []string, d session.Definition, how LoadFlags) error {
	stem, d, err := oneTable(arguments, d)
	switch {
	case err != nil:
		return err
	case how.Append && how.Replace:
		return errors.New("give either --append or --replace, not both")
	case how.Into == "" && slices.ContainsFunc(arguments, func(a string) bool { return parseFileArgument(a).table != stem }):
		return errors.New("the files go into one table; name it with --into")
	case s.session.InTransaction():
		return errors.New("a load is a transaction of its own; COMMIT or ROLLBACK first")
	}
	files, err := s.session.Expand(d["filename"])
	if err != nil {
		return err
	}
	if err := s.reserveSources(files); err != nil {
		return err
	}
	how.Into = cmp.Or(how.Into, stem)
	l := &loader{Shell: s, LoadFlags: how, options: d, time: session.String(time.Now().UTC().Format(time.DateTime))}
	l.currencies = map[string]string{}
	l.db = loadDatabase{Session: s.session, cancelled: s.activity.check}
	if err := l.openRejects(); err != nil {
		return err
	}
	defer func() { l.rejects.discard() }()
	if err := l.db.transaction(s.database, func() error { return l.loadAll(files) }); err != nil {
		return fmt.Errorf("nothing was loaded: %w", err)
	}
	l.summarize(files)
	if l.rejects != nil {
		if err := s.finishOutput(&l.rejects.file); err != nil {
			return fmt.Errorf("the load is done and its rejects are in %s, but: %w", l.target.rejects(), err)
		}
	}
	if l.tally.Bad+l.refused > 0 {
		return ErrBadRows
	}
	return nil
}

func (l *loader) openRejects() error {
	if l.Rejects == "" {
		return nil
	}
	if err := l.refuseToReplace(l.Rejects); err != nil {
		return err
	}
	if info, err := os.Stat(l.Rejects); err == nil && info.Mode().IsRegular() && !isStandardStream(info) && !l.Force {
		return fmt.Errorf("%s exists; give --force to replace it", l.Rejects)
	}
	file, err := l.createOutput(l.Rejects)
	if err == nil {
		l.rejects = &rejectsFile{file: file}
	}
	return err
}

func (l *loader) loadAll(files []string) error {
	unchanged := l.session.Watch(files)
	if err := l.inspect(); err != nil {
		return err
	}
	readings, err := l.planReadings(l.definitions(files))
	if err != nil {
		return err
	}
	writer, err := newTableWriter(l.db, &l.target, l.time, l.Replace)
	if err != nil {
		return err
	}
	if err := writer.write(func() error { return l.loadFiles(writer, readings) }); err != nil {
		return err
	}
	if err := l.options.CheckErrors(l.tally.Bad+l.refused, l.tally.Rows); err != nil {
		return err
	}
	// A header alone says that there are no rows. An empty file is more likely a failed transfer.
	if l.Replace && l.hadRows && l.tally.Rows == l.tally.Bad+l.refused && (l.tally.Rows > 0 || l.tally.Lines() == 0) {
		return fmt.Errorf("--replace would leave %s empty: of %s, the table takes none", plainName(l.target.name), render.Count(l.tally.Rows, "row"))
	}
	if err := l.children.check(); err != nil {
		return err
	}
	if err := l.rejects.write(); err != nil {
		return err
	}
	return unchanged()
}

// definitions returns the options for each file.
func (l *loader) definitions(files []string) []session.Definition {
	d := l.options
	if strings.HasSuffix(d.Get("max_errors"), "%") {
		d = d.Set("max_errors") // it is of all the files together
	}
	if len(files) == 0 { // --data
		return []session.Definition{d}
	}
	definitions := make([]session.Definition, len(files))
	for i, file := range files {
		definitions[i] = d.Set("filename", file)
	}
	return definitions
}

// loadFiles starts its counts afresh, since the writer may undo it and call it again.
func (l *loader) loadFiles(writer *tableWriter, readings []fileReading) error {
	l.tally, l.refused = session.Tally{}, 0
	if l.rejects != nil {
		l.rejects.sources = nil
	}
	for file, reading := range readings {
		if err := l.loadFile(writer, file, reading); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) loadFile(writer *tableWriter, file int, reading fileReading) error {
	return l.withTable(reading.definition, func(source string, about *session.Description) error {
		mark, err := l.number("SELECT max(rowid) FROM " + l.target.rejectsSQL())
		if err != nil {
			return err
		}
		tally, refused, err := writer.writeFile(file, source, reading.columns)
		if err != nil {
			return err
		}
		if tally.Bad > 0 && tally.Bad == tally.Rows {
			first, _ := l.strings("SELECT 'line ' || _line || ': ' || _error FROM "+l.target.rejectsSQL()+" WHERE rowid > ? LIMIT 1", session.Int(mark))
			return fmt.Errorf("%s has %s and no good one; %s", filesLabel(about.Files), render.Count(tally.Bad, "bad row"), strings.Join(first, ""))
		}
		l.tally.Add(&tally)
		l.refused += refused
		if err := l.collectRejects(about, &tally, mark); err != nil {
			return err
		}
		return l.log(about, &tally, refused)
	})
}

func (l *loader) note(text string) {
	if !slices.Contains(l.notes, text) {
		l.notes = append(l.notes, text)
	}
}

func (l *loader) summarize(files []string) {
	t := &l.tally
	rejected := t.Bad + l.refused
	lines := []string{
		filesLabel(append(files, "")[:max(len(files), 1)]) + ": " + reconcileLines(t),
		fmt.Sprintf("%s = %s loaded into %s%s + %s rejected", render.Count(t.Rows, "row"), humanize.Comma(t.Rows-rejected),
			render.Visible(plainName(l.target.name)), repairedPart(t), humanize.Comma(rejected)),
	}
	if l.refused > 0 {
		lines[1] += fmt.Sprintf(" (%s by the table's constraints)", humanize.Comma(l.refused))
	}
	if rejected > 0 {
		lines = append(lines, "see them with: SELECT _line, _error, _raw FROM "+render.Visible(plainName(l.target.rejects()))+";")
	}
	if rejected > 0 && l.Rejects != "" {
		lines = append(lines, "or fix "+render.Visible(l.Rejects)+", and load it with the same flags and "+render.Visible(flagFor("into", l.target.name))+" --append")
	}
	l.stderr.say("", strings.Join(lines, "\n"))
	for _, note := range l.notes {
		l.stderr.say(render.Yellow, "note: "+render.Visible(note))
	}
}
