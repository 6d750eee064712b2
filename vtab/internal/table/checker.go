package table

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/function"
	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// checker has SQLite evaluate a table's CHECK constraints, on a connection of
// its own so that each worker can have one.
type checker struct {
	pool      *checkers
	conn      *modernc.Conn
	tests     []*modernc.Stmt // by check: gives a row if it fails
	reads     [][]int
	arguments []cell.Value
}

func newChecker(s *schema.Schema) (*checker, error) {
	conn, err := modernc.Open(":memory:")
	if err != nil {
		return nil, err
	}
	c := &checker{conn: conn}
	if err := conn.CreateFunctions(function.Regexp()); err != nil {
		c.discard()
		return nil, err
	}
	for _, check := range s.Checks {
		// The casts give the values the affinity that they would have in a table.
		reads, columns := s.Reads(check), []string{"NULL"}
		for _, i := range reads {
			column := &s.Columns[i]
			affinity := column.Affinity()
			if affinity == "INTEGER" {
				affinity = "NUMERIC" // it compares alike, and its cast leaves 3.5 uncut
			}
			if column.ExactText {
				affinity = "REAL" // its digits are not to compare as text
			}
			columns = append(columns, fmt.Sprintf("CAST(? AS %s)%s AS %s", affinity, column.Collate(), schema.Name(column.Name)))
		}
		test, err := conn.Prepare(fmt.Sprintf("SELECT 1 FROM (SELECT %s) WHERE NOT (%s)", strings.Join(columns, ", "), check.SQL()))
		if err != nil {
			c.discard()
			return nil, fmt.Errorf("SQLite cannot evaluate CHECK (%s): %s", check.Expression, err.Error())
		}
		c.tests, c.reads = append(c.tests, test), append(c.reads, reads)
	}
	return c, nil
}

// validateChecks refuses a check that could not be translated, and what SQLite
// allows in a query but not in a CHECK, such as a subquery.
func validateChecks(s *schema.Schema) error {
	if len(s.Checks) == 0 {
		return nil
	}
	for _, check := range s.Checks {
		if check.Refusal != nil {
			return check.Refusal
		}
		if err := validatePatterns(check); err != nil {
			return err
		}
	}
	c, err := newChecker(s)
	if err != nil {
		return err
	}
	defer c.discard()
	var definitions []string
	for _, column := range s.Columns {
		definitions = append(definitions, schema.Name(column.Name)+column.Collate())
	}
	for _, check := range s.Checks {
		definitions = append(definitions, "CHECK ("+check.SQL()+")")
	}
	if err := c.conn.Exec("CREATE TABLE t(" + strings.Join(definitions, ", ") + ")"); err != nil {
		return errors.New(err.Error())
	}
	return nil
}

// validatePatterns refuses a regular expression that does not compile, which would fail every row.
func validatePatterns(check schema.Check) error {
	for p := (&sqltext.Parser{Tokens: sqltext.Tokens(check.SQL())}); !p.Done(); p.Next() {
		ahead := *p
		if !ahead.Accept("REGEXP (", "REGEXP") || ahead.Peek().Kind != sqltext.Text || ahead.Ahead(1).Is("|") {
			continue
		}
		if _, err := regexp.Compile(ahead.Peek().Text); err != nil {
			return fmt.Errorf("CHECK (%s): %w", check.Expression, err)
		}
	}
	return nil
}

// Passes counts an expression that raises an error, as for malformed JSON, as failed.
func (c *checker) Passes(check int, values []cell.Value) bool {
	c.arguments = c.arguments[:0]
	for _, column := range c.reads[check] {
		c.arguments = append(c.arguments, values[column])
	}
	failed := false
	err := c.tests[check].Each(c.arguments, func([]cell.Value) error { failed = true; return nil })
	return err == nil && !failed
}

// Close returns the checker to its table.
func (c *checker) Close() {
	c.pool.Lock()
	defer c.pool.Unlock()
	c.pool.idle = append(c.pool.idle, c)
}

func (c *checker) discard() {
	for _, test := range c.tests {
		test.Close()
	}
	c.conn.Close()
}

// checkers keeps a table's idle checkers for its next scans.
type checkers struct {
	sync.Mutex
	idle []*checker
}

func (p *checkers) get(s *schema.Schema) record.Checker {
	p.Lock()
	defer p.Unlock()
	if n := len(p.idle); n > 0 {
		c := p.idle[n-1]
		p.idle = p.idle[:n-1]
		return c
	}
	c, err := newChecker(s)
	if err != nil {
		panic(err) // only a stored table gets here; the worker reports this as the query's error
	}
	c.pool = p
	return c
}

func (p *checkers) close() {
	for _, c := range p.idle {
		c.discard()
	}
	p.idle = nil
}
