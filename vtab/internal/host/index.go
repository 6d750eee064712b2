package host

import "github.com/flatsift/flatsift/vtab/internal/cell"

// Op is the operator of a constraint, by its number in
// https://sqlite.org/c3ref/c_index_constraint_eq.html.
type Op uint8

// The operators that a table may want to know. There are others.
const (
	Equal        Op = 2
	Greater      Op = 4
	LessEqual    Op = 8
	Less         Op = 16
	GreaterEqual Op = 32
	Like         Op = 65
	Glob         Op = 66
	NotEqual     Op = 68
	IsNot        Op = 69
	IsNotNull    Op = 70
	IsNull       Op = 71
	Is           Op = 72
	Limit        Op = 73
	Offset       Op = 74
)

// RowID is the column of the rowid.
const RowID = -1

// IndexInfo is the planner's question, and the table's answer. See
// https://sqlite.org/c3ref/index_info.html.
type IndexInfo struct {
	Constraints []Constraint
	// Used has a bit for each column that is read. The last stands for all from there on.
	Used    uint64
	OrderBy []OrderTerm
	Purpose Purpose // of OrderBy
	Hints   *Hints  // nil unless the binding has any

	// The table's answer.
	Plan    string // given to Filter
	Ordered bool   // the rows will come in the order of OrderBy
	Cost    float64
	Rows    int64
}

// Constraint is a term of a WHERE or ON clause that compares a column.
type Constraint struct {
	Column    int
	Op        Op
	Usable    bool
	Collation string      // https://sqlite.org/c3ref/vtab_collation.html
	Literal   *cell.Value // the other side, if it is a literal: https://sqlite.org/c3ref/vtab_rhs_value.html
	In        bool        // the term is an IN that can be taken Whole: https://sqlite.org/c3ref/vtab_in.html
	Hints     TermHints   // zero unless the IndexInfo has Hints

	// The table's answer.
	Argument int  // the place of the other side in Filter's arguments, from 1
	Omit     bool // SQLite need not test the term again
	Whole    bool // Filter gets all the values of an IN at once
}

// OrderTerm is a column that rows are to be ordered by, under its own collation.
type OrderTerm struct {
	Column     int
	Descending bool
}

// Purpose says why SQLite wants an order, by its number in
// https://sqlite.org/c3ref/vtab_distinct.html.
type Purpose uint8

// The purposes.
const (
	ForOrder         Purpose = iota // ORDER BY, a window or max(), or a GROUP BY that is also ordered
	ForGroups                       // GROUP BY
	ForDistinct                     // DISTINCT
	ForDistinctOrder                // DISTINCT with ORDER BY
)

// Hints tell what SQLite's documented interface leaves out. They only make plans
// faster: the answers are the same without them.
type Hints struct {
	// Branch is set if the plan is for one branch of an OR, whose rows SQLite will merge by rowid.
	Branch bool
	// HiddenTerms is set if the WHERE clause has terms that are not among the Constraints.
	HiddenTerms bool
	// GroupBy is set if the order is that of a GROUP BY, so that all rows will be read.
	GroupBy bool
	// Distinct is set if the order is for DISTINCT, which Purpose does not say if a rowid is read.
	Distinct bool
}

// TermHints are the Hints about one constraint.
type TermHints struct {
	Joined    bool // the other side comes from another table of the same query
	Parameter bool // the other side is a bound parameter
	Subquery  bool // the term is IN (SELECT ...), or part of one over a row value
}
