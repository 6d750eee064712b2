package modernc

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/host"
)

// xBestIndex follows https://sqlite.org/vtab.html#the_xbestindex_method.
func xBestIndex(tls *libc.TLS, vtab, address uintptr) int32 {
	table := at[tableHandle](vtab)
	return guard(tls, &table.c.FzErrMsg, func() error {
		info := readQuestion(tls, address)
		if PrivateStructs {
			addHints(info, address)
		}
		if err := table.owner.value.BestIndex(info); err != nil {
			return err
		}
		writeAnswer(tls, address, info)
		return nil
	})
}

func readQuestion(tls *libc.TLS, address uintptr) *host.IndexInfo {
	c := at[sqlite3.Tsqlite3_index_info](address)
	info := &host.IndexInfo{Used: c.FcolUsed, Purpose: host.Purpose(sqlite3.Xsqlite3_vtab_distinct(tls, address))}
	literal := tls.Alloc(int(pointerSize))
	defer tls.Free(int(pointerSize))
	for i, given := range array[sqlite3.Tsqlite3_index_constraint](c.FaConstraint, c.FnConstraint) {
		constraint := host.Constraint{
			Column:    int(given.FiColumn),
			Op:        host.Op(given.Fop),
			Usable:    given.Fusable != 0,
			Collation: libc.GoString(sqlite3.Xsqlite3_vtab_collation(tls, address, int32(i))),
			In:        sqlite3.Xsqlite3_vtab_in(tls, address, int32(i), -1) != 0,
		}
		if sqlite3.Xsqlite3_vtab_rhs_value(tls, address, int32(i), literal) == sqlite3.SQLITE_OK {
			constraint.Literal = new(valueOf(tls, *at[uintptr](literal)))
		}
		info.Constraints = append(info.Constraints, constraint)
	}
	for _, term := range array[sqlite3.Tsqlite3_index_orderby](c.FaOrderBy, c.FnOrderBy) {
		info.OrderBy = append(info.OrderBy, host.OrderTerm{Column: int(term.FiColumn), Descending: term.Fdesc != 0})
	}
	return info
}

func writeAnswer(tls *libc.TLS, address uintptr, info *host.IndexInfo) {
	c := at[sqlite3.Tsqlite3_index_info](address)
	usage := array[sqlite3.Tsqlite3_index_constraint_usage](c.FaConstraintUsage, c.FnConstraint)
	for i, constraint := range info.Constraints {
		usage[i].FargvIndex, usage[i].Fomit = int32(constraint.Argument), libc.BoolUint8(constraint.Omit)
		if constraint.Whole {
			sqlite3.Xsqlite3_vtab_in(tls, address, int32(i), 1)
		}
	}
	c.FidxStr, c.FneedToFreeIdxStr = cString(tls, info.Plan), 1
	c.ForderByConsumed = libc.BoolInt32(info.Ordered)
	c.FestimatedCost, c.FestimatedRows = info.Cost, info.Rows
}
