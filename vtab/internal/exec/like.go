package exec

import (
	"bytes"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"
)

// likePattern is a pattern of LIKE whose only wildcard is %. It holds the text
// between those, in lower case. See https://sqlite.org/lang_expr.html#like.
type likePattern [][]byte

// compileLike reports false for a pattern that is left to SQLite.
func compileLike(text []byte) (pattern likePattern, ok bool) {
	const longest = 1000 // far below the length at which SQLite raises an error
	// SQLite reads bytes that are not UTF-8, and U+FFFE and U+FFFF, as U+FFFD.
	if len(text) > longest || !utf8.Valid(text) || bytes.ContainsAny(text, "_\x00\ufffd\ufffe\uffff") {
		return nil, false
	}
	folded := make([]byte, len(text))
	for i, c := range text {
		folded[i] = lower(c)
	}
	return bytes.Split(folded, []byte("%")), true
}

// matches reports whether the text is LIKE the pattern, ignoring the case of ASCII letters.
func (p likePattern) matches(text []byte) bool {
	if end := bytes.IndexByte(text, 0); end >= 0 {
		text = text[:end] // as in SQLite
	}
	first, last := p[0], p[len(p)-1]
	if len(p) == 1 {
		return len(text) == len(first) && hasFoldedPrefix(text, first)
	}
	if len(text) < len(first)+len(last) || !hasFoldedPrefix(text, first) || !hasFoldedPrefix(text[len(text)-len(last):], last) {
		return false
	}
	text = text[len(first) : len(text)-len(last)]
	for _, part := range p[1 : len(p)-1] {
		at := indexFolded(text, part)
		if at < 0 {
			return false
		}
		text = text[at+len(part):]
	}
	return true
}

// hasFoldedPrefix is for a text that is at least as long as the prefix.
func hasFoldedPrefix(text, prefix []byte) bool {
	for i, c := range prefix {
		if lower(text[i]) != c {
			return false
		}
	}
	return true
}

func indexFolded(text, part []byte) int {
	if len(part) == 0 {
		return 0
	}
	first := part[0] | 0x20 // the same for both cases of a letter
	for at := range len(text) - len(part) + 1 {
		if text[at]|0x20 == first && hasFoldedPrefix(text[at:], part) {
			return at
		}
	}
	return -1
}

func isASCII(text []byte) bool { return ascii.Valid(text) }
