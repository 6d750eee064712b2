package bridge

import (
	"fmt"
	"slices"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// Op is the operator of a constraint.
type Op uint8

// The operators that a table may want to know. There are others.
const (
	Equal        Op = sqlite3.SQLITE_INDEX_CONSTRAINT_EQ
	Greater      Op = sqlite3.SQLITE_INDEX_CONSTRAINT_GT
	GreaterEqual Op = sqlite3.SQLITE_INDEX_CONSTRAINT_GE
	Less         Op = sqlite3.SQLITE_INDEX_CONSTRAINT_LT
	LessEqual    Op = sqlite3.SQLITE_INDEX_CONSTRAINT_LE
	NotEqual     Op = sqlite3.SQLITE_INDEX_CONSTRAINT_NE
	Is           Op = sqlite3.SQLITE_INDEX_CONSTRAINT_IS
	IsNull       Op = sqlite3.SQLITE_INDEX_CONSTRAINT_ISNULL
	IsNotNull    Op = sqlite3.SQLITE_INDEX_CONSTRAINT_ISNOTNULL
)

// RowID is the column of the rowid.
const RowID = -1

// Constraint is a term of a WHERE or ON clause that compares a column.
type Constraint struct {
	Column    int
	Op        Op
	Usable    bool
	Collation string
	Literal   string // the kind and content of the other side, if it is a constant of the statement
	Joined    bool   // the other side comes from another table of the query
	In        bool   // the term is IN; Filter is then called for each value, unless Whole
	List      bool   // IN has a list of expressions, which can be taken Whole

	// The table's answer.
	Argument int  // the place of the other side in Filter's arguments, from 1
	Omit     bool // SQLite need not test the term again
	Whole    bool
}

// Key is a column that rows are ordered by.
type Key struct {
	Column     int
	Descending bool
}

// IndexInfo is the planner's question, and the table's answer.
type IndexInfo struct {
	Constraints []Constraint
	// Used has a bit for each column that is read. The last stands for all from there on.
	Used     uint64
	GroupBy  []Key // rows are to be grouped, and SQLite would sort them so
	Counted  []Key // rows may come in any order, and SQLite counts their distinct values fastest in this one
	Distinct bool  // rows that are equal in all used columns count as one
	Branch   bool  // the plan is for one branch of an OR, whose rows SQLite will merge by rowid
	UTF8     bool  // the database orders text by its UTF-8 bytes

	// The table's answer.
	Plan    string // given to Filter
	Grouped bool   // rows will come in the order of GroupBy
	Cost    float64
	Rows    int64
}

func xBestIndex(tls *libc.TLS, vtab, address uintptr) int32 {
	table, c := at[tableHandle](vtab), at[sqlite3.Tsqlite3_index_info](address)
	return guard(tls, &table.c.FzErrMsg, func() error {
		info := question(tls, address)
		if err := table.owner.value.BestIndex(info); err != nil {
			return err
		}
		usage := array[sqlite3.Tsqlite3_index_constraint_usage](c.FaConstraintUsage, c.FnConstraint)
		for i, constraint := range info.Constraints {
			usage[i].FargvIndex, usage[i].Fomit = int32(constraint.Argument), libc.BoolUint8(constraint.Omit)
			if constraint.Whole {
				sqlite3.Xsqlite3_vtab_in(tls, address, int32(i), 1)
			}
		}
		c.FidxStr, c.FneedToFreeIdxStr = cString(tls, info.Plan), 1
		c.ForderByConsumed = libc.BoolInt32(info.Grouped)
		c.FestimatedCost, c.FestimatedRows = info.Cost, info.Rows
		return nil
	})
}

func question(tls *libc.TLS, address uintptr) *IndexInfo {
	c, planner := at[sqlite3.Tsqlite3_index_info](address), plannerOf(address)
	info := &IndexInfo{Used: c.FcolUsed, UTF8: planner.utf8(), Branch: planner.branch(), Distinct: sqlite3.Xsqlite3_vtab_distinct(tls, address) == 2}
	literal := tls.Alloc(int(pointerSize))
	defer tls.Free(int(pointerSize))
	for i, given := range array[sqlite3.Tsqlite3_index_constraint](c.FaConstraint, c.FnConstraint) {
		constraint := Constraint{
			Column: int(given.FiColumn), Op: Op(given.Fop), Usable: given.Fusable != 0,
			Collation: libc.GoString(sqlite3.Xsqlite3_vtab_collation(tls, address, int32(i))),
		}
		if sqlite3.Xsqlite3_vtab_rhs_value(tls, address, int32(i), literal) == sqlite3.SQLITE_OK {
			v := Argument{tls, *at[uintptr](literal)}.Value()
			constraint.Literal = fmt.Sprintf("%d:%x:%x", v.Kind, v.Bits, v.Bytes())
		}
		var subquery bool
		constraint.Joined, constraint.In, subquery = planner.term(given.FiTermOffset)
		constraint.List = !subquery && sqlite3.Xsqlite3_vtab_in(tls, address, int32(i), -1) != 0
		info.Constraints = append(info.Constraints, constraint)
	}
	if planner.groups() {
		for _, key := range array[sqlite3.Tsqlite3_index_orderby](c.FaOrderBy, c.FnOrderBy) {
			info.GroupBy = append(info.GroupBy, Key{int(key.FiColumn), key.Fdesc != 0})
		}
	}
	// Rows that are equal in the used columns differ in their rowid, so nothing may read it.
	plain := !slices.ContainsFunc(info.Constraints, func(c Constraint) bool { return c.Column == RowID || c.Joined || !c.Usable })
	if column, ok := planner.countsDistinct(len(info.Constraints)); ok && plain && column != RowID {
		info.Distinct, info.Counted = true, []Key{{Column: column}}
	}
	return info
}
