// Package host is the contract between a virtual table and the SQLite that it
// runs in. It holds no binding: each package below it adapts one kind of SQLite
// to these types, and the table and its planner know nothing else.
//
// The types follow https://sqlite.org/vtab.html, except that a cursor gives its
// rows a block at a time, so that a binding calls into Go once for each block.
package host

import (
	"iter"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Extension is all that one connection is given.
type Extension struct {
	Modules    []NamedModule
	Collations []Collation
}

// NamedModule is a module and how SQL reaches it.
type NamedModule struct {
	Name   string
	Module Module
	// Eponymous makes the module a table-valued function, which needs and allows no
	// CREATE VIRTUAL TABLE. See https://sqlite.org/vtab.html#eponymous_only_virtual_tables.
	Eponymous bool
	// Innocuous lets stored views and triggers use the module. It is only for
	// modules that read nothing. See https://sqlite.org/c3ref/c_vtab_constraint_support.html.
	Innocuous bool
}

// Collation is an order of UTF-8 text. See https://sqlite.org/c3ref/create_collation.html.
type Collation struct {
	Name    string
	Compare func(a, b []byte) int
}

// Module makes the read-only virtual tables of one connection.
type Module interface {
	// Connect returns a table and the CREATE TABLE that declares its columns.
	// Creating is false for a table that the database already holds.
	Connect(db Database, name TableName, arguments []string, creating bool) (Table, string, error)
	// Close is called when the connection closes, after its tables have.
	Close()
}

// TableName is a table's database and its name in it.
type TableName struct{ Database, Name string }

// Database is the connection that a table belongs to.
type Database interface {
	// Interrupted reports whether the running statement is to stop. Any goroutine
	// can call it while the connection is open.
	Interrupted() bool
	// QueryInt runs a query, and returns the value in its one row, or 0 if
	// it has none. It may be called only from within a call that SQLite makes.
	QueryInt(sql string) (int64, error)
}

// Table is a virtual table.
type Table interface {
	// BestIndex fills in the answer to the planner's question.
	BestIndex(*IndexInfo) error
	Open() Cursor
	Close()
}

// Cursor reads a table a block at a time. The binding walks the block's Rows and
// hands SQLite its values.
//
// Column and RowID are the slow way to a value. The binding sets the block's
// Current before it calls them, and reads the whole block anew afterwards, since
// they may add columns and rows to it.
type Cursor interface {
	// Filter starts over, with a plan of BestIndex's and the arguments that it
	// asked for. Both expire when Filter returns.
	Filter(plan []byte, arguments []Argument) error
	// Next returns a block that has Rows, or nil at the end.
	Next() (*cell.Block, error)
	// Column returns the current row's value in a column that its block lacks.
	Column(column int) (cell.Value, error)
	// RowID returns the current row's rowid, in a block that has neither IDs nor a FirstID.
	RowID() int64
	Close()
}

// Argument is the other side of a constraint, as Filter gets it. What its methods
// return expires with it. See https://sqlite.org/c3ref/value_blob.html.
type Argument interface {
	// Value returns the argument as it is.
	Value() cell.Value
	// Numeric returns the argument as a column of numbers sees it: text that
	// spells a number is that number.
	Numeric() cell.Value
	// AppendText appends the argument as SQLite would write it as text.
	AppendText(out []byte) []byte
	// List yields the values of an IN that was taken Whole. Each expires with the
	// next. See https://sqlite.org/c3ref/vtab_in_first.html.
	List() iter.Seq[Argument]
}
