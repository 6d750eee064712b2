package sniff

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// Inference is the declaration that a file suggests. It holds nothing that a
// user could not have written, so an inferred table is read like any other.
type Inference struct {
	Schema   *schema.Schema  // with columns, for any of the table's files
	Settings schema.Settings // what was detected of this one
	Notes    []Note          // on what it could not settle
	HasRows  bool
	Complete bool // the sample was the whole file

	// Missing holds, by column, the words for a missing value that the sample had.
	// The column itself takes the usual words too, as unseen rows may have them.
	Missing map[int][]string

	blank []int // the columns that the sample had no value for
}

// Infer gives columns to a schema that has none, from a table's only file.
func Infer(stream *source.Stream, s *schema.Schema) (*Inference, error) {
	return (*Siblings)(nil).Infer(stream, s, nil)
}

// Infer gives columns to a schema that has none, from one of the files.
func (s *Siblings) Infer(stream *source.Stream, declared *schema.Schema, stop func() bool) (*Inference, error) {
	inference, err := newFile(stream, s, stop).infer(declared)
	return inference, stream.WrapError(err)
}

func (f *File) infer(s *schema.Schema) (*Inference, error) {
	sample, err := f.sample(s)
	if err != nil {
		return nil, err
	}
	v := sample.chooseDialect()
	if err := v.refuseWrappedValues(); err != nil {
		return nil, err
	}
	header := v.guessHeader()
	if err := v.detectFooter(header); err != nil {
		return nil, err
	}
	fileFormat := record.FileFormat{Dialects: v.dialects(), Decorated: v.decorated}
	v.describe(&fileFormat, header)
	in := &Inference{Missing: map[int][]string{}, HasRows: len(v.records) > v.firstRow(header)}
	changes := schema.Settings{"types": nil, "infer": nil}
	required := in.reconcileHeader(v, header, &fileFormat, changes)
	count := cmp.Or(len(fileFormat.Header), s.FieldCount, v.fields)
	if v.isHeadlessBox() && s.FieldCount == 0 && count > 2 {
		fileFormat.Boxed = true
		count -= 2
	}
	if count > schema.MaxColumns {
		return nil, fmt.Errorf("%d fields are past the limit of %d columns; declare the ones that you need", count, schema.MaxColumns)
	}
	inferred := *s
	inferred.Columns = nameColumns(fileFormat.Header, count)
	for i := required; i < count; i++ {
		inferred.Columns[i].Optional = true
	}
	if v.isBoxed(header, fileFormat.Header) {
		inferred.Columns = inferred.Columns[1 : count-1]
	}
	// Each of several files has a rule of its own.
	if f.aligned && f.siblings == nil {
		inferred.Columns = slices.Clone(v.Columns)
	}
	in.noteLayout(v, header, &fileFormat)
	if s.Infer {
		if err := in.chooseTypes(v, header, &fileFormat, inferred.Columns); err != nil {
			return nil, err
		}
	}
	if err := override(&inferred); err != nil {
		return nil, err
	}
	if header != noHeader {
		f.skip += v.linesBefore(v.records[header].start)
	} else {
		f.skip += v.linesBefore(v.rowsStart(header))
	}
	in.Settings = settingsOf(v.Schema, &fileFormat, f.skip)
	changes["header"] = in.Settings["header"]
	if !s.Settings.Has("leading_zeros") {
		changes["leading_zeros"] = []string{"reject"}
	}
	in.Schema, err = inferred.With(changes)
	return in, err
}

// reconcileHeader deals with a header of another length than all rows, and returns how
// many of the columns a row must have. Names past the rows' end are optional. If
// there are too few, nothing says which columns they belong to, so none is used.
func (in *Inference) reconcileHeader(v *preview, header int, fileFormat *record.FileFormat, changes schema.Settings) (required int) {
	if header == noHeader || v.FieldCount > 0 || fileFormat.Trailing || v.Fixed() {
		return schema.MaxColumns
	}
	names := len(fileFormat.Header)
	fields := v.lengthOfAllRows(header, names)
	switch {
	case fields == 0:
		return schema.MaxColumns
	case fields < names && !v.isSpaced(): // a space in a name makes two of it
		in.note(fmt.Sprintf("the header has %d names but the rows have %d fields, so the columns from %q on are OPTIONAL (set columns = %[2]d to drop them)",
			names, fields, fileFormat.Header[fields]))
	default:
		in.note(fmt.Sprintf("the header has %d names but the rows have %d fields, so the columns are named by position (set columns = %[2]d to give the names to the first ones)",
			names, fields))
		fileFormat.Header = make([]string, fields)
		changes["columns"] = []string{strconv.Itoa(fields)}
	}
	return fields
}

// noteLayout tells of the choices that the file itself does not settle.
func (in *Inference) noteLayout(v *preview, header int, fileFormat *record.FileFormat) {
	if v.file.Encoding.Name == "" && !utf8.ValidString(strings.Join(fileFormat.Header, ",")) {
		in.note("the header is not UTF-8 (set encoding, as in encoding = 'windows-1252')")
	}
	if header > v.remarks && !v.records[header].afterGap && !v.records[header].isUnderlined() {
		if mismatches, _ := v.countMismatches(header); mismatches == 0 {
			in.note(fmt.Sprintf("line %d is taken for the header and what is above it for a title, though nothing tells it from a row (set skip or header)",
				v.file.skip+v.linesBefore(v.records[header].start)+1))
		}
	}
	if header != noHeader {
		for i := v.namesEnd(header); i < v.firstRow(header); i++ {
			if v.countNames(i) > 0 {
				in.note(fmt.Sprintf("line %d is taken for part of the header (set header_rows = %d to join it to the names, or 1 if it is a row)",
					v.file.skip+v.linesBefore(v.records[i].start)+1, i-header+1))
			}
		}
	}
	if len(v.Delimiters) == 0 && v.fields == 1 && !v.Fixed() && v.isColumnOfDecimals() {
		in.note("the lines are read as one column of numbers that hold commas (set delimiter = ',' if they are two)")
	}
}

func (in *Inference) note(text string) {
	in.Notes = append(in.Notes, Note{Cause: FileLayout, Reason: text})
}

// linesBefore counts the lines above an offset in the head, as the skip option does.
func (v *preview) linesBefore(offset int) int {
	plain := split.Dialect{Newline: v.dialect.Newline} // skip knows no escaped line ends
	lines := 0
	for at := 0; at < offset; lines++ {
		_, at = plain.LineEnd(v.head, at)
	}
	return lines
}

// nameColumns makes a TEXT column for each field, under a name of its own.
func nameColumns(header []string, count int) []schema.Column {
	uses, spoken, taken := map[string]int{}, map[string]bool{}, map[string]bool{}
	for _, name := range header {
		uses[name]++
		spoken[strings.ToLower(name)] = true
	}
	columns := make([]schema.Column, count)
	for i := range columns {
		given := ""
		if header != nil {
			given = header[i]
		}
		base := cmp.Or(strings.ToValidUTF8(strings.ReplaceAll(given, "\x00", ""), "\ufffd"), fmt.Sprint("column", i+1))
		name := base
		for n := 2; taken[strings.ToLower(name)] || schema.IsHidden(name) || name != given && spoken[strings.ToLower(name)]; n++ {
			name = fmt.Sprint(base, "_", n)
		}
		taken[strings.ToLower(name)] = true
		columns[i] = schema.Column{Name: name, TypeName: "TEXT"}
		switch {
		case header == nil:
		case uses[given] > 1 || base != given:
			columns[i].Field = i + 1
		case name != given:
			columns[i].FieldName = given
		}
	}
	return columns
}

func sameName(a, b string) bool { return record.Simplified(a) == record.Simplified(b) }

// override applies the types option.
func override(s *schema.Schema) error {
	if s.Types == "" {
		return nil
	}
	given, err := schema.ParseColumns(s.Types)
	if err != nil {
		return fmt.Errorf("types: %w", err)
	}
	places := make([]int, len(given.Columns))
	for n, c := range given.Columns {
		i := s.Index(c.Name)
		if c.Computed() {
			if i >= 0 && !s.Columns[i].Computed() {
				return fmt.Errorf("types: %w", schema.NameTakenError(c.Name))
			}
			places[n] = len(s.Columns)
			s.Columns = append(s.Columns, c)
			continue
		}
		if i < 0 {
			i = slices.IndexFunc(s.Columns, func(inferred schema.Column) bool { return sameName(inferred.Name, c.Name) })
		}
		if i < 0 {
			return fmt.Errorf("types: there is no column %q; did you mean %q?", c.Name, s.Nearest(c.Name))
		}
		c.Name = s.Columns[i].Name
		c.Expression = s.Columns[i].Expression
		c.Optional = c.Optional || s.Columns[i].Optional
		c.From = s.Columns[i].From
		c.To = s.Columns[i].To
		c.Field = s.Columns[i].Field
		c.FieldName = s.Columns[i].FieldName
		c.Zerofill = c.Class.IsNumber() && !s.Settings.Has("leading_zeros")
		s.Columns[i], places[n] = c, i
	}
	for _, check := range given.Checks {
		if check.Column != record.NoColumn {
			check.Column = places[check.Column]
		}
		s.Checks = append(s.Checks, check)
	}
	s.Keys = append(s.Keys, given.Keys...)
	return nil
}
