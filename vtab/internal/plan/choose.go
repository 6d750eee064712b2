package plan

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/bridge"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// maxLumped is how many columns that may not be read a GROUP BY is worth storing.
const maxLumped = 16

// Choose answers the planner, for a table of about so many rows.
func Choose(info *bridge.IndexInfo, s *schema.Schema, rows int64) error {
	p := &Plan{Keep: scan.All, Wide: info.Used>>Lumped != 0}
	for column := schema.Raw; column < Lumped; column++ {
		if info.Used>>column&1 != 0 {
			p.Columns = append(p.Columns, column)
			p.Explains = p.Explains || schema.IsError(column)
		}
	}
	c := chooser{Plan: p, info: info, schema: s}
	if err := c.takeInput(); err != nil {
		return err
	}
	for i := range info.Constraints {
		if constraint := &info.Constraints[i]; constraint.Usable && constraint.Argument == 0 {
			c.takeVerdict(constraint)
			c.takeComparison(constraint)
		}
	}
	c.takeGrouping()
	if p.Keep == scan.Good {
		p.Columns = slices.DeleteFunc(p.Columns, schema.IsError)
	}
	c.estimate(rows)
	text, err := json.Marshal(p)
	info.Plan = string(text)
	return err
}

type chooser struct {
	*Plan
	info      *bridge.IndexInfo
	schema    *schema.Schema
	arguments int
	joined    bool // some look-up key comes from another table
}

func (c *chooser) take(constraint *bridge.Constraint, omit bool) int {
	c.arguments++
	constraint.Argument, constraint.Omit = c.arguments, omit
	return c.arguments
}

// takeInput takes the argument of FROM t(text), and the _file that goes with it.
// A plan in which one is not yet known is refused, since it would silently match
// nothing. So is a branch of OR, since each text numbers its rows from 1.
func (c *chooser) takeInput() (err error) {
	if c.Input, err = c.takeArgument(schema.Input); c.Input != 0 {
		if c.File, err = c.takeArgument(schema.File); c.info.Branch {
			err = bridge.ErrUnusable
		}
	}
	return err
}

func (c *chooser) takeArgument(column int) (argument int, err error) {
	for i := range c.info.Constraints {
		if constraint := &c.info.Constraints[i]; constraint.Column == column && constraint.Op == bridge.Equal {
			if constraint.Usable {
				return c.take(constraint, true), nil
			}
			err = bridge.ErrUnusable
		}
	}
	return 0, err
}

// takeVerdict narrows the scan to good rows or bad ones.
func (c *chooser) takeVerdict(constraint *bridge.Constraint) {
	exact := constraint.Column != schema.ErrorColumn // which is NULL in some bad rows
	switch {
	case !schema.IsError(constraint.Column):
	case constraint.Op == bridge.IsNull && exact:
		c.Keep &= scan.Good
		c.take(constraint, true)
	case constraint.Op == bridge.IsNotNull && exact:
		c.Keep &= scan.Bad
		c.take(constraint, true)
	case constraint.Op == bridge.IsNotNull, constraint.Op == bridge.Equal && constraint.Literal != "":
		c.Keep &= scan.Bad
	}
}

func (c *chooser) takeComparison(constraint *bridge.Constraint) {
	domain, known := c.domainOf(constraint.Column, constraint.Collation)
	equality := (constraint.Op == bridge.Equal || constraint.Op == bridge.Is) && !constraint.In
	nullTest := constraint.Op == bridge.IsNull || constraint.Op == bridge.IsNotNull
	switch {
	case !known || constraint.Argument != 0 || c.Input != 0 || constraint.In && !constraint.List:
		return
	case constraint.Column < schema.Hidden && (!equality || constraint.Literal != ""):
		return // these are built after the filters, so they serve only for look-ups
	case equality || constraint.List || nullTest:
	case outcomes[constraint.Op] == 0 || domain.isText() && !c.info.UTF8 || constraint.Joined:
		return
	}
	constraint.Whole = constraint.List
	c.joined = c.joined || equality && constraint.Joined
	term := Term{Key: Key{Column: constraint.Column, Domain: domain}, Op: constraint.Op, Argument: c.take(constraint, nullTest), List: constraint.List}
	if nullTest {
		term.Literal = "NULL"
	} else if !constraint.List {
		term.Literal = constraint.Literal
	}
	c.Terms = append(c.Terms, term)
}

// domainOf says how a column's values compare under a collation.
func (c *chooser) domainOf(column int, collation string) (domain Domain, known bool) {
	affinity := "TEXT"
	switch {
	case column == schema.Input:
		return 0, false
	case column == bridge.RowID || column == schema.Line:
		return Integers, true
	case column >= schema.Hidden:
		affinity = c.schema.Columns[column-schema.Hidden].Affinity()
	}
	switch affinity {
	case "INTEGER":
		return Integers, true
	case "REAL", "NUMERIC":
		return Numbers, true
	}
	domain, known = collations[strings.ToUpper(collation)]
	return domain, known
}

var collations = map[string]Domain{"": Binary, "BINARY": Binary, "NOCASE": NoCase, "RTRIM": RTrim}

// takeGrouping takes over the sort of a GROUP BY, and sorts for count(DISTINCT),
// whose B-tree is slow to fill at random. A table that may be asked for look-ups
// is kept by their key instead.
func (c *chooser) takeGrouping() {
	wide := c.Wide && schema.Hidden+len(c.schema.Columns)-Lumped > maxLumped
	if c.Input != 0 || wide || len(c.Lookup()) > 0 {
		return
	}
	c.Distinct = c.info.Distinct && !c.Wide && len(c.info.GroupBy) == 0
	var keys []Key
	for _, key := range slices.Concat(c.info.GroupBy, c.info.Counted) {
		collation := ""
		if key.Column >= schema.Hidden {
			collation = c.schema.Columns[key.Column-schema.Hidden].Collation
		}
		domain, known := c.domainOf(key.Column, collation)
		if !known || domain.isText() && !c.info.UTF8 {
			return
		}
		keys = append(keys, Key{key.Column, domain, key.Descending})
	}
	c.GroupBy, c.info.Grouped = keys, len(c.info.GroupBy) > 0
}

// estimate gives the planner costs that rank plans as they really run.
//
// An equality with a constant still reads the whole file, so it costs a scan,
// and OR is never split into two of them. A look-up is cheap, but first stores
// the table, a cost that the planner has no place for. So it is made to grow
// faster than the rows: the larger table of a join is then streamed, and the
// smaller is stored. A scan's cost and rows are scaled to match, so that any
// look-up still beats comparing each row with each.
func (c *chooser) estimate(rows int64) {
	const fewestRows, scanCost, scanRows = 100, 1024, 256
	rows = max(rows, fewestRows)
	lookup := math.Pow(float64(rows), 1.25)
	switch {
	case c.Input != 0:
		c.info.Cost, c.info.Rows = 1, 1
	case c.joined:
		c.info.Cost, c.info.Rows = lookup*(1+1/float64(1+len(c.Lookup()))), 2
	default:
		c.info.Cost, c.info.Rows = scanCost*lookup, scanRows*rows
	}
}
