// Package translate rewrites a CHECK of PostgreSQL, SQL Server, MySQL or Oracle
// as plain SQLite that accepts the same rows, or refuses it.
//
// The same text often means something else in SQLite: 7 / 2, 'a' LIKE 'A', one
// date less another. So the translator parses the expression, works out the type
// of each part, and writes SQL for that type. What it does not know, it refuses.
//
// The result needs only the core functions of SQLite 3.38 and REGEXP, and has none
// of the signs by which a dialect is detected, so it is never translated again.
package translate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// Column is what the translator needs to know of a column.
type Column struct {
	Name      string
	Type      value.Type
	TypeName  string // in upper case, without a size
	Collation string // as its own database names it, or ""
}

// Columns finds a column by its name.
type Columns func(name string) (Column, bool)

// These limits keep a translation quick, and within what SQLite can parse.
const (
	maxDepth  = 200
	maxChain  = 1000
	maxLength = 1 << 20
)

// Check returns an expression in SQLite's dialect. The dialect given is that of
// the table; the expression's own syntax overrules it. An error completes the
// sentence "CHECK (...)".
func Check(expression string, dialect Dialect, columns Columns) (string, error) {
	p, err := sqltext.NewParser(expression)
	if err != nil {
		return "", fmt.Errorf("is not an expression: %w", err)
	}
	switch own := Detect(*p); {
	case own != SQLite:
		dialect = cmp.Or(dialect, own)
	case isForSQLite(*p):
		dialect = SQLite
	case dialect == SQLite:
		dialect = guess(*p, columns)
	}
	if dialect == SQLite {
		return expression, nil
	}
	t := &translator{Parser: p, dialect: dialect, columns: columns}
	result := t.condition(t.expression())
	if !t.Done() {
		t.refuseNext()
	}
	if t.err != nil {
		return "", fmt.Errorf("cannot keep the meaning that it has in %s: %w", dialect, t.err)
	}
	if len(t.failures) == 0 {
		return result.sql, nil
	}
	return result.at(andLevel) + " AND (" + strings.Join(t.failures, " OR ") + ") IS NOT 1", nil
}

// translator parses an expression and writes SQL in one pass.
type translator struct {
	*sqltext.Parser
	dialect Dialect
	columns Columns
	depth   int
	err     error // the first refusal

	// failures holds the conditions under which the other database raises an
	// error, and so rejects the row, where SQLite gives NULL: division by zero.
	failures []string
}

// refuse records why there is no translation, and drops the rest of the input
// so that every loop ends. Callers carry on with the operand that it returns.
func (t *translator) refuse(format string, arguments ...any) operand {
	if t.err == nil {
		t.err = fmt.Errorf(format, arguments...)
	}
	t.Tokens = nil
	return operand{}
}

func (t *translator) refuseNext() operand {
	if t.Done() {
		return t.refuse("it ends too soon")
	}
	return t.refuse("%.30q has no translation", t.Rest())
}

func (t *translator) expect(phrase string) {
	if !t.Accept(phrase) {
		t.refuseNext()
	}
}

// onlyIf parses a part that is evaluated only when a condition holds, and so
// can fail only then.
func (t *translator) onlyIf(condition string, parse func() operand) operand {
	before := len(t.failures)
	o := parse()
	if len(t.failures) > before {
		failure := "(" + condition + ") AND (" + strings.Join(t.failures[before:], " OR ") + ")"
		t.failures = append(t.failures[:before], t.limited(failure))
	}
	return o
}

// limited refuses SQL that has grown too long, as it can where a translation
// repeats an operand.
func (t *translator) limited(sql string) string {
	if len(sql) > maxLength {
		return t.refuse("it is too long").sql
	}
	return sql
}
