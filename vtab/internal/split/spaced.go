package split

// Spaces is the Delimiter that stands for any run of spaces and tabs. Runs at the
// ends of a line separate nothing.
const Spaces = `\s+`

// Spaced reports whether runs of spaces and tabs separate the fields.
func (d *Dialect) Spaced() bool { return d.Delimiter == Spaces }

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

// skipSpaces returns the offset of the first byte in data[at:end] that is neither a
// space nor a tab, or end.
func skipSpaces(data []byte, at, end int) int {
	for at < end && isSpace(data[at]) {
		at++
	}
	return at
}

// nextSpace returns the offset of the first space or tab in data[at:end], or end.
func nextSpace(data []byte, at, end int) int {
	for at < end && !isSpace(data[at]) {
		at++
	}
	return at
}
