package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
	"github.com/flatsift/flatsift/vtab/internal/translate"
)

// Check is a CHECK constraint.
type Check struct {
	Expression string // as it was written, for messages
	Column     int    // the column that it stands on, or -1 for the table

	// Refusal says why the check cannot keep the meaning that it had in its own
	// database. It is no error of Parse, since a stored table must still open.
	Refusal error

	dialect     translate.Dialect
	source      string // what is translated: Expression, unless this check was printed and read back
	translation string
}

// SQL returns the expression for SQLite to evaluate.
func (c Check) SQL() string { return cmp.Or(c.translation, c.Expression) }

// A printed translation is followed by a comment with what the user wrote, so
// that a table made from the print still has it for its messages.
const writtenPrefix, writtenSuffix = " /* written as ", " */"

// definition returns the check as a table argument.
func (c Check) definition() string {
	if c.SQL() == c.Expression || strings.Contains(c.Expression, "*/") {
		return c.storedDefinition()
	}
	return "CHECK (" + c.SQL() + writtenPrefix + c.Expression + writtenSuffix + ")"
}

func (c Check) storedDefinition() string { return "CHECK (" + c.SQL() + ")" }

// parseCheck reads what follows CHECK.
func (s *Schema) parseCheck(p *sqltext.Parser, name string, column int) error {
	p.Accept("NOT FOR REPLICATION")
	inside := p.Group()
	if inside.Done() {
		return fmt.Errorf("CHECK needs an expression in parentheses, not %q", p.Rest())
	}
	check := Check{Expression: oneLine(inside), Column: column, dialect: s.origin.dialect}
	check.source = check.Expression
	after := p.Source[inside.Tokens[len(inside.Tokens)-1].To:]
	if comment, ok := strings.CutPrefix(after, writtenPrefix); ok {
		written, _, _ := strings.Cut(comment, "*/")
		check.Expression = cmp.Or(strings.TrimSpace(written), check.source)
	}
	if parseEnforced(p) && !s.origin.isDisabled(name, true) {
		s.Checks = append(s.Checks, check)
	}
	return nil
}

// oneLine returns SQL with one space in place of each gap between its tokens.
func oneLine(p *sqltext.Parser) string {
	var b strings.Builder
	for i, t := range p.Tokens {
		if i > 0 && t.From > p.Tokens[i-1].To {
			b.WriteByte(' ')
		}
		b.WriteString(p.Source[t.From:t.To])
	}
	return b.String()
}

// addCheck adds a check that is written for SQLite.
func (s *Schema) addCheck(expression string, column int) {
	s.Checks = append(s.Checks, Check{Expression: expression, Column: column, source: expression})
}

// translateChecks puts each check into SQLite's dialect. It comes last, since a
// check may name a column that is declared after it.
func (s *Schema) translateChecks() {
	s.Checks = slices.Clone(s.Checks)
	for i := range s.Checks {
		c := &s.Checks[i]
		c.translation, c.Refusal = translate.Check(c.source, c.dialect, s.describeColumn)
		if c.Refusal != nil {
			c.translation = withoutCasts(c.source)
			c.Refusal = fmt.Errorf("CHECK (%s) %w; write it for SQLite, or leave it out", c.Expression, c.Refusal)
		}
	}
}

// withoutCasts returns the nearest that SQLite can come to a refused check,
// which only a table that is already stored can have.
func withoutCasts(expression string) string {
	p := &sqltext.Parser{Source: expression, Tokens: sqltext.Tokens(expression)}
	kept := &sqltext.Parser{Source: expression}
	for !p.Done() {
		kept.Tokens = append(kept.Tokens, p.Next())
		skipCasts(p)
	}
	return oneLine(kept)
}

// describeColumn tells the translator of a column.
func (s *Schema) describeColumn(name string) (translate.Column, bool) {
	i := s.Index(name)
	if i < 0 {
		return translate.Column{}, false
	}
	c := &s.Columns[i]
	typeName, _, _ := strings.Cut(c.TypeName, "(")
	return translate.Column{
		Name:      c.Name,
		Type:      c.Type,
		TypeName:  cmp.Or(c.declaredType, typeName),
		Collation: cmp.Or(c.declaredCollation, s.origin.collation),
	}, true
}

// Reads returns the places of the columns that a check mentions.
func (s *Schema) Reads(c Check) []int { return s.mentionedIn(c.SQL()) }

func (s *Schema) mentionedIn(expression string) []int {
	var columns []int
	for _, t := range sqltext.Tokens(expression) {
		if t.Kind != sqltext.Word && t.Kind != sqltext.QuotedName {
			continue
		}
		if i := s.Index(t.Text); i >= 0 && !slices.Contains(columns, i) {
			columns = append(columns, i)
		}
	}
	return columns
}

// ReadsClock reports whether an expression depends on the time or the time zone.
// SQLite lets an ordinary table have such a check, and then fails every INSERT.
func ReadsClock(expression string) bool {
	p := &sqltext.Parser{Tokens: sqltext.Tokens(expression)}
	for ; !p.Done(); p.Next() {
		if p.At("CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP") {
			return true
		}
		call := *p
		if !call.Accept("date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff") || !call.At("(") {
			continue
		}
		inside := call.Group()
		namesClock := slices.ContainsFunc(inside.Tokens, isClockWord)
		// With no time among its arguments, each of these functions takes the present.
		hasNoTime := inside.Done() || p.At("strftime") && len(inside.Items()) == 1
		if namesClock || hasNoTime {
			return true
		}
	}
	return false
}

func isClockWord(t sqltext.Token) bool {
	return t.Kind != sqltext.Word && slices.Contains([]string{"now", "localtime", "utc", "subsec", "subsecond"}, strings.ToLower(t.Text))
}
