package table

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// Description is all that is declared, detected or inferred about a table, as of
// its first file.
type Description struct {
	Files []string

	Declared Definition // what the table was created with, and nothing inferred
	Shared   Definition // Declared, and what was inferred for all of the files
	Detected Definition // Shared, and what was detected of the first file alone

	Columns  []Column
	Schema   *schema.Schema // the columns in full, and the constraints
	Inferred bool           // the columns were inferred, and not declared
	Notes    []string       // why inferred columns that look typed stayed TEXT

	Header        []string // nil if there is none
	Unused        []string // the header's names that no column takes
	PreambleLines int64    // the lines before the first record
	HeaderLine    int64    // where the header is among them
	Decisive      []string // the detected options that give some values another reading
	Delimiter     string

	table  *Table
	layout *record.Layout
}

// Column is a column of a table.
type Column struct {
	Name, Type string
	Affinity   string
	Text       bool // it takes any text, and not only dates or times
	Absent     bool // it is OPTIONAL, and the file lacks it
}

// Describe reads no more of the table's first file than detection does.
func (t *Table) Describe() (*Description, error) {
	if err := cmp.Or(t.unknown, t.expand()); err != nil {
		return nil, err
	}
	file, err := t.look(t.firstFile())
	if err != nil {
		return nil, err
	}
	return t.describe(file)
}

// DescribeNew is Describe for a table that has just been created, and reads nothing again.
func (t *Table) DescribeNew() (*Description, error) {
	if t.tried == nil { // SQLite has connected to it again since
		return t.Describe()
	}
	return t.describe(t.tried)
}

func (t *Table) describe(file *sniff.File) (*Description, error) {
	detected, err := file.Layout.Schema.With(file.Settings())
	if err != nil {
		return nil, err
	}
	d := &Description{
		Files:         t.names,
		Declared:      definitionOf(t.given),
		Shared:        definitionOf(t.schema),
		Detected:      definitionOf(detected),
		Schema:        t.schema,
		Inferred:      t.sample != nil,
		Notes:         Sentences(t.Notes()),
		Header:        file.Layout.Header,
		Unused:        file.Layout.Unused(),
		PreambleLines: file.Preamble.Lines(),
		HeaderLine:    file.Preamble.Lines() - file.Preamble.Header + 1,
		Decisive:      file.Decisive,
		Delimiter:     file.Layout.Dialects[0].Delimiter,
		table:         t,
		layout:        file.Layout,
	}
	for i, c := range t.schema.Columns {
		absent := file.Layout.Source[i] == record.Absent && !c.Computed()
		d.Columns = append(d.Columns, Column{c.Name, c.TypeName, c.Affinity(), c.Class == value.Text, absent})
	}
	return d, nil
}

func definitionOf(s *schema.Schema) Definition {
	d := Definition{}
	if len(s.Columns) > 0 {
		d["schema"] = []string{strings.Join(s.Definitions(), ", ")}
	}
	for _, option := range schema.Table {
		if values := s.Settings.SQLValues(option); len(values) > 0 {
			d[option.Name] = values
		}
	}
	return d
}

// Definition returns the fullest definition that holds for all of the files.
func (d *Description) Definition() Definition {
	if len(d.Files) > 1 {
		return d.Shared // each file has habits of its own
	}
	return d.Detected
}

// Statement returns the Definition as a CREATE VIRTUAL TABLE.
func (d *Description) Statement(name string) string {
	s := *d.table.schema
	if sample := d.table.sample; sample != nil && sample.complete && len(d.Files) == 1 {
		s = *d.table.sampledSchema() // the file has no other word for a missing value
	}
	s.Columns = slices.Clone(s.Columns)
	for i, unit := range d.layout.Units {
		s.Columns[i].Unit = cmp.Or(s.Columns[i].Unit, unit)
	}
	arguments := slices.Concat(d.Definition().Set("schema").Arguments(), s.Definitions())
	return "CREATE VIRTUAL TABLE " + schema.Name(name) + " USING " + ModuleName + "(\n  " + strings.Join(arguments, ",\n  ") + "\n);"
}

// Lines returns how many physical lines a row of the table takes, by its _raw.
func (d *Description) Lines(raw []byte) int64 {
	lines := d.layout.Dialects[0]
	return int64(lines.Lines(slices.Concat(raw, []byte(cmp.Or(lines.Newline, "\n")))))
}

// CopyLines writes the lines of the first file that keep chooses by their number,
// in the file's own bytes, after its byte-order mark if withMark. It returns
// the line end that the last of them lacks, if it does.
func (d *Description) CopyLines(w io.Writer, withMark bool, keep func(line int64) bool) (lacks []byte, err error) {
	stream, err := d.table.stream(d.Files[0], d.table.db.Interrupted)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return stream.CopyLines(w, d.layout.Dialects[0].Numbering().Newline, withMark, keep)
}

// Alike reports whether the lines of two tables' first files could stand in one file.
func (d *Description) Alike(other *Description) bool {
	return d.layout.Equivalent(other.layout) && d.layout.Encoding == other.layout.Encoding
}

// Currency returns the currency that the first file shows for a MONEY column which
// declares none. It returns "" for any other column, and if the file shows none.
func (d *Description) Currency(column int) string {
	if column >= len(d.layout.Units) {
		return ""
	}
	return d.layout.Units[column]
}
