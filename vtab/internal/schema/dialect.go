package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// Dialect returns the declared dialect, with the given delimiter. A fixed-width
// table has no use for the delimiter.
func (s *Schema) Dialect(delimiter string) *split.Dialect {
	d := &split.Dialect{Newline: s.Newline, Trim: s.Trim}
	if s.Fixed() {
		d.Bytes = s.BytePositions
		for _, c := range s.WithoutComputed().Columns {
			d.Ranges = append(d.Ranges, split.Range{From: c.From - 1, To: c.To})
		}
		return d
	}
	d.Delimiter = delimiter
	d.Dump = s.Dump
	if s.Quote != "" {
		d.Quote = s.Quote[0]
	}
	if s.Escape != "" {
		d.Escape = s.Escape[0]
	}
	field := -1
	for _, c := range s.WithoutComputed().Columns {
		field = cmp.Or(c.Field, field+2) - 1
		if c.Terminator != s.Newline && strings.Trim(c.Terminator, "\r\n") != "" {
			d.Terminators = append(d.Terminators, make([]string, max(field+1-len(d.Terminators), 0))...)
			d.Terminators[field] = c.Terminator
		}
	}
	return d
}

// Framing returns how a source is to be divided into lines.
func (o *Options) Framing() source.Framing {
	return source.Framing{Newline: o.Newline, RecordLength: o.RecordLength, Characters: !o.BytePositions}
}

// RecordType says what a line is, by the options record and other_records.
type RecordType uint8

// The types of record.
const (
	RowRecord RecordType = iota
	OtherRecord
	UnknownRecord
)

// RecordTypeOf returns the type of a line. If it begins with both a record and one
// of the other_records, the longer of them decides.
func (o *Options) RecordTypeOf(line []byte) RecordType {
	row, other := o.longestPrefix(line, o.Records...), o.longestPrefix(line, o.OtherRecords...)
	switch {
	case other > row:
		return OtherRecord
	case row == 0 && len(o.Records) > 0:
		return UnknownRecord
	}
	return RowRecord
}

// IsFooter reports whether a line begins as the option footer says.
func (o *Options) IsFooter(line []byte) bool { return o.longestPrefix(line, o.Footer) > 0 }

// longestPrefix returns the length of the longest prefix that the line has, or 0. The
// prefix may follow an opening quote.
func (o *Options) longestPrefix(line []byte, prefixes ...string) int {
	quoted := len(line) > 0 && o.Quote != "" && line[0] == o.Quote[0]
	longest := 0
	for _, prefix := range prefixes {
		if begins(line, prefix) || quoted && begins(line[1:], prefix) {
			longest = max(longest, len(prefix))
		}
	}
	return longest
}

func begins(line []byte, prefix string) bool {
	return len(line) >= len(prefix) && string(line[:len(prefix)]) == prefix
}

// imply sets the options that follow from those which were given.
func (o *Options) imply(settings Settings) error {
	if o.Footer != "" {
		o.SkipFooter = max(o.SkipFooter, 1)
	}
	if o.HeaderRows > 0 && o.Header == Auto {
		o.Header = Yes
	}
	if o.RecordLength > 0 {
		if settings.Has("newline") {
			return errors.New("give either record_length or newline, not both")
		}
		o.Newline = source.RecordEnd
		o.BytePositions = o.BytePositions || !settings.Has("positions")
	}
	if o.Dump == split.NoDump {
		return nil
	}
	if settings.Has("quote") && o.Quote != "" || settings.Has("escape") && o.Escape != `\` {
		return fmt.Errorf("dialect = %s has no quote, and its escape is the backslash", o.Dump)
	}
	dump := (&split.Dialect{Newline: o.Newline}).AsDump(o.Dump)
	o.Quote = ""
	o.Escape = string(dump.Escape)
	o.Newline = dump.Newline
	o.Trim = o.Trim && settings.Has("trim")
	if len(o.Delimiters) == 0 {
		o.Delimiters = []string{"\t"}
	}
	return nil
}

// validateShape refuses options about the file's shape that contradict each other.
func (s *Schema) validateShape() error {
	spaced := slices.Contains(s.Delimiters, split.Spaces)
	terminated := slices.ContainsFunc(s.Columns, func(c Column) bool { return c.Terminator != "" })
	switch {
	case spaced && (len(s.Delimiters) > 1 || terminated || s.Dump != split.NoDump):
		return errors.New(`delimiter = '\s+' goes with no other delimiter, TERMINATED BY or dialect`)
	case s.Fixed() && s.Dump != split.NoDump:
		return errors.New("give either a dialect or columns with a POSITION, not both")
	case s.RecordLength > 0 && !s.Fixed():
		return errors.New("record_length needs columns with a POSITION")
	case s.HeaderRows > 1 && s.Header == No:
		return errors.New("give either header_rows or header = no, not both")
	}
	for _, prefix := range s.Records {
		if slices.Contains(s.OtherRecords, prefix) {
			return fmt.Errorf("%s is both a record and one of the other_records", String(prefix))
		}
	}
	return nil
}
