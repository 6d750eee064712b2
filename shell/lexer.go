package shell

import (
	"regexp"
	"strings"
	"sync"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/session"
)

// These patterns serve colour, completion and line numbers. Where a statement
// ends is for SQLite to say.
const commentPattern = `--[^\n]*|/\*(?s:.*?)(?:\*/|$)`

var (
	identifier = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
	blank      = regexp.MustCompile(`^(?:[\s;]|` + commentPattern + `)*`)
	token      = regexp.MustCompile(commentPattern + `|'(?:[^']|'')*'?|"(?:[^"]|"")*"?|[\pL\pN_]+`)
)

var keywords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for _, word := range session.Keywords() {
		set[word] = true
	}
	return set
})

// leadingBlank returns how much of sql comes before its first statement.
func leadingBlank(sql string) int { return len(blank.FindString(sql)) }

func highlight(line []rune) string {
	if isDotCommand(string(line)) {
		name, rest, spaced := strings.Cut(string(line), " ")
		if spaced {
			rest = " " + rest
		}
		return render.Cyan.Paint(true, name) + rest
	}
	return token.ReplaceAllStringFunc(string(line), func(t string) string {
		switch {
		case t[0] == '-' || t[0] == '/':
			return render.Dim.Paint(true, t)
		case t[0] == '\'':
			return render.Green.Paint(true, t)
		case '0' <= t[0] && t[0] <= '9':
			return render.Magenta.Paint(true, t)
		case keywords()[strings.ToUpper(t)]:
			return render.Blue.Paint(true, t)
		}
		return t
	})
}
