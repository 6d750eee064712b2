package schema

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// needsMoreThanSQLite reports whether an ordinary table in a stock SQLite could
// not evaluate a check.
func (c Check) needsMoreThanSQLite() bool {
	isRegexp := func(t sqltext.Token) bool { return t.Is("REGEXP") }
	return ReadsClock(c.SQL()) || slices.ContainsFunc(sqltext.Tokens(c.SQL()), isRegexp)
}
