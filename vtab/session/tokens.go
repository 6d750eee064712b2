package session

import (
	"strings"
	"sync"
)

var keywordSet = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for _, word := range Keywords() {
		set[word] = true
	}
	return set
})

// IsKeyword reports whether a word, in any letter case, is one of SQLite's keywords.
func IsKeyword(word string) bool { return keywordSet()[strings.ToUpper(word)] }
