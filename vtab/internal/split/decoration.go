package split

import (
	"bytes"
	"regexp"
)

// longestCount is more than any closing count takes.
const longestCount = 80

var closingCount = regexp.MustCompile(`^\s*(\(\d+ (rows?|row\(s\))( affected)?\)|\d+ rows? (in set|selected)\b[^|\t;]*|Completion time: \S+)\s*$`)

// IsClosingCount reports whether a line is what a database's client prints after a
// result, such as "(3 rows affected)".
func IsClosingCount(line []byte) bool { return len(line) <= longestCount && closingCount.Match(line) }

// IsRule reports whether a line is a rule, such as "--,----" or "+----+---+". Single
// dashes make no rule, since they often stand for missing values.
func IsRule(line []byte) bool {
	hasDashes := bytes.Contains(line, []byte("--")) || bytes.Contains(line, []byte("=="))
	return hasDashes && len(bytes.Trim(line, "-=+|,;: \t")) == 0
}

// DecorationStart returns the offset of the rules and closing counts that end data,
// or len(data) if there are none. Data starts a line.
func (d *Dialect) DecorationStart(data []byte) int {
	found := len(data)
	for start := len(data); start > 0; {
		start = d.LineBefore(data[:start])
		end, _ := d.LineEnd(data, start)
		line := data[start:end]
		if IsRule(line) || IsClosingCount(line) {
			found = start
		} else if !d.Blank(line) {
			break
		}
	}
	return found
}
