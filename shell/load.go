package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/shell/internal/report"
	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/load/file"
	"github.com/flatsift/flatsift/vtab/load/postgres"
	"github.com/flatsift/flatsift/vtab/load/sqlite"
	"github.com/flatsift/flatsift/vtab/load/xlsx"
	"github.com/flatsift/flatsift/vtab/outfile"
	"github.com/flatsift/flatsift/vtab/session"
)

// RunLoad opens a shell and runs one load in it. In a JSON format it prints one
// object, whatever goes wrong.
func RunLoad(c Config, files []string, flags LoadFlags) error {
	// The load opens its target itself, so that a new database need not exist until it is complete.
	flags.Database, c.Database = c.Database, ""
	flags.Output, c.Output = c.Output, ""
	format := c.Format
	c.Format = ""
	var result load.Result
	err := Run(c, func(s *Shell) error {
		return s.busy(func() (err error) {
			result, err = s.load(files, s.defaults, flags)
			return err
		})
	})
	if result.Committed && errors.Is(err, session.ErrInterrupted) { // the signal came too late
		err = nil
	}
	if printErr := PrintLoadJSON(format, result, err); printErr != nil {
		return errors.Join(err, printErr)
	}
	if err == nil && result.Rejected > 0 {
		return ErrBadRows
	}
	return err
}

// PrintLoadJSON prints the result of a load if the format is json or jsonl.
func PrintLoadJSON(format string, result load.Result, failure error) error {
	if format != "json" && format != "jsonl" {
		return nil
	}
	text, err := report.JSON(report.LoadDocument(result, withoutPasswords(failure)), format == "json")
	if err != nil {
		return err
	}
	_, err = os.Stdout.WriteString(text)
	return err
}

// load stores the files' good rows in the target, and tells of that on standard error.
func (s *Shell) load(arguments []string, d session.Definition, flags LoadFlags) (load.Result, error) {
	stem, d, err := oneTable(arguments, d)
	if err != nil {
		return load.Result{}, err
	}
	options, err := flags.options()
	if err != nil {
		return load.Result{}, err
	}
	if slices.ContainsFunc(slices.Concat(arguments, []string{flags.Output, flags.Into, options.RejectsFile}), IsServer) {
		return load.Result{}, errors.New("a PostgreSQL URL is no file or table; give it to --db")
	}
	hasOtherStem := func(argument string) bool { return parseFileArgument(argument).table != stem }
	if flags.Into == "" && flags.Output == "" && slices.ContainsFunc(arguments, hasOtherStem) {
		return load.Result{}, errors.New("the files go into one table; name it with --into")
	}
	files, err := s.session.Expand(d["filename"])
	if err != nil {
		return load.Result{}, err
	}
	if err := s.reserveSources(files); err != nil {
		return load.Result{}, err
	}
	options.Protected = s.reserved
	if flags.Output != "" && options.RejectsFile != "" && outfile.SamePlace(flags.Output, options.RejectsFile) {
		return load.Result{}, errors.New("-o and --rejects name the same file")
	}
	if strings.EqualFold(filepath.Ext(options.RejectsFile), ".xlsx") {
		options.RejectsFormat = xlsx.WriteRejects
	}

	result, err := load.Run(s.activity.context(), load.Source{Options: d}, s.loadTarget(flags, stem), options)
	if result.Committed {
		s.stderr.say("", report.LoadText(result, options, flags.Output != ""))
		for _, note := range result.Notes {
			s.stderr.say(render.Yellow, "note: "+render.Visible(note.String()))
		}
	} else if result.RejectsFile != "" {
		s.stderr.say("", report.RejectsFile(result))
	}
	if errors.Is(err, context.Canceled) {
		err = fmt.Errorf("nothing was loaded: %w", session.ErrInterrupted)
	}
	return result, err
}

func (s *Shell) loadTarget(flags LoadFlags, stem string) load.Target {
	switch {
	case flags.Output != "":
		return file.Target{Path: flags.Output}
	case IsServer(flags.Database):
		return postgres.Target{URL: flags.Database, Table: cmp.Or(flags.Into, session.PlainName(stem))}
	case flags.Database != "":
		return sqlite.Target{Beside: s.session, Path: flags.Database, Table: cmp.Or(flags.Into, stem)}
	default:
		return sqlite.Target{Session: s.session, Path: s.database, Table: cmp.Or(flags.Into, stem)}
	}
}
