package modernc

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// This file holds a cursor's methods, from https://sqlite.org/vtab.html#the_xopen_method on.

// cursorState is a host.Cursor, and the place that SQLite has reached in its block.
type cursorState struct {
	host.Cursor
	block *cell.Block // nil at the end
	row   uint32      // block.Rows[block.Current]
	// direct holds the columns whose values go straight into SQLite's registers:
	// those of the block, or none without PrivateStructs.
	direct []cell.Vector

	values    []argument
	arguments []host.Argument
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
	quietly(stateOf(cursor).Close)
	release[sqlite3.Tsqlite3_vtab_cursor, cursorState](tls, cursor)
	return sqlite3.SQLITE_OK
}

func xFilter(tls *libc.TLS, cursor uintptr, _ int32, plan uintptr, argc int32, argv uintptr) int32 {
	s := stateOf(cursor)
	s.block, s.direct, s.values, s.arguments = nil, nil, s.values[:0], s.arguments[:0]
	for _, value := range array[uintptr](argv, argc) {
		s.values = append(s.values, argument{tls, value})
	}
	for i := range s.values {
		s.arguments = append(s.arguments, &s.values[i])
	}
	return guard(tls, messageOf(cursor), func() error {
		if err := s.Filter(array[byte](plan, int32(libc.Xstrlen(tls, plan))), s.arguments); err != nil {
			return err
		}
		return s.nextBlock()
	})
}

func (s *cursorState) nextBlock() error {
	s.block, s.direct = nil, nil
	b, err := s.Next()
	if b == nil || err != nil {
		return err
	}
	b.Current = 0
	s.block, s.row = b, b.Rows[0]
	if PrivateStructs {
		s.direct = b.Columns
	}
	return nil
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
		if s.block.FirstID == 0 && len(s.block.IDs) == 0 {
			*at[int64](out) = s.RowID()
		} else {
			*at[int64](out) = s.block.ID(s.row)
		}
		return nil
	})
}

// slowColumn is xColumn on the documented interface.
func slowColumn(tls *libc.TLS, cursor, context uintptr, column int) int32 {
	s := stateOf(cursor)
	return guard(tls, messageOf(cursor), func() (err error) {
		var v cell.Value
		switch {
		case s.block == nil:
		case len(s.block.Columns[column].Kinds) > 0:
			v = s.block.Get(column, s.row)
		default:
			v, err = s.Column(column)
		}
		setResult(tls, context, v)
		return err
	})
}
