package shell

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/outfile"
	"github.com/flatsift/flatsift/vtab/session"
)

// fileArgument is FILE or NAME=FILE.
type fileArgument struct {
	table, file string
	named       bool
}

var namedFile = regexp.MustCompile(`(?s)^([^=/\\.*?]+)=(.+)$`)

func parseFileArgument(argument string) fileArgument {
	_, missing := os.Stat(argument)
	if match := namedFile.FindStringSubmatch(argument); match != nil && missing != nil {
		return fileArgument{match[1], match[2], true}
	}
	table := session.Stem(strings.TrimRight(argument, `/\`))
	if argument == "-" {
		table = "stdin"
	} else if wild := strings.IndexAny(table, "*?[{"); wild >= 0 && missing != nil {
		table = cmp.Or(strings.TrimRight(table[:wild], "-_. "), "files")
	}
	return fileArgument{table: table, file: argument}
}

// oneTable returns the name and the definition of a table over all the files.
func oneTable(arguments []string, d session.Definition) (string, session.Definition, error) {
	arguments = slices.Concat(d["filename"], arguments)
	if len(arguments) == 0 {
		if _, given := d["data"]; !given {
			return "", nil, errors.New("no file is given")
		}
		return "data", d, nil
	}
	var files []string
	for _, argument := range arguments {
		files = append(files, parseFileArgument(argument).file)
	}
	return parseFileArgument(arguments[0]).table, d.Set("filename", files...), nil
}

// Add makes each FILE or NAME=FILE a temporary table. Files that are given the
// same NAME are one table.
func (s *Shell) Add(arguments []string) error {
	return s.busy(func() error {
		_, err := s.add(arguments, s.defaults)
		return err
	})
}

func (s *Shell) add(arguments []string, d session.Definition) (tables []string, err error) {
	if _, given := d["data"]; given && len(arguments) == 0 {
		return []string{"data"}, s.create("data", d)
	}
	files := map[string][]string{}
	for _, argument := range slices.Concat(d["filename"], arguments) {
		a := parseFileArgument(argument)
		key := strings.ToLower(a.table)
		if files[key] == nil {
			tables = append(tables, a.table)
		} else if !a.named {
			return nil, fmt.Errorf("%s and %s would both be the table %s; name them, as in NAME=FILE", files[key][0], a.file, session.PlainName(a.table))
		}
		files[key] = append(files[key], a.file)
	}
	for _, table := range tables {
		if err := s.create(table, d.Set("filename", files[strings.ToLower(table)]...)); err != nil {
			return nil, err
		}
	}
	return tables, nil
}

// create makes a temporary table, whose files no output may then replace.
func (s *Shell) create(table string, d session.Definition) error {
	if err := s.session.Create(table, d); err != nil {
		return err
	}
	files, err := s.session.Expand(d["filename"])
	if err != nil {
		return err
	}
	return s.reserveSources(files)
}

// reserveSources keeps files from being written, and fails now if one is going to be.
func (s *Shell) reserveSources(files []string) error {
	s.reserved = append(s.reserved, files...)
	if slices.ContainsFunc(files, func(file string) bool { return outfile.SameFile(file, s.database) }) {
		return fmt.Errorf("%s cannot be both a source and the database", s.database)
	}
	if s.output != nil {
		return s.refuseToReplace(s.output.name)
	}
	return nil
}

// addNamedFile makes a table of the file in FROM 'file', if that is what a
// statement's error is about.
func (s *Shell) addNamedFile(sql string, failure error) (added bool, err error) {
	name, missing := strings.CutPrefix(failure.Error(), "no such table: ")
	// Only the user's own text names a file, not a view that came with a database.
	if !missing || !strings.Contains(sql, "'"+strings.ReplaceAll(name, "'", "''")+"'") && !strings.Contains(sql, session.Name(name)) {
		return false, failure
	}
	if _, err := s.session.Expand([]string{name}); err != nil {
		if strings.ContainsAny(name, "./") {
			return false, fmt.Errorf("no such table or file: %w", err)
		}
		return false, failure
	}
	err = s.create(name, s.defaults.Set("data").Set("filename", name))
	return err == nil, err
}

// notice tells of what a statement read and did not ask about.
func (s *Shell) notice(reads []session.Read) {
	explained := slices.ContainsFunc(reads, func(r session.Read) bool { return r.Explained })
	for _, read := range reads {
		s.showNotes(read.Table, read.Notes)
		if read.Bad > 0 && !explained {
			s.stderr.say(render.Yellow, fmt.Sprintf("note: read %s in %s; see them with: %s",
				render.Count(read.Bad, "bad row"), render.Visible(read.Table), render.Visible(badRowsQuery(read.Table))))
		}
	}
}

func badRowsQuery(table string) string {
	return "SELECT _line, _error, _raw FROM " + session.PlainName(table) + " WHERE _error IS NOT NULL;"
}

// showNotes shows each of a table's notes once in a session.
func (s *Shell) showNotes(table string, notes []session.Note) {
	for _, sentence := range session.Sentences(notes) {
		note := table + ": " + sentence
		if !s.noted[note] {
			s.stderr.say(render.Yellow, "note: "+render.Visible(note))
			s.noted[note] = true
		}
	}
}

const everyObject = `(SELECT type, name, tbl_name, sql FROM temp.sqlite_schema UNION ALL SELECT type, name, tbl_name, sql FROM main.sqlite_schema)`

func (s *Shell) tableNames(like string) ([]string, error) {
	return s.session.QueryStrings(`SELECT DISTINCT name FROM `+everyObject+` WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' AND name LIKE ?`, session.String(like))
}

// columnNames and functionNames serve hints, which do without what cannot be read.
func (s *Shell) columnNames(table string) []string {
	names, _ := s.session.QueryStrings("SELECT name FROM pragma_table_info(?)", session.String(table))
	return names
}

func (s *Shell) functionNames() []string {
	names, _ := s.session.QueryStrings("SELECT DISTINCT name FROM pragma_function_list WHERE name GLOB '[a-z]*' ORDER BY name")
	return names
}
