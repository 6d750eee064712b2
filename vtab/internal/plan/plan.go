// Package plan decides what part of a query the scan's workers take over, and
// does it: filters, grouping, and look-ups for joins.
//
// A comparison that is pushed down only drops rows that cannot match. SQLite
// still tests those that are left, so where affinity or collation leaves a doubt
// the row is kept, and the answer is always SQLite's own.
package plan

import (
	"encoding/json"
	"slices"

	"github.com/flatsift/flatsift/vtab/bridge"
	"github.com/flatsift/flatsift/vtab/internal/scan"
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
	// Literal is set if the argument is the same on each call. It holds the value,
	// so that a store filtered by it is never used for a plan with another.
	Literal string `json:",omitempty"`
}

// Parse reads the plan that Choose gave SQLite.
func Parse(text []byte) (*Plan, error) {
	p := &Plan{}
	return p, json.Unmarshal(text, p)
}

// Lookup returns the equalities whose argument can differ from call to call.
func (p *Plan) Lookup() []Term {
	return slices.DeleteFunc(slices.Clone(p.Terms), func(t Term) bool {
		return t.Literal != "" || t.List || t.Op != bridge.Equal && t.Op != bridge.Is
	})
}
