package bridge

import (
	"unsafe"

	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Cursor reads a table a block at a time. The bridge walks the block's Rows and
// hands SQLite its values, so that no method is called for each row.
type Cursor interface {
	// Filter starts over, with a plan of BestIndex's and the arguments that it
	// asked for. Both expire when Filter returns.
	Filter(plan []byte, arguments []Argument) error
	// Next returns a block that has Rows, or nil at the end.
	Next() (*Block, error)
	// Column returns the current row's value in a column that its block lacks.
	Column(column int) (Value, error)
	Close()
}

type cursorState struct {
	Cursor
	block     *cell.Block   // nil at the end
	columns   []cell.Vector // block.Columns
	row       uint32        // block.Rows[block.Current]
	arguments []Argument
}

type cursorHandle = handle[sqlite3.Tsqlite3_vtab_cursor, cursorState]

func stateOf(cursor uintptr) *cursorState { return &at[cursorHandle](cursor).owner.value }

// messageOf returns where a cursor's callbacks leave an error's message.
func messageOf(cursor uintptr) *uintptr {
	return &at[tableHandle](at[cursorHandle](cursor).c.FpVtab).c.FzErrMsg
}

func xOpen(tls *libc.TLS, vtab, out uintptr) int32 {
	table := at[tableHandle](vtab)
	return guard(tls, &table.c.FzErrMsg, func() error {
		*at[uintptr](out) = newHandle[sqlite3.Tsqlite3_vtab_cursor](tls, cursorState{Cursor: table.owner.value.Open()})
		return nil
	})
}

func xClose(tls *libc.TLS, cursor uintptr) int32 {
	quietly(tls, stateOf(cursor).Close)
	release[sqlite3.Tsqlite3_vtab_cursor, cursorState](tls, cursor)
	return sqlite3.SQLITE_OK
}

func xFilter(tls *libc.TLS, cursor uintptr, _ int32, plan uintptr, argc int32, argv uintptr) int32 {
	s := stateOf(cursor)
	s.block, s.columns, s.arguments = nil, nil, s.arguments[:0]
	for _, value := range array[uintptr](argv, argc) {
		s.arguments = append(s.arguments, Argument{tls, value})
	}
	return guard(tls, messageOf(cursor), func() error {
		if err := s.Filter(array[byte](plan, int32(libc.Xstrlen(tls, plan))), s.arguments); err != nil {
			return err
		}
		return s.nextBlock()
	})
}

func (s *cursorState) nextBlock() (err error) {
	s.block, s.columns = nil, nil
	b, err := s.Next()
	if b != nil && err == nil {
		b.Current = 0
		s.block, s.columns, s.row = b, b.Columns, b.Rows[0]
	}
	return err
}

func xNext(tls *libc.TLS, cursor uintptr) int32 {
	s := stateOf(cursor)
	if b := s.block; b.Current+1 < len(b.Rows) {
		b.Current++
		s.row = b.Rows[b.Current]
		return sqlite3.SQLITE_OK
	}
	return guard(tls, messageOf(cursor), s.nextBlock)
}

func xEOF(_ *libc.TLS, cursor uintptr) int32 { return libc.BoolInt32(stateOf(cursor).block == nil) }

func xRowid(tls *libc.TLS, cursor, out uintptr) int32 {
	s := stateOf(cursor)
	return guard(tls, messageOf(cursor), func() error {
		*at[int64](out) = s.block.ID(s.row)
		return nil
	})
}

func slowColumn(tls *libc.TLS, cursor, context uintptr, column int) int32 {
	s := stateOf(cursor)
	return guard(tls, messageOf(cursor), func() (err error) {
		var v Value
		switch {
		case s.block == nil:
		case len(s.block.Columns[column].Kinds) > 0:
			v = s.block.Get(column, s.row)
		default:
			v, err = s.Column(column)
		}
		switch v.Kind {
		case cell.Null:
			sqlite3.Xsqlite3_result_null(tls, context)
		case cell.Integer:
			sqlite3.Xsqlite3_result_int64(tls, context, v.Int())
		case cell.Real:
			sqlite3.Xsqlite3_result_double(tls, context, v.Real())
		case cell.Text:
			withCopy(tls, v.Bytes(), func(text uintptr) {
				sqlite3.Xsqlite3_result_text64(tls, context, text, uint64(len(v.Bytes())), transient, sqlite3.SQLITE_UTF8)
			})
		case cell.Blob:
			withCopy(tls, v.Bytes(), func(blob uintptr) {
				sqlite3.Xsqlite3_result_blob64(tls, context, blob, uint64(len(v.Bytes())), transient)
			})
		}
		return err
	})
}

// withCopy calls use with a copy of data in C memory. Translated C may not be
// given the address of Go memory.
func withCopy(tls *libc.TLS, data []byte, use func(address uintptr)) {
	address := tls.Alloc(len(data) + 1)
	defer tls.Free(len(data) + 1)
	copy(unsafe.Slice(at[byte](address), len(data)), data)
	use(address)
}
