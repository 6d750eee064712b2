package shell

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/check"
	"github.com/flatsift/flatsift/vtab/session"
)

var (
	errQuit  = errors.New("quit")
	errUsage = errors.New("usage")
)

// dotCommand is a command of the shell's own.
type dotCommand struct {
	name, arguments, help string
	least, most           int // arguments; most is -1 for any number
	run                   func(s *Shell, arguments []string) error
}

func dotCommands() []dotCommand {
	quit := func(*Shell, []string) error { return errQuit }
	return []dotCommand{
		{".add", "[NAME=]FILE [flags]", "make a file a table; the flags are the command's", 1, -1, (*Shell).dotAdd},
		{".errors", "TABLE", "report on the bad rows, as flatsift check does", 1, 1, (*Shell).dotErrors},
		{".profile", "TABLE", "sum up each column, as flatsift profile does", 1, 1, (*Shell).dotProfile},
		{".sniff", "FILE [flags]", "print a file's CREATE VIRTUAL TABLE", 1, -1, (*Shell).dotSniff},
		{".import", "FILE TABLE [flags]", "load a file, as flatsift load does", 1, -1, (*Shell).dotImport},
		{".tables", "[PATTERN]", "list the tables and views", 0, 1, (*Shell).dotTables},
		{".schema", "[PATTERN]", "print their definitions", 0, 1, (*Shell).dotSchema},
		{".mode", "[FORMAT]", strings.Join(render.Formats, " "), 0, 1, (*Shell).dotMode},
		{".headers", "on|off", "show or leave out the names of columns", 1, 1, (*Shell).dotHeaders},
		{".nullvalue", "TEXT", "show NULL as this", 1, 1, (*Shell).dotNullValue},
		{".maxrows", "N", "rows of a table to show on a terminal; 0 for all", 1, 1, (*Shell).dotMaxRows},
		{".output", "[FILE]", "send results to a file, or back to the screen", 0, 1, (*Shell).dotOutput},
		{".once", "FILE", "send the next result to a file", 1, 1, (*Shell).dotOnce},
		{".read", "FILE", "run a script", 1, 1, func(s *Shell, a []string) error { return s.ExecuteFile(a[0]) }},
		{".timer", "on|off", "show how long each statement takes", 1, 1, (*Shell).dotTimer},
		{".help", "", "show this list", 0, 1, (*Shell).dotHelp},
		{".quit", "", "leave; so does Ctrl-D", 0, 0, quit},
		{".exit", "", "leave", 0, 0, quit},
	}
}

// dot runs a line that holds a dot command. As in sqlite3, the start of a name is enough.
func (s *Shell) dot(line string) error {
	words, err := splitWords(line)
	if err != nil {
		return err
	}
	matches := slices.DeleteFunc(dotCommands(), func(c dotCommand) bool { return !strings.HasPrefix(c.name, strings.ToLower(words[0])) })
	if len(matches) != 1 {
		return fmt.Errorf("unknown command %s; .help lists them", words[0])
	}
	c, arguments := matches[0], words[1:]
	err = errUsage
	if len(arguments) >= c.least && (c.most < 0 || len(arguments) <= c.most) {
		err = c.run(s, arguments)
	}
	switch {
	case errors.Is(err, errUsage):
		return fmt.Errorf("usage: %s %s", c.name, c.arguments)
	case errors.Is(err, ErrBadRows): // they have been reported, and a script goes on
		return nil
	}
	return err
}

var (
	word     = regexp.MustCompile(`(?:[^\s'"]|'[^']*'|"[^"]*")+|['"]`)
	inQuotes = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)
)

// splitWords splits a line at the spaces outside quotes. A backslash is itself,
// so that '\t' and Windows paths pass unchanged.
func splitWords(line string) ([]string, error) {
	words := word.FindAllString(line, -1)
	for i, w := range words {
		if w == `'` || w == `"` {
			return nil, errors.New("a quote is not closed")
		}
		words[i] = inQuotes.ReplaceAllString(w, "$1$2")
	}
	// A semicolon at the end is dropped, since SQL has one, unless it is a flag's value.
	if last := len(words) - 1; strings.HasSuffix(line, ";") && words[last] != ";" && !strings.HasSuffix(words[last], "=;") {
		words[last] = strings.TrimSuffix(words[last], ";")
	}
	return words, nil
}

// parseFlags reads the table's flags, and those that define adds.
func (s *Shell) parseFlags(arguments []string, define func(*pflag.FlagSet)) (rest []string, d session.Definition, err error) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	var table TableFlags
	table.Define(flags)
	if define != nil {
		define(flags)
	}
	if err := flags.Parse(arguments); errors.Is(err, pflag.ErrHelp) {
		return nil, nil, errUsage
	} else if err != nil {
		return nil, nil, err
	}
	d, err = s.definitionOf(&table)
	return flags.Args(), d, err
}

func (s *Shell) dotAdd(arguments []string) error {
	files, d, err := s.parseFlags(arguments, nil)
	if err != nil {
		return err
	}
	tables, err := s.add(files, d)
	for _, table := range tables {
		if s.interactive {
			s.introduce(table)
		}
	}
	return err
}

// needFlatfile fails unless a name is that of a flatfile table, or of a file, which then becomes one.
func (s *Shell) needFlatfile(table string) error {
	_, err := s.session.Describe(table)
	if err == nil {
		return nil
	}
	if added, err := s.addNamedFile(session.Name(table), err); !added {
		return s.suggest("", err)
	}
	return nil
}

func (s *Shell) dotErrors(arguments []string) error {
	table := arguments[0]
	if err := s.needFlatfile(table); err != nil {
		return err
	}
	result, err := check.Table(s.activity.context(), s.session, table)
	if err != nil {
		return err
	}
	return s.printCheck(result)
}

func (s *Shell) dotSniff(arguments []string) error {
	files, d, err := s.parseFlags(arguments, nil)
	if err != nil {
		return err
	}
	return s.sniff(files, d)
}

func (s *Shell) dotImport(arguments []string) error {
	var how LoadFlags
	rest, d, err := s.parseFlags(arguments, how.Define)
	switch {
	case err != nil:
		return err
	case len(rest) == 2 && how.Into == "":
		how.Into = rest[1]
	case len(rest) != 1:
		return errUsage
	}
	result, err := s.load(rest[:1], d, how)
	if err == nil && result.Rejected > 0 {
		return ErrBadRows
	}
	return err
}

func (s *Shell) dotTables(arguments []string) error {
	names, err := s.tableNames(append(arguments, "%")[0])
	if err != nil || len(names) == 0 {
		return err
	}
	slices.Sort(names)
	return s.print(s.safe(strings.Join(names, "\n")) + "\n")
}

func (s *Shell) dotSchema(arguments []string) error {
	pattern := session.String(append(arguments, "%")[0])
	var text strings.Builder
	names, err := s.session.QueryStrings(`SELECT name FROM `+everyObject+` WHERE sql IS NOT NULL AND tbl_name LIKE ?`, pattern)
	if err != nil {
		return err
	}
	definitions, err := s.session.QueryStrings(`SELECT sql || ';' FROM `+everyObject+` WHERE sql IS NOT NULL AND tbl_name LIKE ?`, pattern)
	for i, definition := range definitions {
		// What was inferred is not in the statement that made a table.
		if about, err := s.session.Describe(names[i]); err == nil && strings.HasPrefix(definition, "CREATE VIRTUAL") {
			definition = about.Statement(names[i])
		}
		text.WriteString(s.safe(definition) + "\n")
	}
	if err != nil {
		return err
	}
	return s.print(text.String())
}

func (s *Shell) dotHelp([]string) error {
	var text strings.Builder
	for _, c := range dotCommands() {
		fmt.Fprintf(&text, "%-27s%s\n", c.name+" "+c.arguments, c.help)
	}
	return s.print(text.String())
}
