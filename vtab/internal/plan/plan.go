// Package plan decides what part of a query the scan's workers take over, and
// does it: filters, grouping, and look-ups for joins.
//
// A comparison that is pushed down only drops rows that cannot match. SQLite
// still tests those that are left, so where affinity or collation leaves a doubt
// the row is kept, and the answer is always SQLite's own.
package plan

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/bridge"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// Plan is how a cursor is to read a table. EXPLAIN QUERY PLAN shows it.
type Plan struct {
	Keep    scan.Verdicts
	Columns []int `json:",omitempty"` // that the query reads
	// Wide is set if the query also reads some of the columns from Lumped on.
	Wide bool `json:",omitempty"`
	// Explains is set if the query mentions one of the _error columns.
	Explains bool `json:",omitempty"`

	// Input and File are the arguments that hold _input and the _file that it is
	// from, counted from 1, or 0.
	Input, File int    `json:",omitempty"`
	Terms       []Term `json:",omitempty"`
	GroupBy     []Key  `json:",omitempty"`
	Distinct    bool   `json:",omitempty"`
}

// Lumped is the first column whose use SQLite does not tell from that of later ones.
const Lumped = 63

// maxLumped is how many columns that may not be read a GROUP BY is worth storing.
const maxLumped = 16

// Key is a column and how its values compare.
type Key struct {
	Column     int
	Domain     Domain
	Descending bool `json:",omitempty"`
}

// Term is a comparison of a column with an argument.
type Term struct {
	Key
	Op       bridge.Op
	Argument int  // from 1
	List     bool `json:",omitempty"` // IN
	Literal  bool `json:",omitempty"` // the argument is the same on each call
}

// Parse reads the plan that Choose gave SQLite.
func Parse(text []byte) (*Plan, error) {
	p := &Plan{}
	return p, json.Unmarshal(text, p)
}

// Choose answers the planner, for a table of about so many rows.
func Choose(info *bridge.IndexInfo, s *schema.Schema, rows int64) error {
	p := &Plan{Keep: scan.All, Wide: info.Used>>Lumped != 0}
	for column := schema.Raw; column < Lumped; column++ {
		if info.Used>>column&1 != 0 {
			p.Columns = append(p.Columns, column)
			p.Explains = p.Explains || isError(column)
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
		p.Columns = slices.DeleteFunc(p.Columns, isError)
	}
	c.estimate(rows)
	text, err := json.Marshal(p)
	info.Plan = string(text)
	return err
}

func isError(column int) bool { return schema.Error <= column && column <= schema.ErrorColumn }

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

// takeInput takes the argument of FROM t(text). A plan in which it is not yet
// known is refused: that would read the file, and silently match nothing.
func (c *chooser) takeInput() error {
	for _, wanted := range []struct {
		column   int
		argument *int
	}{{schema.Input, &c.Input}, {schema.File, &c.File}} {
		unusable := false
		for i := range c.info.Constraints {
			switch constraint := &c.info.Constraints[i]; {
			case constraint.Column != wanted.column || constraint.Op != bridge.Equal || *wanted.argument != 0:
			case constraint.Usable:
				*wanted.argument = c.take(constraint, true)
			default:
				unusable = true
			}
		}
		if c.Input == 0 && unusable {
			return bridge.ErrUnusable
		}
		if c.Input == 0 {
			break
		}
	}
	return nil
}

// ErrNoInput is the error for _input in a query that reads the file.
var ErrNoInput = errors.New("_input is an argument, as in FROM t('1,text'), and cannot be read from a file")

// takeVerdict narrows the scan to good rows or bad ones.
func (c *chooser) takeVerdict(constraint *bridge.Constraint) {
	exact := constraint.Column != schema.ErrorColumn // which is NULL in some bad rows
	switch {
	case !isError(constraint.Column):
	case constraint.Op == bridge.IsNull && exact:
		c.Keep &= scan.Good
		c.take(constraint, true)
	case constraint.Op == bridge.IsNotNull && exact:
		c.Keep &= scan.Bad
		c.take(constraint, true)
	case constraint.Op == bridge.IsNotNull, constraint.Op == bridge.Equal && constraint.Literal:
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
	case constraint.Column < schema.Hidden && (!equality || constraint.Literal):
		return // these are built after the filters, so they serve only for look-ups
	case equality || constraint.List || nullTest:
	case outcomes[constraint.Op] == 0 || domain.isText() && !c.info.UTF8 || constraint.Joined:
		return
	}
	constraint.Whole = constraint.List
	c.joined = c.joined || equality && constraint.Joined
	c.Terms = append(c.Terms, Term{
		Key: Key{Column: constraint.Column, Domain: domain}, Op: constraint.Op, Argument: c.take(constraint, nullTest),
		List: constraint.List, Literal: constraint.Literal && !constraint.List || nullTest,
	})
}

// domainOf says how a column's values compare under a collation.
func (c *chooser) domainOf(column int, collation string) (domain Domain, known bool) {
	class := value.Text
	switch {
	case column == schema.Input:
		return 0, false
	case column == bridge.RowID || column == schema.Line:
		return Integers, true
	case column >= schema.Hidden:
		class = c.schema.Columns[column-schema.Hidden].Class
	}
	switch class.Affinity() {
	case "INTEGER":
		return Integers, true
	case "REAL", "NUMERIC":
		return Numbers, true
	}
	domain, known = collations[strings.ToUpper(collation)]
	return domain, known
}

var collations = map[string]Domain{"": Binary, "BINARY": Binary, "NOCASE": NoCase, "RTRIM": RTrim}

// takeGrouping takes over the sort of a GROUP BY. A table that may be asked for
// look-ups is kept by their key instead.
func (c *chooser) takeGrouping() {
	wide := c.Wide && schema.Hidden+len(c.schema.Columns)-Lumped > maxLumped
	if c.Input != 0 || wide || len(c.Lookup()) > 0 {
		return
	}
	c.Distinct = c.info.Distinct && !c.Wide && len(c.info.GroupBy) == 0
	var keys []Key
	for _, key := range c.info.GroupBy {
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
	c.GroupBy, c.info.Grouped = keys, len(keys) > 0
}

// Lookup returns the equalities whose argument can differ from call to call.
func (p *Plan) Lookup() []Term {
	return slices.DeleteFunc(slices.Clone(p.Terms), func(t Term) bool {
		return t.Literal || t.List || t.Op != bridge.Equal && t.Op != bridge.Is
	})
}

// estimate gives the planner costs that rank plans as they really run.
//
// An equality with a constant still reads the whole file, so it costs a scan,
// and OR is never split into two of them. A look-up is cheap, but first stores
// the table, a cost that the planner has no place for. So the cost of both grows
// faster than the rows: the larger table of a join is then streamed, and the
// smaller is stored.
func (c *chooser) estimate(rows int64) {
	const fewestRows, scanToLookup = 100, 16
	rows = max(rows, fewestRows)
	lookup := math.Pow(float64(rows), 1.5)
	switch {
	case c.Input != 0 && c.File != 0:
		c.info.Cost, c.info.Rows = 1, 1
	case c.Input != 0:
		c.info.Cost, c.info.Rows = 4, 1
	case c.joined:
		c.info.Cost, c.info.Rows = lookup*(1+1/float64(1+len(c.Lookup()))), 2
	default:
		c.info.Cost, c.info.Rows = scanToLookup*lookup, rows
	}
}
