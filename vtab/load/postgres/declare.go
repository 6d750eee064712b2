package postgres

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/sqltext"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// addConstraints gives the table a schema's keys, and those of its checks that mean the same here.
func (d *destination) addConstraints(s *schema.Schema) error {
	const ownQuery = "SELECT conname FROM pg_constraint WHERE conrelid = $1::regclass AND contype <> 'n'"
	before, err := d.db.list(ownQuery, d.table.sql())
	if err != nil {
		return err
	}
	add := "ALTER TABLE " + d.table.sql() + " ADD "
	// A foreign key may refer to a key that is declared after it.
	isForeign := func(key string) bool { return strings.HasPrefix(key, "FOREIGN") }
	for _, foreign := range []bool{false, true} {
		for _, key := range s.Keys {
			if isForeign(key) != foreign {
				continue
			}
			clause, err := d.translateKey(s, key)
			if err == nil {
				err = d.db.exec(add + clause)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	// SQLite compares values of any two types. A check that does so stays out.
	isMistyped := func(sqlState string) bool { return sqlState[:2] == "42" || sqlState[:2] == "22" }
	for _, check := range s.Checks {
		expression, ok := translateCheck(s, check)
		if !ok {
			continue
		}
		if _, err := d.db.try(isMistyped, func() error { return d.db.exec(add + "CHECK (" + expression + ")") }); err != nil {
			return err
		}
	}
	after, err := d.db.list(ownQuery, d.table.sql())
	if err != nil {
		return err
	}
	var comments []string
	for _, name := range after {
		if !slices.Contains(before, name) {
			comments = append(comments, "COMMENT ON CONSTRAINT "+quoteName(name)+" ON "+d.table.sql()+" IS "+quoteText(ownConstraint))
		}
	}
	return d.db.exec(comments...)
}

// translateKey spells the names of a key as their tables do, since in quotes the server minds their case.
func (d *destination) translateKey(s *schema.Schema, key string) (string, error) {
	var names []string // of the columns that may come next
	for _, c := range s.Columns {
		names = append(names, c.Name)
	}
	var words []string
	tokens := sqltext.Tokens(key)
	for i, t := range tokens {
		switch {
		case t.Kind != sqltext.QuotedName:
			words = append(words, t.Text)
		case tokens[i-1].Is("REFERENCES"):
			parent, err := d.findParent(t.Text)
			if err != nil {
				return "", err
			}
			names = nil
			for _, c := range parent.columns {
				names = append(names, c.name)
			}
			words = append(words, parent.sql())
		default:
			name := t.Text
			if at := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); at >= 0 {
				name = names[at]
			}
			words = append(words, quoteName(name))
		}
	}
	return strings.Join(words, " "), nil
}

// findParent looks for the table that a foreign key names: beside this one, and then on the search path.
func (d *destination) findParent(name string) (*table, error) {
	if strings.EqualFold(name, d.table.name) {
		return d.db.readTable(d.table.tableName)
	}
	for _, candidate := range []string{quoteName(d.table.schema) + "." + name, name} {
		resolved, err := d.db.resolve(candidate)
		if err != nil {
			return nil, err
		}
		parent, err := d.db.readTable(resolved)
		if err != nil || parent.exists {
			return parent, err
		}
	}
	return nil, fmt.Errorf("there is no table %s", quoteName(name))
}

// translateCheck returns a check that only compares columns, their lengths and
// literals. Arithmetic, patterns and functions differ between the two databases, so
// it returns false for them; the flatfile table enforces every check in any case.
func translateCheck(s *schema.Schema, check schema.Check) (string, bool) {
	source := check.SQL()
	tokens := sqltext.Tokens(source)
	var out strings.Builder
	hasDate, hasOtherText := false, false
	for i, t := range tokens {
		if i > 0 && t.From > tokens[i-1].To {
			out.WriteByte(' ')
		}
		next := sqltext.Token{}
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		text := t.Text
		switch {
		case t.Kind == sqltext.Text:
			_, err := time.Parse(time.DateOnly, t.Text)
			hasOtherText = hasOtherText || err != nil
			text = quoteText(t.Text)
		case t.Kind == sqltext.Number && strings.Trim(t.Text, "0123456789.") == "":
		case t.Is("-") && next.Kind == sqltext.Number && i > 0 && isOperator(tokens[i-1]):
			text = " -"
		case isOperator(t), t.Is(")"), t.Is("NULL"), t.Is("length") && next.Is("("):
		case t.IsName() && !next.Is("(") && s.Index(t.Text) >= 0:
			c := s.Columns[s.Index(t.Text)]
			if !comparesAlike(c) {
				return "", false
			}
			hasDate = hasDate || c.Class == value.Date
			text = quoteName(c.Name)
			if c.Class == value.Text {
				text = "(" + text + ` COLLATE "C")` // by bytes, as in SQLite
			}
		default:
			return "", false
		}
		out.WriteString(text)
	}
	// The server would read 'today' or '1/2/2024' as a date.
	return out.String(), !hasDate || !hasOtherText
}

func isOperator(t sqltext.Token) bool {
	return slices.ContainsFunc([]string{"<", ">", "=", "!", "(", ",", "AND", "OR", "NOT", "IN", "IS", "BETWEEN"}, t.Is)
}

// comparesAlike reports whether both databases order a column's values in the same way.
func comparesAlike(c schema.Column) bool {
	if c.Class == value.Text {
		return c.Collation == "" && c.Syntax == value.AnyText
	}
	return c.Class.IsNumber() || c.Class == value.Date
}
