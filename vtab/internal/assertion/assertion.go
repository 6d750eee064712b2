// Package assertion runs the queries that must be true of the files of a load or a check.
package assertion

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

// Table is the name by which an assertion knows the files.
const Table = "source"

// ErrFalse matches the error of an assertion that does not hold.
var ErrFalse = errors.New("is false")

// WithTable calls use while the session has the Table, with the definition d. A
// temporary table of the user's that has this name goes by another meanwhile.
func WithTable(ctx context.Context, s *session.Session, d session.Definition, use func() error) error {
	const aside = `"flatsift set aside"`
	withTable := func() error {
		return s.WithTable(ctx, Table, d, func(*session.Description) error { return use() })
	}
	var kind, name string
	sql := "SELECT type, name FROM temp.sqlite_schema WHERE type != 'trigger' AND lower(name) = '" + Table + "'"
	err := s.Query(sql, nil, func(row []session.Value) error {
		kind, name = row[0].String(), row[1].String()
		return nil
	})
	switch {
	case err != nil:
		return err
	case kind == "":
		return withTable()
	case kind != "table":
		return fmt.Errorf("an assertion needs the name %s, which a temporary %s has; drop it first", Table, kind)
	}
	if err := s.Exec("ALTER TABLE temp." + Table + " RENAME TO " + aside); err != nil {
		return err
	}
	err = withTable()
	return cmp.Or(err, s.Exec("ALTER TABLE temp."+aside+" RENAME TO "+session.Name(name)))
}

// Validate fails for the first query that is not one SELECT of one column. The
// session must have the Table.
func Validate(s *session.Session, queries []string) error {
	for _, query := range queries {
		if err := validate(s, withoutEnding(query)); err != nil {
			return fmt.Errorf("%s: %w", label(query), err)
		}
	}
	return nil
}

func validate(s *session.Session, query string) error {
	// This comes first, since some pragmas take effect when they are compiled.
	if !startsAsQuery(query) {
		return errors.New("it must be a query, such as SELECT count(*) > 100 FROM " + Table)
	}
	statement, err := s.Prepare(query)
	if err != nil {
		return err
	}
	defer statement.Close()
	// Only a single query that writes nothing can be a subquery.
	nested, err := s.Prepare("SELECT * FROM (" + query + ")")
	if err != nil {
		return errors.New("it must be a single query, and change nothing")
	}
	nested.Close()
	if len(statement.Columns()) != 1 {
		return errors.New("it must give one column; join several conditions with AND")
	}
	return nil
}

func isFiller(token session.Token) bool {
	return token.Kind == session.TokenSpace || token.Kind == session.TokenComment
}

func startsAsQuery(sql string) bool {
	for token := range session.Tokens(sql) {
		if !isFiller(token) {
			word := strings.ToUpper(token.Text)
			return word == "SELECT" || word == "WITH" || word == "VALUES"
		}
	}
	return false
}

// withoutEnding cuts the semicolons and comments from the end of a query.
func withoutEnding(sql string) string {
	end := 0
	for token := range session.Tokens(sql) {
		if !isFiller(token) && sql[token.From:token.To] != ";" {
			end = token.To
		}
	}
	return sql[:end]
}

// Run fails for the first query that gives no row, or any value that is not true.
// The queries must have passed Validate.
func Run(s *session.Session, queries []string) error {
	for _, query := range queries {
		gaveRow := false
		err := s.Query(query, nil, func(row []session.Value) error {
			gaveRow = true
			return judge(row[0])
		})
		switch {
		case errors.Is(err, ErrFalse):
			return fmt.Errorf("%s %w", label(query), err)
		case err != nil:
			return fmt.Errorf("%s: %w", label(query), err)
		case !gaveRow:
			return fmt.Errorf("%s %w: it gives no row", label(query), ErrFalse)
		}
	}
	return nil
}

// judge takes any number but 0 as true, as SQL does.
func judge(value session.Value) error {
	var number float64
	switch value.Kind {
	case session.Null:
		return fmt.Errorf("%w: it gives NULL", ErrFalse)
	case session.Integer:
		number = float64(value.Int())
	case session.Real:
		number = value.Real()
	default:
		var err error
		number, err = strconv.ParseFloat(value.String(), 64)
		if err != nil {
			return fmt.Errorf("%w: it gives text, and not a truth value", ErrFalse)
		}
	}
	if number == 0 {
		return ErrFalse
	}
	return nil
}

func label(query string) string {
	return "the assertion (" + strings.Join(strings.Fields(query), " ") + ")"
}
