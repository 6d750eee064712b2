// Package shell runs SQL over flatfile tables for a person: statements and
// scripts, the interactive shell and its dot commands, and load, check and sniff.
//
// It serves the flatsift command, and may change in any release.
package shell

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"regexp"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/outfile"
	"github.com/flatsift/flatsift/vtab/session"
)

// ErrBadRows says that load or check finished, and that some rows were bad.
var ErrBadRows = errors.New("some rows were bad")

// Config is what the command line says about a shell.
type Config struct {
	Database string // "" for one in memory
	Format   string // "" for the default
	Output   string // "" for standard output
	NoHeader bool
	Table    TableFlags // for each file that becomes a table
}

// Shell is a connection, and the settings by which its results are shown.
type Shell struct {
	session  *session.Session
	database string
	created  bool // the database file did not exist before
	defaults session.Definition
	reserved []string // files besides the sources that output may not replace

	stdout, stderr *console
	render         render.Options // with no Format until one is chosen
	output, once   *outputFile    // where results go, if not to stdout
	timer          bool

	interactive bool
	activity    activity
	noted       map[string]bool // the notes that were shown
	depth       int             // of .read

	writtenToStdout render.Format // of the last result there, or ""
}

// Formats lists the output formats.
func Formats() []string { return render.Formats }

// Run opens a shell, gives it to use, and closes it. Output goes to its file
// only if use succeeds.
func Run(c Config, use func(*Shell) error) (err error) {
	s := &Shell{database: c.Database, noted: map[string]bool{}, render: render.Options{NoHeader: c.NoHeader, MaxRows: defaultMaxRows}}
	s.stdout, s.stderr = newConsole(os.Stdout, &s.activity), newConsole(os.Stderr, &s.activity)
	if c.Format != "" {
		s.render.Format, err = render.ParseFormat(c.Format)
		if err != nil {
			return err
		}
	}
	s.defaults, err = s.definitionOf(&c.Table)
	if err != nil {
		return err
	}
	if err := s.open(); err != nil {
		return err
	}
	defer func() { s.close(err) }()
	stopTrapping := s.trapSignals()
	defer stopTrapping()
	if c.Output != "" {
		s.output, err = s.createOutput(c.Output)
		if err != nil {
			return err
		}
	}
	err = use(s)
	if errors.Is(err, errQuit) {
		err = nil
	}
	if err == nil || errors.Is(err, ErrBadRows) {
		return cmp.Or(s.finishOutput(&s.once), s.finishOutput(&s.output), err)
	}
	return err
}

func (s *Shell) open() (err error) {
	if s.database != "" {
		_, err := os.Lstat(s.database)
		s.created = errors.Is(err, fs.ErrNotExist)
	}
	s.session, err = session.OpenDatabase(s.database, os.Stdin)
	return err
}

func (s *Shell) close(failure error) {
	if s.session.InTransaction() {
		s.stderr.say(render.Yellow, "note: a transaction was still open, and is rolled back")
	}
	s.once.discard()
	s.output.discard()
	s.session.Close()
	if s.created && failure != nil {
		outfile.RemoveEmptyDatabase(s.database)
	}
}

// Complain writes an error to standard error.
func Complain(err error) { newConsole(os.Stderr, &activity{}).complain(withoutPasswords(err)) }

// passwordInURL matches a password before the host or among the parameters. Its
// groups are the text to keep on either side.
var passwordInURL = regexp.MustCompile(`(://[^/\s:@]*:)\S*(@)|([?&](?:ssl)?password=)[^&\s]*`)

// withoutPasswords hides the password of a URL that was given in place of a file,
// and that an error therefore repeats.
func withoutPasswords(err error) error {
	if err == nil || !passwordInURL.MatchString(err.Error()) {
		return err
	}
	return errors.New(passwordInURL.ReplaceAllString(err.Error(), "${1}${3}***${2}"))
}
