package bridge

import (
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// This file holds all that reaches past SQLite's documented interface, into
// structs that the translation exports. The compiler checks their fields, and
// the tests that compare queries with an ordinary table check their meaning.

// planner answers what sqlite3_index_info leaves out. Without it a bound
// parameter looks like a join, so that "a = ? OR b = ?" comes back out of file
// order, and max(a) looks like GROUP BY a ORDER BY a, which sorts the file.
type planner struct{ *sqlite3.THiddenIndexInfo }

func plannerOf(indexInfo uintptr) planner {
	return planner{at[sqlite3.THiddenIndexInfo](indexInfo + unsafe.Sizeof(sqlite3.Tsqlite3_index_info{}))}
}

func (p planner) utf8() bool {
	return at[sqlite3.Tsqlite3](at[sqlite3.TParse](p.FpParse).Fdb).Fenc == sqlite3.SQLITE_UTF8
}

func (p planner) branch() bool { return at[sqlite3.TWhereClause](p.FpWC).FpOuter != 0 }

// groups reports whether the order that is asked for is that of a GROUP BY.
func (p planner) groups() bool {
	flags := at[sqlite3.TWhereInfo](at[sqlite3.TWhereClause](p.FpWC).FpWInfo).FwctrlFlags
	return flags&(sqlite3.WHERE_GROUPBY|sqlite3.WHERE_SORTBYGROUP) != 0
}

// countsDistinct returns the column of SELECT count(DISTINCT column) FROM table,
// if the query has no other aggregate and its WHERE has only so many terms.
func (p planner) countsDistinct(terms int) (column int, ok bool) {
	clause := at[sqlite3.TWhereClause](p.FpWC)
	where := at[sqlite3.TWhereInfo](clause.FpWInfo)
	if where.FwctrlFlags&sqlite3.WHERE_AGG_DISTINCT == 0 || p.groups() || p.branch() || where.FnLevel != 1 || int(clause.FnTerm) != terms {
		return 0, false
	}
	argument := at[sqlite3.TExpr](at[sqlite3.TExprList_item](where.FpResultSet + unsafe.Sizeof(sqlite3.TExprList{})).FpExpr)
	if argument.Fop != sqlite3.TK_AGG_COLUMN {
		return 0, false
	}
	aggregate := at[sqlite3.TAggInfo_func](at[sqlite3.TAggInfo](argument.FpAggInfo).FaFunc)
	filtered := at[sqlite3.TExpr](aggregate.FpFExpr).Fflags&sqlite3.EP_WinFunc != 0
	return int(argument.FiColumn), !filtered && libc.GoString(at[sqlite3.TFuncDef](aggregate.FpFunc).FzName) == "count"
}

func (p planner) term(offset int32) (joined, in, subquery bool) {
	clause := at[sqlite3.TWhereClause](p.FpWC)
	for offset >= clause.FnTerm {
		offset, clause = offset-clause.FnTerm, at[sqlite3.TWhereClause](clause.FpOuter)
	}
	term := &array[sqlite3.TWhereTerm](clause.Fa, clause.FnTerm)[offset]
	return term.FprereqRight != 0, term.FeOperator&sqlite3.WO_IN != 0, at[sqlite3.TExpr](term.FpExpr).Fflags&sqlite3.EP_xIsSelect != 0
}

// reuseLimit is far below any limit on the length of a string that is worth setting.
const reuseLimit = 1 << 10

// xColumn stores a value straight into SQLite's register, if that needs no memory
// to be allocated or freed. It does what sqlite3_result_* would in a fraction of
// the time, and leaves all else to slowColumn.
func xColumn(tls *libc.TLS, cursor, context uintptr, column int32) int32 {
	s := stateOf(cursor)
	register := at[sqlite3.TMem](at[sqlite3.Tsqlite3_context](context).FpOut)
	if uint(column) >= uint(len(s.columns)) || register.Fflags&(sqlite3.MEM_Dyn|sqlite3.MEM_Agg) != 0 {
		return slowColumn(tls, cursor, context, int(column))
	}
	v, row := &s.columns[column], uint(s.row)
	if row >= uint(len(v.Kinds)) {
		return slowColumn(tls, cursor, context, int(column))
	}
	kind, bits := v.Kinds[row], v.Bits[row]
	if kind < cell.Text {
		const flags = sqlite3.MEM_Null<<(8*cell.Null) | sqlite3.MEM_Int<<(8*cell.Integer) | sqlite3.MEM_Real<<(8*cell.Real)
		*(*uint64)(unsafe.Pointer(&register.Fu)), register.Fflags = bits, uint16(uint32(flags)>>(8*kind&31))&0xff
		return sqlite3.SQLITE_OK
	}
	type short = [32]byte // is copied without a call
	text := s.block.Bytes(bits)
	if len(text) >= min(int(register.FszMalloc), reuseLimit) {
		return slowColumn(tls, cursor, context, int(column))
	}
	register.Fz, register.Fn = register.FzMalloc, int32(len(text))
	register.Fflags, register.Fenc = sqlite3.MEM_Str|sqlite3.MEM_Term, sqlite3.SQLITE_UTF8
	if len(text) < len(short{}) && min(cap(text), int(register.FszMalloc)) >= len(short{}) {
		*at[short](register.Fz) = short(text[:len(short{})])
	} else {
		copy(array[byte](register.Fz, register.Fn), text)
	}
	*at[byte](register.Fz + uintptr(register.Fn)) = 0
	return sqlite3.SQLITE_OK
}

// resultRow returns the values of the row that a statement has stepped to.
func resultRow(statement uintptr) []sqlite3.TMem {
	machine := at[sqlite3.TVdbe](statement)
	return array[sqlite3.TMem](machine.FpResultRow, int32(machine.FnResColumn))
}

// valueOf reads an sqlite3_value. Text and blobs are borrowed from it.
func valueOf(tls *libc.TLS, m *sqlite3.TMem) cell.Value {
	bits := *(*uint64)(unsafe.Pointer(&m.Fu))
	switch m.Fflags & (sqlite3.MEM_AffMask | sqlite3.MEM_Zero) {
	case sqlite3.MEM_Null:
		return cell.Value{}
	case sqlite3.MEM_Int:
		return cell.Value{Kind: cell.Integer, Bits: bits}
	case sqlite3.MEM_Real:
		return cell.Value{Kind: cell.Real, Bits: bits}
	case sqlite3.MEM_Str:
		if m.Fenc == sqlite3.SQLITE_UTF8 {
			return cell.OfText(array[byte](m.Fz, m.Fn))
		}
	}
	return convertedValue(tls, uintptr(unsafe.Pointer(m)))
}
