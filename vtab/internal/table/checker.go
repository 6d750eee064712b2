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

// checker has SQLite evaluate a table's CHECK constraints and computed columns, on a
// connection of its own so that each worker can have one.
type checker struct {
	pool         *checkers
	conn         *modernc.Conn
	tests        []*modernc.Stmt // by check: gives a row if it fails
	reads        [][]int
	computations []computation
	arguments    []cell.Value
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
		reads := s.Reads(check)
		test, err := conn.Prepare(fmt.Sprintf("SELECT 1 FROM (SELECT %s) WHERE NOT (%s)", parametersFor(s, reads), check.SQL()))
		if err != nil {
			c.discard()
			return nil, fmt.Errorf("SQLite cannot evaluate CHECK (%s): %s", check.Expression, err.Error())
		}
		c.tests, c.reads = append(c.tests, test), append(c.reads, reads)
	}
	// This adds functions, which a CHECK must not find: a loaded table would lack them.
	if err := c.prepareComputations(s); err != nil {
		c.discard()
		return nil, err
	}
	return c, nil
}

// parametersFor returns a list for SELECT, with a parameter under the name of each column.
func parametersFor(s *schema.Schema, columns []int) string {
	list := []string{"NULL"}
	for _, i := range columns {
		// The casts give the values the affinity that they would have in a table.
		column := &s.Columns[i]
		affinity := column.Affinity()
		if affinity == "INTEGER" {
			affinity = "NUMERIC" // it compares alike, and its cast leaves 3.5 uncut
		}
		if column.ExactText {
			affinity = "REAL" // its digits are not to compare as text
		}
		list = append(list, fmt.Sprintf("CAST(? AS %s)%s AS %s", affinity, column.Collate(), schema.Name(column.Name)))
	}
	return strings.Join(list, ", ")
}

// validateChecks refuses a check that could not be translated, and what SQLite
// allows in a query but not in a CHECK or a computed column, such as a subquery.
func validateChecks(s *schema.Schema) error {
	if !s.HasExpressions() {
		return refusalOfColumns(s)
	}
	for _, check := range s.Checks {
		if check.Refusal != nil {
			return check.Refusal
		}
		if err := validatePatterns(check.SQL()); err != nil {
			return fmt.Errorf("CHECK (%s): %w", check.Expression, err)
		}
	}
	c, err := newChecker(s)
	if err != nil {
		return err
	}
	defer c.discard()
	if err := c.validateComputations(s); err != nil {
		return err
	}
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
	return refusalOfColumns(s)
}

// refusalOfColumns returns the first Refusal of a column, or nil.
func refusalOfColumns(s *schema.Schema) error {
	for _, column := range s.Columns {
		if column.Refusal != nil {
			return fmt.Errorf("column %q: %w", column.Name, column.Refusal)
		}
	}
	return nil
}

// validatePatterns refuses a regular expression that does not compile, which would fail every row.
func validatePatterns(expression string) error {
	for p := (&sqltext.Parser{Tokens: sqltext.Tokens(expression)}); !p.Done(); p.Next() {
		ahead := *p
		if !ahead.Accept("REGEXP (", "REGEXP") || ahead.Peek().Kind != sqltext.Text || ahead.Ahead(1).Is("|") {
			continue
		}
		if _, err := regexp.Compile(ahead.Peek().Text); err != nil {
			return err
		}
	}
	return nil
}

// Passes counts an expression that raises an error, as for malformed JSON, as failed.
func (c *checker) Passes(check int, values []cell.Value) bool {
	c.setArguments(values, c.reads[check])
	failed := false
	err := c.tests[check].Each(c.arguments, func([]cell.Value) error { failed = true; return nil })
	return err == nil && !failed
}

func (c *checker) setArguments(values []cell.Value, columns []int) {
	c.arguments = c.arguments[:0]
	for _, column := range columns {
		c.arguments = append(c.arguments, values[column])
	}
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
	for _, computation := range c.computations {
		computation.statement.Close()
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
