package shell

import (
	"strings"

	"github.com/flatsift/flatsift/shell/internal/render"
	"github.com/flatsift/flatsift/vtab/session"
)

// Tokens serve colour, completion and line numbers. Where a statement ends is for SQLite to say.

// leadingBlank returns how much of sql comes before its first statement.
func leadingBlank(sql string) int {
	for token := range session.Tokens(sql) {
		// A control character is left for SQLite to refuse.
		space := token.Kind == session.TokenSpace && strings.TrimSpace(token.Text) == ""
		if !space && token.Kind != session.TokenComment && !token.Is(";") {
			return token.From
		}
	}
	return len(sql)
}

// lastWord returns the word, string or name that is being typed at the end of
// sql, with its opening ' or ".
func lastWord(sql string) string {
	var last session.Token
	for token := range session.Tokens(sql) {
		last = token
	}
	word := sql[last.From:last.To]
	switch {
	case last.Kind == session.TokenSpace || last.Kind == session.TokenSymbol:
		return ""
	case last.Kind == session.TokenQuotedName && word[0] != '"':
		return strings.TrimLeft(word, "[`")
	}
	return word
}

// highlight colours a line as it is typed.
func highlight(line []rune) string {
	text := string(line)
	if isDotCommand(text) {
		name, _, _ := strings.Cut(text, " ")
		return render.Cyan.Paint(true, name) + text[len(name):]
	}
	var painted strings.Builder
	for token := range session.Tokens(text) {
		style := styleOf(token)
		painted.WriteString(style.Paint(style != "", text[token.From:token.To]))
	}
	return painted.String()
}

// styleOf returns a token's colour, or "" if it has none.
func styleOf(token session.Token) render.Style {
	switch {
	case token.Kind == session.TokenComment:
		return render.Dim
	case token.Kind == session.TokenString:
		return render.Green
	case token.Kind == session.TokenNumber:
		return render.Magenta
	case token.Kind == session.TokenWord && session.IsKeyword(token.Text):
		return render.Blue
	}
	return ""
}
