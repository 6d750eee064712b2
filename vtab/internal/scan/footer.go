package scan

import (
	"errors"
	"fmt"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
)

var (
	errFooterIsRow = errors.New("the footer is missing: skip_footer would drop this line, which is a good row (comment skips a line by its start)")
	errFooterIsCut = errors.New("the footer is missing: skip_footer would drop this line, which looks like a row cut short " +
		"(if it is the footer, set footer to the text that it begins with)")
)

// passFooter counts the lines of the footer. It fails if one of them is data, or
// if the file does not end in the footer that was declared.
func (s *Scanner) passFooter(b *Batch) error {
	reader := &s.own.reader
	reader.Layout = b.file.Layout
	reader.Text = record.Text{Data: b.footer, Final: true}
	d, declared := reader.Dialects[0], reader.Schema.Footer
	if declared != "" && !hasDeclaredFooter(reader) {
		return s.errorAt(b, s.line, fmt.Errorf("the footer is missing: the last record does not begin with %s, so the file may be cut short", schema.String(declared)))
	}
	belowDeclared := false
	for at := 0; at < len(b.footer); {
		end, next := d.LineEnd(b.footer, at)
		line := b.footer[at:end]
		if err := checkFooterLine(reader, at, end, belowDeclared); err != nil {
			return s.errorAt(b, s.line, err)
		}
		belowDeclared = belowDeclared || declared != "" && reader.Schema.IsFooter(line)
		kind := reader.Skips(line)
		if kind != record.Blank && kind != record.Comment {
			kind = record.Footer
		}
		if s.request.Skipped {
			b.Skipped = append(b.Skipped, SkippedLine{Kind: kind, Offset: s.line + 1 - b.FirstLine, Text: line})
		}
		lines := d.Lines(b.footer[at:next])
		s.Tally.Count(lines, kind, nil)
		s.line += int64(lines)
		s.Tally.Tail += int64(lines)
		at = next
	}
	return nil
}

// hasDeclaredFooter reports whether a line of the reader's text begins as the option footer says.
func hasDeclaredFooter(r *record.Reader) bool {
	for at := 0; at < len(r.Data); {
		if r.Schema.IsFooter(r.Data[at:]) {
			return true
		}
		_, at = r.Dialects[0].LineEnd(r.Data, at)
	}
	return false
}

// checkFooterLine fails if the line at Data[start:end] seems to be data. BelowDeclared
// says that the line which the option footer names has come before it.
func checkFooterLine(r *record.Reader, start, end int, belowDeclared bool) error {
	line, declared := r.Data[start:end], r.Schema.Footer
	switch {
	case len(line) > r.Schema.MaxRecord:
		return record.TooLongError(r.Schema.MaxRecord)
	case r.Skips(line) != record.NotSkipped, r.Schema.IsFooter(line), belowDeclared && sniff.IsStatistic(line):
		return nil
	case r.IsClearlyData(r.ParseRecord(start, end)):
		return errFooterIsRow
	case r.Schema.SkipFooter > 0 && declared == "" && lacksLineEnd(r, start, end) && r.LooksCut(start, end):
		return errFooterIsCut
	}
	return nil
}

func lacksLineEnd(r *record.Reader, start, end int) bool {
	if length := r.Schema.RecordLength; length > 0 { // the source has given every record an end
		return r.Dialects[0].Width(r.Data[start:end]) < length
	}
	return end == len(r.Data)
}
