package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flatsift/flatsift/shell"
)

// command is a command line.
type command struct {
	shell.Config
	verb          string // load, check, sniff, profile, or "" for SQL
	files         []string
	steps         []func(*shell.Shell) error // -c and -f, in their order
	load          shell.LoadFlags
	assertions    []string // of check
	help, version bool

	general, table *pflag.FlagSet
}

// sqliteFlags holds flags of sqlite3's that pflag would read as short ones, such as
// -csv as -c sv, and what to write in their place.
var sqliteFlags = map[string]string{
	"-csv": "--format csv", "-json": "--format json", "-line": "--format line", "-markdown": "--format markdown",
	"-table": "--format table", "-box": "--format table", "-column": "--format table", "-tabs": "--format tsv", "-list": "--format raw",
	"-noheader": "--no-output-header", "-header": "--header", "-cmd": "-c", "-init": "-f", "-separator": "--delimiter",
	"-version": "--version", "-help": "--help", "-format": "--format", "-db": "--db",
}

func parse(arguments []string) (*command, error) {
	c := &command{}
	if len(arguments) > 0 && slices.Contains([]string{"load", "check", "sniff", "profile"}, arguments[0]) {
		c.verb, arguments = arguments[0], arguments[1:]
	}
	for _, argument := range arguments {
		if instead, found := sqliteFlags[argument]; found {
			return nil, fmt.Errorf("unknown flag %s; did you mean %s?", argument, instead)
		}
	}
	c.define()
	flags := pflag.NewFlagSet("flatsift", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SetNormalizeFunc(c.table.GetNormalizeFunc())
	flags.AddFlagSet(c.general)
	flags.AddFlagSet(c.table)
	if err := flags.Parse(arguments); err != nil {
		return nil, err
	}
	c.files = flags.Args()
	if c.help || c.version {
		return c, nil
	}
	return c, c.validate(len(c.files) > 0 || flags.Changed("filename") || flags.Changed("data"))
}

func (c *command) define() {
	c.general, c.table = pflag.NewFlagSet("", pflag.ContinueOnError), pflag.NewFlagSet("", pflag.ContinueOnError)
	c.general.SortFlags, c.table.SortFlags = false, false
	c.Table.Define(c.table)
	flags := c.general
	switch c.verb {
	case "":
		step := func(run func(*shell.Shell, string) error) func(string) error {
			return func(value string) error {
				c.steps = append(c.steps, func(s *shell.Shell) error { return run(s, value) })
				return nil
			}
		}
		flags.FuncP("command", "c", "run this `SQL` or dot command; can be repeated", step((*shell.Shell).Execute))
		flags.FuncP("file", "f", "run this `SCRIPT`; can be repeated", step((*shell.Shell).ExecuteFile))
		flags.StringVar(&c.Database, "db", "", "open the SQLite database at `PATH` (default: one in memory)")
		c.defineResultFlags()
	case "profile":
		c.defineResultFlags()
	case "load":
		flags.StringVar(&c.Database, "db", "", "the SQLite database at `PATH`, which is made if need be, or a postgres:// URL")
		c.load.Define(flags)
		flags.StringVar(&c.Format, "format", "", "`json` to print the result as JSON, on failure too")
	default:
		flags.StringVar(&c.Format, "format", "", "`json` for JSON in place of text")
	}
	if c.verb == "check" {
		shell.DefineAssert(flags, &c.assertions)
	}
	flags.StringVarP(&c.Output, "output", "o", "", "write to a `FILE`, which appears only when it is complete")
	flags.BoolVarP(&c.help, "help", "h", false, "show this help")
	flags.BoolVar(&c.version, "version", false, "show the version")
}

// defineResultFlags adds the flags that say how rows are written.
func (c *command) defineResultFlags() {
	const defaults = " (default: by the extension of -o, else table on a terminal, else csv)"
	c.general.StringVar(&c.Format, "format", "", "`FORMAT` is "+strings.Join(shell.Formats(), ", ")+defaults)
	c.general.BoolVar(&c.NoHeader, "no-output-header", false, "leave the names of columns out of results")
}

func (c *command) validate(hasInput bool) error {
	formats := shell.Formats()
	c.Format = strings.ToLower(c.Format)
	if c.verb != "" && c.verb != "profile" {
		formats = []string{"text", "json", "jsonl"}
	}
	switch {
	case c.Format != "" && !slices.Contains(formats, c.Format):
		return fmt.Errorf("unknown format %q; the formats are %s", c.Format, strings.Join(formats, ", "))
	case c.verb != "" && !hasInput:
		return fmt.Errorf("%s needs a FILE", c.verb)
	case c.verb == "load" && c.Database == "" && c.Output == "":
		return errors.New("load needs --db PATH or -o FILE")
	case c.verb == "load" && c.Database != "" && c.Output != "":
		return errors.New("give either --db or -o, not both")
	case isOtherURL(c.Database): // it may hold a password, so it is not repeated
		return errors.New("--db takes the path of a SQLite database, or for load a URL that starts with postgres://")
	case c.verb != "load" && shell.IsServer(c.Database):
		return errors.New("only load takes a PostgreSQL database")
	case c.load.Append && c.load.Replace:
		return errors.New("give either --append or --replace, not both")
	case c.verb == "" && len(c.steps) == 0 && slices.ContainsFunc(c.files, func(f string) bool { return f == "-" || strings.HasSuffix(f, "=-") }):
		return errors.New("standard input is a table, so give the SQL with -c or -f")
	case c.Format == "text":
		c.Format = "table" // a report is text in any format but JSON, whatever -o is named
	}
	return nil
}

// isOtherURL reports whether the name of a database is the URL of a server that load does not know.
func isOtherURL(database string) bool {
	return strings.Contains(database, "://") && !strings.HasPrefix(database, "file:") && !shell.IsServer(database)
}

// loadFormat returns the --format of a load whose command line may not parse, or "".
func loadFormat(arguments []string) string {
	if len(arguments) == 0 || arguments[0] != "load" {
		return ""
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	format := flags.String("format", "", "")
	_ = flags.Parse(arguments) // the mistake is reported by parse
	return strings.ToLower(*format)
}

func (c *command) execute() error {
	if c.verb == "load" {
		return shell.RunLoad(c.Config, c.files, c.load)
	}
	return shell.Run(c.Config, c.run)
}

func (c *command) run(s *shell.Shell) error {
	switch c.verb {
	case "check":
		return s.Check(c.files, c.assertions)
	case "profile":
		return s.Profile(c.files)
	case "sniff":
		return s.Sniff(c.files)
	}
	if len(c.steps) == 0 {
		c.steps = append(c.steps, (*shell.Shell).Interact)
	}
	if err := s.Add(c.files); err != nil {
		return err
	}
	for _, step := range c.steps {
		if err := step(s); err != nil {
			return err
		}
	}
	return nil
}
