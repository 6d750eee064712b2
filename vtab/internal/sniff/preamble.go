package sniff

import "github.com/flatsift/flatsift/vtab/internal/record"

// LineRange is a run of skipped lines of one kind.
type LineRange struct {
	Kind        record.Skip
	First, Last int64 // line numbers, from 1
	Start, End  int64 // offsets in the file's decoded text; End is past the last line end
}

// pass consumes the next size bytes of Records, and accounts for their lines.
func (f *File) pass(kind record.Skip, lines, size int) {
	next := LineRange{Kind: kind, First: f.Preamble.Lines() + 1, Start: f.offset}
	f.Preamble.Count(lines, kind, &f.Preamble.Title)
	f.Records.Discard(size)
	f.offset += int64(size)

	if len(f.Skipped) == 0 || f.Skipped[len(f.Skipped)-1].Kind != kind {
		f.Skipped = append(f.Skipped, next)
	}
	last := &f.Skipped[len(f.Skipped)-1]
	last.Last = f.Preamble.Lines()
	last.End = f.offset
}
