// Package sqltext splits SQL into tokens, walks them, and quotes text for SQL.
// It knows the quotes and comments of SQLite, PostgreSQL, SQL Server, MySQL and
// Oracle, and no grammar.
package sqltext

import (
	"iter"
	"regexp"
	"strings"
)

// String returns text as an SQL string.
func String(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

// Name returns name as a quoted SQL identifier.
func Name(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// Kind says what a token is.
type Kind uint8

// The kinds of token.
const (
	End        Kind = iota // past the last token
	Word                   // a keyword, or a name without quotes
	Number                 // without its sign
	Text                   // a string
	QuotedName             // "name", `name` or [name]
	Symbol                 // one character: <= is two tokens
	Space                  // one space, control character or byte-order mark
	Comment                // with its -- or /* */, and without a line end
)

// Token is a piece of SQL.
type Token struct {
	Kind     Kind
	Text     string // without the quotes of a string or a name
	From, To int    // its bytes in the source
	Unclosed bool   // the source ends before its closing quote
}

// Is reports whether t is the given keyword or symbol.
func (t Token) Is(text string) bool {
	return (t.Kind == Word || t.Kind == Symbol) && strings.EqualFold(t.Text, text)
}

// IsName reports whether t can be a name. SQLite takes a string for one too.
func (t Token) IsName() bool { return t.Kind == Word || t.Kind == QuotedName || t.Kind == Text }

// Tokens returns the tokens of any text, finished or not, without its spaces and comments.
func Tokens(source string) []Token {
	var tokens []Token
	for t := range Scan(source) {
		if t.Kind != Space && t.Kind != Comment {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// Scan yields the tokens of any text, finished or not, with its spaces and
// comments: each byte is in exactly one token.
func Scan(source string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		var t Token
		for at := 0; at < len(source); at = t.To {
			if kind, length := scanBlank(source[at:]); length > 0 {
				t = Token{Kind: kind, Text: source[at : at+length], From: at, To: at + length}
			} else if t.Is("ARRAY") && source[at] == '[' {
				t = Token{Kind: Symbol, Text: "[", From: at, To: at + 1} // PostgreSQL's ARRAY[1, 2] holds no name
			} else {
				t = scanToken(source, at)
			}
			if !yield(t) {
				return
			}
		}
	}
}

// scanBlank measures the space or comment that starts rest. The length is 0 if there is none.
func scanBlank(rest string) (kind Kind, length int) {
	const byteOrderMark = "\ufeff"
	switch {
	case rest[0] <= ' ':
		return Space, 1
	case strings.HasPrefix(rest, byteOrderMark):
		return Space, len(byteOrderMark)
	case strings.HasPrefix(rest, "--"):
		comment, _, _ := strings.Cut(rest, "\n")
		return Comment, len(comment)
	case strings.HasPrefix(rest, "/*"):
		_, after, _ := strings.Cut(rest[2:], "*/")
		return Comment, len(rest) - len(after)
	}
	return End, 0
}

func scanToken(source string, from int) Token {
	c, to := source[from], from+1
	kind := Symbol
	switch {
	case (c == 'N' || c == 'n') && strings.HasPrefix(source[to:], "'"): // SQL Server's N'text'
		t := scanQuoted(source, to, "'", Text)
		t.From = from
		return t
	case c == '\'':
		return scanQuoted(source, from, "'", Text)
	case c == '"' || c == '`':
		return scanQuoted(source, from, source[from:to], QuotedName)
	case c == '[':
		return scanQuoted(source, from, "]", QuotedName)
	case isDigit(c) || c == '.' && to < len(source) && isDigit(source[to]):
		kind = Number
		for to < len(source) && continuesNumber(source[to-1], source[to]) {
			to++
		}
	case isWordByte(c):
		if t, ok := scanDollarQuoted(source, from); ok {
			return t
		}
		kind = Word
		for to < len(source) && isWordByte(source[to]) {
			to++
		}
	}
	return Token{Kind: kind, Text: source[from:to], From: from, To: to}
}

// scanQuoted reads up to the closing quote. A doubled one stands for itself.
func scanQuoted(source string, from int, closer string, kind Kind) Token {
	at := from + 1
	for {
		i := strings.Index(source[at:], closer)
		if i < 0 {
			return Token{Kind: kind, Text: source[from+1:], From: from, To: len(source), Unclosed: true}
		}
		at += i + 1
		if !strings.HasPrefix(source[at:], closer) {
			text := strings.ReplaceAll(source[from+1:at-1], closer+closer, closer)
			return Token{Kind: kind, Text: text, From: from, To: at}
		}
		at++
	}
}

var dollarQuote = regexp.MustCompile(`^\$[A-Za-z_]*\$`)

// scanDollarQuoted reads the body of a PostgreSQL function: AS $$...$$. Only
// after AS is it a quote, since elsewhere $$ can be a column's name.
func scanDollarQuoted(source string, from int) (Token, bool) {
	if source[from] != '$' || !strings.HasSuffix(source[:from], "AS ") {
		return Token{}, false
	}
	quote := dollarQuote.FindString(source[from:])
	text, rest, closed := strings.Cut(source[from+len(quote):], quote)
	return Token{Kind: Text, Text: text, From: from, To: len(source) - len(rest)}, closed && quote != ""
}

func continuesNumber(previous, c byte) bool {
	inExponent := (c == '-' || c == '+') && (previous == 'e' || previous == 'E')
	return isWordByte(c) || c == '.' || inExponent
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '$' || c >= 0x80
}
