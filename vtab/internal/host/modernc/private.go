package modernc

import (
	"sync/atomic"
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// This file holds all that reaches past SQLite's documented interface, into
// structs that the translation exports. It only saves time: each use has a slower
// twin that gives the same answers.

// testedVersion is the SQLite whose structs this file was tested with. After an
// upgrade of the driver, change it and run the tests.
const testedVersion = "3.54.1"

// PrivateStructs says whether this file is used. A program that imports this
// module may have a newer SQLite, whose structs could mean something else. Tests
// turn it off, while no statement runs.
var PrivateStructs = Version == testedVersion

// addHints tells the planner what sqlite3_index_info leaves out.
func addHints(info *host.IndexInfo, address uintptr) {
	hidden := at[sqlite3.THiddenIndexInfo](address + unsafe.Sizeof(sqlite3.Tsqlite3_index_info{}))
	clause := at[sqlite3.TWhereClause](hidden.FpWC)
	flags := at[sqlite3.TWhereInfo](clause.FpWInfo).FwctrlFlags
	info.Hints = &host.Hints{
		Branch:   clause.FpOuter != 0,
		GroupBy:  flags&(sqlite3.WHERE_GROUPBY|sqlite3.WHERE_SORTBYGROUP) != 0,
		Distinct: flags&sqlite3.WHERE_DISTINCTBY != 0,
	}
	for _, term := range array[sqlite3.TWhereTerm](clause.Fa, clause.FnBase) {
		if term.FleftCursor < 0 && term.FnChild == 0 && term.FeOperator&sqlite3.WO_AUX == 0 {
			info.Hints.HiddenTerms = true
		}
	}
	c := at[sqlite3.Tsqlite3_index_info](address)
	for i, given := range array[sqlite3.Tsqlite3_index_constraint](c.FaConstraint, c.FnConstraint) {
		term := termAt(clause, given.FiTermOffset)
		expression := at[sqlite3.TExpr](term.FpExpr)
		info.Constraints[i].Hints = host.TermHints{
			Joined:    term.FprereqRight != 0,
			Parameter: expression.FpRight != 0 && at[sqlite3.TExpr](expression.FpRight).Fop == sqlite3.TK_VARIABLE,
			Subquery:  term.FeOperator&sqlite3.WO_IN != 0 && expression.Fflags&sqlite3.EP_xIsSelect != 0,
		}
	}
}

// termAt counts on through the clauses around a branch of OR.
func termAt(clause *sqlite3.TWhereClause, offset int32) *sqlite3.TWhereTerm {
	for offset >= clause.FnTerm {
		offset, clause = offset-clause.FnTerm, at[sqlite3.TWhereClause](clause.FpOuter)
	}
	return &array[sqlite3.TWhereTerm](clause.Fa, clause.FnTerm)[offset]
}

// reuseLimit is far below any limit on the length of a string that is worth setting.
const reuseLimit = 1 << 10

// xColumn stores a value straight into SQLite's register, if that needs no memory
// to be allocated or freed. It does what sqlite3_result_* would in a fraction of
// the time, and leaves all else to slowColumn.
func xColumn(tls *libc.TLS, cursor, context uintptr, column int32) int32 {
	s := stateOf(cursor)
	if uint(column) >= uint(len(s.direct)) {
		return slowColumn(tls, cursor, context, int(column))
	}
	register := at[sqlite3.TMem](at[sqlite3.Tsqlite3_context](context).FpOut)
	v, row := &s.direct[column], uint(s.row)
	if row >= uint(len(v.Kinds)) || register.Fflags&(sqlite3.MEM_Dyn|sqlite3.MEM_Agg) != 0 {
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
	if kind != cell.Text || len(text) >= min(int(register.FszMalloc), reuseLimit) {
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

// appendResultRow appends the values of the row that a statement has stepped to.
func appendResultRow(out []cell.Value, tls *libc.TLS, statement uintptr) []cell.Value {
	machine := at[sqlite3.TVdbe](statement)
	registers := array[sqlite3.TMem](machine.FpResultRow, int32(machine.FnResColumn))
	for i := range registers {
		out = append(out, registerValue(tls, &registers[i]))
	}
	return out
}

// registerValue is valueOf with no call for the usual kinds.
func registerValue(tls *libc.TLS, m *sqlite3.TMem) cell.Value {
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
	return valueOf(tls, uintptr(unsafe.Pointer(m)))
}

// ClearInterrupt ends the effect of Interrupt. SQLite would keep it, and fail each
// statement, for as long as any has rows left. It has no call for this, so without
// PrivateStructs that is what happens.
func (c *Conn) ClearInterrupt() {
	if PrivateStructs {
		atomic.StoreInt32(&at[sqlite3.Tsqlite3](c.db).Fu1.FisInterrupted, 0)
	}
}
