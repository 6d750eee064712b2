package record

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// messageParts matches what SplitAdvice looks at. A value in quotes and the start of
// a CHECK come first, so that nothing in them is taken for advice.
var messageParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|CHECK \(` +
		`| \(((?:declare|set|see|it fits FORMAT|UNIT ANY|[a-z_]+ =) .*?)\)(; |$)` +
		`|, and (multiline = no)()`)
})

// SplitAdvice parts an _error into what is wrong with the row, and the advice on
// options and declarations that its messages end with.
func SplitAdvice(message string) (problem string, advice []string) {
	var kept strings.Builder
	from := 0
	for _, match := range messageParts().FindAllStringSubmatchIndex(message, -1) {
		for group := 2; group < len(match); group += 4 { // each piece of advice, and what follows it
			start, end, next := match[group], match[group+1], match[group+2]
			if start < 0 {
				continue
			}
			kept.WriteString(message[from:match[0]])
			from = next
			if !slices.Contains(advice, message[start:end]) {
				advice = append(advice, message[start:end])
			}
		}
	}
	return kept.String() + message[from:], advice
}
