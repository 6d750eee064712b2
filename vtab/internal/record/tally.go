package record

// Tally accounts for the lines of a file.
type Tally struct {
	Rows, Bad, Repaired int64

	// Each line is counted in exactly one of these.
	RowLines, Header, Title, Blank, Comment, Footer, Other int64

	Tail int64 // the footer's lines, and the blank ones among and after them
}

// Lines returns how many lines the tally accounts for.
func (t *Tally) Lines() int64 {
	return t.RowLines + t.Header + t.Title + t.Blank + t.Comment + t.Footer + t.Other
}

// Add counts the lines and rows of another tally too.
func (t *Tally) Add(other *Tally) {
	t.Rows += other.Rows
	t.Bad += other.Bad
	t.Repaired += other.Repaired
	t.RowLines += other.RowLines
	t.Header += other.Header
	t.Title += other.Title
	t.Blank += other.Blank
	t.Comment += other.Comment
	t.Footer += other.Footer
	t.Other += other.Other
	t.Tail += other.Tail
}

// Count adds lines to their kind, or to *otherwise if they are NotSkipped.
func (t *Tally) Count(lines int, skip Skip, otherwise *int64) {
	switch skip {
	case Blank:
		t.Blank += int64(lines)
	case Comment:
		t.Comment += int64(lines)
	case Other:
		t.Other += int64(lines)
	case Footer:
		t.Footer += int64(lines)
	case NotSkipped:
		*otherwise += int64(lines)
	}
}
