// Package plan decides what part of a query a cursor takes over from SQLite:
// filters, sorting, and look-ups for joins. It does no work; package exec does.
//
// A comparison that is pushed down only drops rows that cannot match. SQLite
// still tests those that are left, so where affinity or collation leaves a doubt
// the row is kept, and the answer is always SQLite's own.
package plan

import (
	"encoding/json"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/scan"
)

// Plan is how a cursor is to read a table. EXPLAIN QUERY PLAN shows it.
type Plan struct {
	Keep    scan.Verdicts
	Columns []int `json:",omitempty"` // that the query reads
	// Wide is set if the query also reads some of the columns from FirstUntracked on.
	Wide bool `json:",omitempty"`
	// Explains is set if the query mentions one of the _error columns.
	Explains bool `json:",omitempty"`

	// Input and File are the arguments that hold _input and the _file that it is
	// from, counted from 1, or 0.
	Input, File int    `json:",omitempty"`
	Terms       []Term `json:",omitempty"`
	// Booleans are the arguments that a BOOLEAN column is compared with, and that
	// could turn out to be text.
	Booleans []Term `json:",omitempty"`

	OrderBy []Key `json:",omitempty"`
	// TopFirst is set if SQLite may want only the first rows of the order, as it
	// does for LIMIT and max(). Those are then found before the rest is sorted.
	TopFirst bool `json:",omitempty"`
	// Distinct is set if repeated rows may be left out, for as long as no rowid is read.
	Distinct bool `json:",omitempty"`
}

// FirstUntracked is the first column whose use SQLite does not tell from that of later ones.
const FirstUntracked = 63

// Key is a column and how its values compare.
type Key struct {
	Column     int
	Domain     Domain
	Descending bool `json:",omitempty"`
}

// Term is a comparison of a column with an argument.
type Term struct {
	Key
	Op       host.Op
	Argument int  // from 1
	List     bool `json:",omitempty"` // IN
	// Literal is set if the argument is the same on each call. It holds the value,
	// so that rows that were filtered by it are never used for a plan with another.
	Literal string `json:",omitempty"`
}

// Parse reads the plan that Choose gave SQLite.
func Parse(text []byte) (*Plan, error) {
	p := &Plan{}
	return p, json.Unmarshal(text, p)
}

// Lookup returns the terms by which a cursor that is started again and again can
// find its rows: the equalities whose argument can differ from call to call, and
// the first IN.
func (p *Plan) Lookup() []Term {
	terms := slices.DeleteFunc(slices.Clone(p.Terms), func(t Term) bool {
		return t.Literal != "" || t.List || t.Op != host.Equal && t.Op != host.Is
	})
	if i := slices.IndexFunc(p.Terms, func(t Term) bool { return t.List }); i >= 0 {
		terms = append(terms, p.Terms[i])
	}
	return terms
}
