package modernc

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/flatsift/flatsift/vtab/internal/host"
)

// Origin returns the table and the column that a column of the result is, through
// any views and subqueries. The names are "" if it is an expression.
func (s *Stmt) Origin(column int) (table host.TableName, name string) {
	tls, place := s.conn.tls, int32(column)
	table.Database = libc.GoString(sqlite3.Xsqlite3_column_database_name(tls, s.handle, place))
	table.Name = libc.GoString(sqlite3.Xsqlite3_column_table_name(tls, s.handle, place))
	return table, libc.GoString(sqlite3.Xsqlite3_column_origin_name(tls, s.handle, place))
}
