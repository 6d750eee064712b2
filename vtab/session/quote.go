package session

import (
	"regexp"
	"strings"
	"unicode"
)

// shellWord matches what needs no quotes in a POSIX shell.
var shellWord = regexp.MustCompile(`^[A-Za-z0-9][\w./-]*$`)

func isIdentifier(name string) bool {
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsNumber(r)) {
			return false
		}
	}
	return name != ""
}

// PlainName returns a name as a person would write it in SQL: in quotes only if it needs them.
func PlainName(name string) string {
	if isIdentifier(name) && !IsKeyword(name) {
		return name
	}
	return Name(name)
}

// Flag writes an option as flags that can be pasted into a POSIX shell, one for each value.
func Flag(option string, values ...string) string {
	var words []string
	for _, value := range values {
		if !shellWord.MatchString(value) {
			value = "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
		}
		words = append(words, "--"+strings.ReplaceAll(option, "_", "-"), value)
	}
	return strings.Join(words, " ")
}
