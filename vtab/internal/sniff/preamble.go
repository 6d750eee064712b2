package sniff

import "github.com/flatsift/flatsift/vtab/internal/record"

// LineKind says why a line before the first record is not a row.
type LineKind uint8

// The kinds of line before the first record.
const (
	TitleLine LineKind = iota
	HeaderLine
	BlankLine
	CommentLine
	OtherLine // one of the other_records
)

// String returns the kind as reports show it.
func (k LineKind) String() string {
	return [...]string{"title", "header", "blank", "comment", "other"}[k]
}

// LineRange is a run of skipped lines of one kind.
type LineRange struct {
	Kind        LineKind
	First, Last int64 // line numbers, from 1
	Start, End  int64 // offsets in the file's decoded text; End is past the last line end
}

// kindOf returns the kind of a line that the reader would treat as skip says.
func kindOf(skip record.Skip, otherwise LineKind) LineKind {
	switch skip {
	case record.Blank:
		return BlankLine
	case record.Comment:
		return CommentLine
	case record.Other:
		return OtherLine
	default:
		return otherwise
	}
}

// pass consumes the next size bytes of Records, and accounts for their lines.
func (f *File) pass(kind LineKind, lines, size int) {
	next := LineRange{Kind: kind, First: f.Preamble.Lines() + 1, Start: f.offset}
	counts := [...]*int64{&f.Preamble.Title, &f.Preamble.Header, &f.Preamble.Blank, &f.Preamble.Comment, &f.Preamble.Other}
	*counts[kind] += int64(lines)
	f.Records.Discard(size)
	f.offset += int64(size)

	if len(f.Skipped) == 0 || f.Skipped[len(f.Skipped)-1].Kind != kind {
		f.Skipped = append(f.Skipped, next)
	}
	last := &f.Skipped[len(f.Skipped)-1]
	last.Last = f.Preamble.Lines()
	last.End = f.offset
}
