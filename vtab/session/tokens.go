package session

import (
	"iter"
	"strings"
	"sync"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// Token is a piece of SQL.
type Token = sqltext.Token

// The kinds of Token.
const (
	TokenWord       = sqltext.Word
	TokenNumber     = sqltext.Number
	TokenString     = sqltext.Text
	TokenQuotedName = sqltext.QuotedName
	TokenSymbol     = sqltext.Symbol
	TokenSpace      = sqltext.Space
	TokenComment    = sqltext.Comment
)

// Tokens yields all the pieces of SQL that may be unfinished, with its spaces and comments.
func Tokens(sql string) iter.Seq[Token] { return sqltext.Scan(sql) }

var keywordSet = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for _, word := range Keywords() {
		set[word] = true
	}
	return set
})

// IsKeyword reports whether a word, in any letter case, is one of SQLite's keywords.
func IsKeyword(word string) bool { return keywordSet()[strings.ToUpper(word)] }
