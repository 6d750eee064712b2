package host

import "github.com/flatsift/flatsift/vtab/internal/cell"

// Function is a deterministic SQL function without side effects, which a stored
// view or index may use. It has either NewScalar or NewAggregate.
// See https://sqlite.org/appfunc.html.
type Function struct {
	Name      string
	Arguments int
	// Texts lists the arguments of a scalar, from 0, that it gets as text unless
	// they are NULL. A number is then spelled as SQLite spells it.
	Texts []int
	// NewScalar is called once for each connection, so its result may keep a cache.
	NewScalar func() Scalar
	// NewAggregate is called for each group.
	NewAggregate func() Aggregate
}

// Scalar computes a value. The arguments expire when it returns, and its result
// when it is next called.
type Scalar func(arguments []cell.Value) (cell.Value, error)

// Aggregate is the state of an aggregate function for one group.
type Aggregate interface {
	// Step takes a row, which expires when Step returns.
	Step(arguments []cell.Value) error
	// Remove takes back a row that has left the frame of a window.
	Remove(arguments []cell.Value) error
	// Result returns the value for the rows so far. A window asks after each row.
	Result() (cell.Value, error)
}
