package schema

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/value"
)

// hasUsualWords reports whether words holds all that NULL IF MISSING stands for.
func hasUsualWords(words []string) bool {
	return !slices.ContainsFunc(value.MissingWords, func(usual string) bool { return !slices.Contains(words, usual) })
}

// unusualWords returns the words that NULL IF MISSING does not stand for.
func unusualWords(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(value.MissingWords, word) })
}
