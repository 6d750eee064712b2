package shell

import (
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

// SQLite's words for what users know from other databases.
const (
	partOfDate   = "for a part of a date, write CAST(strftime('%Y', day) AS INTEGER), with %Y, %m, %d or %H"
	daysBetween  = "for the days between two dates, write julianday(a) - julianday(b)"
	movedDate    = "to move a date, write date(day, '+30 days')"
	formatOfDate = "to format a date, write strftime('%Y-%m', day)"
)

// functionHints are by the name of a function that SQLite lacks.
var functionHints = map[string]string{
	"year": partOfDate, "month": partOfDate, "day": partOfDate, "hour": partOfDate,
	"date_part": partOfDate, "datepart": partOfDate, "extract": partOfDate,
	"datediff": daysBetween, "date_diff": daysBetween,
	"dateadd": movedDate, "date_add": movedDate, "date_sub": movedDate,
	"to_char": formatOfDate, "date_format": formatOfDate,
	"now": "write datetime('now')", "getdate": "write datetime('now')",
	"to_date":  "write strptime(text, '%d/%m/%Y')",
	"greatest": "write max(a, b)", "least": "write min(a, b)",
}

// syntaxHint returns SQLite's way of writing what the first statement of sql has in
// another dialect, given the token at which it failed to parse. Otherwise it returns "".
func syntaxHint(sql, failedAt string) string {
	var before, last string // the two tokens before this one, in lower case
	inExtract := false
	for token := range session.Tokens(sql) {
		if token.Is(";") {
			break
		}
		if token.Kind == session.TokenSpace || token.Kind == session.TokenComment {
			continue
		}
		written := sql[token.From:token.To]
		word := strings.ToLower(written)
		inExtract = inExtract || last == "extract" && word == "("
		switch {
		case failedAt == ":" && token.Kind != session.TokenString && strings.HasPrefix(sql[token.From:], "::"):
			return "in place of ::, write CAST(x AS INTEGER), or date(x) for a date"
		case written != failedAt:
		case word == "ilike":
			return "write LIKE, which ignores the case of ASCII letters"
		case word == "from" && inExtract:
			return partOfDate
		case last == "interval" || before == "interval":
			return movedDate
		case token.Kind == session.TokenString && (last == "date" || last == "timestamp"):
			return "write a date as text alone, as in '2024-01-31'"
		}
		before, last = last, word
	}
	return ""
}
