// Package sniff works out what a schema leaves open about a file, from a bounded
// sample of it. What was declared is never overridden.
package sniff

import (
	"fmt"
	"strconv"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// File is an open source whose layout is known.
type File struct {
	*source.Stream
	Records  *source.Lookahead // the text, from the line after the header
	Layout   *record.Layout
	Preamble record.Tally // the lines before Records
	Skipped  []LineRange  // those lines by kind, in order
	Decisive []string     // the undeclared options that give some sampled values another reading

	offset  int64 // of Records in the file's text
	aligned bool  // the positions of the columns come from a rule
	skip    int   // lines before the header, as the skip option counts them

	siblings    *Siblings
	stop        func() bool // ends a look at the siblings
	conventions conventions
}

func newFile(stream *source.Stream, siblings *Siblings, stop func() bool) *File {
	return &File{Stream: stream, Records: source.NewLookahead(stream), siblings: siblings, stop: stop}
}

// WithoutText returns what was detected of a file, and keeps none of its buffers alive.
func (f *File) WithoutText() *File {
	detected := *f
	detected.Stream = nil
	detected.Records = nil
	return &detected
}

// Read detects the layout of a table's only file, under declared columns.
func Read(stream *source.Stream, s *schema.Schema) (*File, error) {
	return (*Siblings)(nil).Read(stream, s, nil)
}

// Read detects the layout of one of the files, under declared columns.
func (s *Siblings) Read(stream *source.Stream, declared *schema.Schema, stop func() bool) (*File, error) {
	f := newFile(stream, s, stop)
	return f, stream.WrapError(f.read(declared))
}

func (f *File) read(declared *schema.Schema) error {
	s := declared.WithoutComputed()
	sample, err := f.sample(s)
	if err != nil {
		return err
	}
	preview := sample.chooseDialect()
	if err := preview.refuseWrappedValues(); err != nil {
		return err
	}
	header := preview.declaredHeader()
	if err := preview.detectFooter(header); err != nil {
		return err
	}
	s = preview.Schema // with the positions and the footer that were detected
	fileFormat := record.FileFormat{Dialects: preview.dialects(), Encoding: f.Encoding.Name, Decorated: preview.decorated}
	if s.Fixed() {
		preview = preview.detectWidth(&fileFormat, header)
	}
	preview.describe(&fileFormat, header)
	if f.Layout, err = record.NewLayout(s, fileFormat); err != nil {
		if header == noHeader && len(preview.records) == 0 { // an empty file has all the columns it needs
			f.Layout, err = record.NewLayout(withoutNames(s), fileFormat)
		}
		if err != nil {
			return err
		}
	}
	if err := preview.refuseDataAboveHeader(header); err != nil {
		return err
	}
	if err := preview.detectValueFormats(&fileFormat, f.Layout, header); err != nil {
		return err
	}
	if f.Layout, err = record.NewLayout(f.Layout.Schema, fileFormat); err != nil {
		return err
	}
	f.passHeader(preview, header)
	f.Layout, err = f.Layout.WithComputed(declared)
	return err
}

func withoutNames(s *schema.Schema) *schema.Schema {
	c := *s
	c.Columns = append([]schema.Column(nil), s.Columns...)
	for i := range c.Columns {
		c.Columns[i].FieldName = ""
	}
	return &c
}

// passHeader consumes the header and the titles, and counts their lines.
func (f *File) passHeader(v *preview, header int) {
	end := v.rowsStart(header)
	titles := end
	if header != noHeader {
		titles = v.records[header].start
	}
	f.skip += v.linesBefore(titles)
	for at := 0; at < end; {
		lineEnd, next := v.dialect.LineEnd(v.head, at)
		line := v.head[at:lineEnd]
		kind := kindOf(f.Layout.Skips(line), TitleLine)
		switch {
		case at == titles: // its quotes may hold line ends
			kind = HeaderLine
			next = v.records[header].next
		case at > titles && kind == TitleLine, next == titles && header != noHeader && split.IsRule(line):
			kind = HeaderLine
		}
		f.pass(kind, v.dialect.Lines(v.head[at:next]), next-at)
		at = next
	}
}

// Settings returns what was detected as table options, leaving out what is unsettled.
func (f *File) Settings() schema.Settings {
	settings := settingsOf(f.Layout.Schema, &f.Layout.FileFormat, f.skip)
	if f.aligned { // these need a POSITION, which the table's own columns lack
		delete(settings, "width")
		delete(settings, "positions")
	}
	return settings
}

func settingsOf(s *schema.Schema, fileFormat *record.FileFormat, skip int) schema.Settings {
	settings := schema.Settings{"header": {"no"}, "skip": {strconv.Itoa(skip)}}
	if fileFormat.Header != nil {
		settings["header"] = []string{"yes"}
	}
	character := func(c byte) []string {
		if c == 0 {
			return []string{""}
		}
		return []string{string(c)}
	}
	switch d := fileFormat.Dialects[0]; {
	case s.Fixed():
		if fileFormat.Width > 0 {
			settings["width"] = []string{fmt.Sprint(fileFormat.Width)}
		} else if fileFormat.Ragged {
			settings["width"] = []string{"ragged"}
		}
		if d.Bytes {
			settings["positions"] = []string{"bytes"}
		}
	case d.Dump != split.NoDump:
		settings["dialect"] = []string{d.Dump.String()}
	default:
		settings["quote"], settings["escape"] = character(d.Quote), character(d.Escape)
	}
	for _, d := range fileFormat.Dialects {
		if d.Delimiter != "" {
			settings["delimiter"] = append(settings["delimiter"], d.Delimiter)
		}
	}
	if fileFormat.Decorated {
		settings["decoration"] = []string{"skip"}
	}
	if s.Footer != "" {
		settings["footer"] = []string{s.Footer}
		if s.SkipFooter > 1 {
			settings["skip_footer"] = []string{strconv.Itoa(s.SkipFooter)}
		}
	}
	if mark, settled := map[value.Mark]string{value.Point: ".", value.Comma: ","}[fileFormat.Mark]; settled {
		settings["decimal"] = []string{mark}
	}
	if order, settled := map[value.Order]string{value.DayFirst: "dmy", value.MonthFirst: "mdy"}[fileFormat.Order]; settled {
		settings["date_order"] = []string{order}
	}
	return settings
}
