package plan

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// maxUntracked is how many columns that may not be read a sort is worth storing.
const maxUntracked = 16

// Table is what the planner knows of a table.
type Table struct {
	Schema *schema.Schema
	Rows   int64 // an estimate
	UTF8   bool  // its database orders text by its UTF-8 bytes
}

// Choose answers SQLite's question of how to read a table.
func Choose(info *host.IndexInfo, table Table) error {
	c := chooser{Plan: &Plan{Keep: scan.All}, info: info, table: table}
	c.takeColumns()
	if err := c.takeInput(); err != nil {
		return err
	}
	for i := range info.Constraints {
		constraint := &info.Constraints[i]
		if !constraint.Usable || constraint.Argument != 0 {
			continue
		}
		c.takeVerdict(constraint)
		c.takeComparison(constraint)
		if err := c.watchBoolean(constraint); err != nil {
			return err
		}
	}
	c.takeOrder()
	if c.Keep == scan.Good {
		c.Columns = slices.DeleteFunc(c.Columns, schema.IsError)
	}
	c.estimate()
	text, err := json.Marshal(c.Plan)
	info.Plan = string(text)
	return err
}

// chooser builds a Plan.
type chooser struct {
	*Plan
	info      *host.IndexInfo
	table     Table
	arguments int // that Filter will get

	joinKeys    int // look-up keys that are known to come from another table
	varyingKeys int // look-up keys that may change between calls for another reason
}

func (c *chooser) takeColumns() {
	c.Wide = c.info.Used>>FirstUntracked != 0
	for column := schema.Raw; column < FirstUntracked; column++ {
		if c.info.Used>>column&1 != 0 {
			c.Columns = append(c.Columns, column)
			c.Explains = c.Explains || schema.IsError(column)
		}
	}
}

// take asks for the other side of a constraint, and returns its place among Filter's arguments.
func (c *chooser) take(constraint *host.Constraint, omit bool) int {
	c.arguments++
	constraint.Argument, constraint.Omit = c.arguments, omit
	return c.arguments
}

// takeInput takes the argument of FROM t(text), and the _file that goes with it.
// A plan in which one is not yet known is refused, since it would silently match
// nothing. So is a branch of OR, since each text numbers its rows from 1.
func (c *chooser) takeInput() (err error) {
	c.Input, err = c.takeArgument(schema.Input)
	if c.Input == 0 {
		return err
	}
	if c.info.Hints != nil && c.info.Hints.Branch {
		return host.ErrUnusable
	}
	c.File, err = c.takeArgument(schema.File)
	return err
}

func (c *chooser) takeArgument(column int) (argument int, err error) {
	for i := range c.info.Constraints {
		constraint := &c.info.Constraints[i]
		if constraint.Column != column || constraint.Op != host.Equal {
			continue
		}
		if constraint.Usable {
			return c.take(constraint, true), nil
		}
		err = host.ErrUnusable
	}
	return 0, err
}

// takeVerdict narrows the scan to good rows or bad ones.
func (c *chooser) takeVerdict(constraint *host.Constraint) {
	exact := constraint.Column != schema.ErrorColumn // which is NULL in some bad rows
	switch {
	case !schema.IsError(constraint.Column):
	case constraint.Op == host.IsNull && exact:
		c.Keep &= scan.Good
		c.take(constraint, true)
	case constraint.Op == host.IsNotNull && exact:
		c.Keep &= scan.Bad
		c.take(constraint, true)
	case constraint.Op == host.IsNotNull, constraint.Op == host.Equal && constraint.Literal != nil:
		c.Keep &= scan.Bad
	}
}

// takeComparison has the workers drop the rows that cannot meet a constraint.
func (c *chooser) takeComparison(constraint *host.Constraint) {
	if constraint.Argument != 0 || c.Input != 0 {
		return
	}
	domain, known := c.domainOf(constraint)
	if !known || !c.canFilter(constraint, domain) {
		return
	}
	nullTest := constraint.Op == host.IsNull || constraint.Op == host.IsNotNull
	constraint.Whole = constraint.In
	term := Term{Key: Key{Column: constraint.Column, Domain: domain}, Op: constraint.Op, List: constraint.In}
	term.Argument = c.take(constraint, nullTest)
	switch literal := constraint.Literal; {
	case nullTest:
		term.Literal = "NULL"
	case literal != nil && !constraint.In:
		term.Literal = fmt.Sprintf("%d:%x:%x", literal.Kind, literal.Bits, literal.Bytes())
	case constraint.Op != host.Equal && constraint.Op != host.Is:
	case constraint.Hints.Joined:
		c.joinKeys++
	case !constraint.Hints.Parameter && (!constraint.In || c.info.Hints == nil):
		c.varyingKeys++
	}
	c.Terms = append(c.Terms, term)
}

// domainOf says how a constraint compares.
func (c *chooser) domainOf(constraint *host.Constraint) (domain Domain, known bool) {
	domain, known = domainOf(c.table.Schema, constraint.Column, constraint.Collation)
	if !known || c.info.Hints != nil || constraint.Literal != nil || constraint.Op != host.Equal {
		return domain, known
	}
	// This may be part of (a, b) IN (...), for which SQLite reports a wrong collation.
	// So all that is equal under the column's own is kept too.
	own, known := KeyOf(c.table.Schema, constraint.Column)
	if domain == Binary {
		return own.Domain, known
	}
	return domain, known && (own.Domain == Binary || own.Domain == domain)
}

func (c *chooser) canFilter(constraint *host.Constraint, domain Domain) bool {
	equality := constraint.Op == host.Equal || constraint.Op == host.Is
	switch {
	case constraint.Hints.Subquery && !constraint.In:
		return false // Filter would be called for each value, and the rows would leave file order
	case constraint.In && domain.IsText() && (c.info.Hints == nil || constraint.Hints.Subquery):
		return false // a subquery can bring a collation that SQLite does not report
	case constraint.Column < schema.Hidden:
		// These columns are built after the filters, so they serve only for look-ups.
		return equality && constraint.Literal == nil && !constraint.In
	}
	switch constraint.Op {
	case host.Equal, host.Is, host.IsNull, host.IsNotNull:
		return true
	case host.Like:
		return domain.IsText() && constraint.Literal != nil && constraint.Literal.Kind == cell.Text
	case host.NotEqual, host.Less, host.LessEqual, host.Greater, host.GreaterEqual:
		return !constraint.Hints.Joined && (c.table.UTF8 || !domain.IsText())
	default:
		return false
	}
}

// takeOrder takes over SQLite's sort. A table that may be asked for look-ups is
// kept by their key instead.
func (c *chooser) takeOrder() {
	untracked := schema.Hidden + len(c.table.Schema.Columns) - FirstUntracked
	looksUp := slices.ContainsFunc(c.Lookup(), func(t Term) bool { return !t.List })
	if len(c.info.OrderBy) == 0 || c.Input != 0 || looksUp || c.joinKeys > 0 || c.Wide && untracked > maxUntracked {
		return
	}
	if c.info.Purpose == host.ForDistinct {
		c.Distinct = !c.Wide // DISTINCT gives rows in the order in which they first appear, so it gets no sort
		return
	}
	hints := c.info.Hints
	readsAll := c.info.Purpose != host.ForOrder || hints != nil && hints.GroupBy
	if hints != nil && (hints.Distinct && !hints.GroupBy || hints.HiddenTerms && !readsAll) {
		return // SQLite may drop most rows, and then has few to sort
	}
	var keys []Key
	for _, term := range c.info.OrderBy {
		key, known := KeyOf(c.table.Schema, term.Column)
		// Workers do not know the numbers of their rows and lines.
		numbered := term.Column == host.RowID || term.Column == schema.Line
		if !known || numbered || key.Domain.IsText() && !c.table.UTF8 {
			return
		}
		key.Descending = term.Descending
		keys = append(keys, key)
	}
	c.OrderBy, c.TopFirst, c.info.Ordered = keys, !readsAll, true
}
