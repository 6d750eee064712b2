package sqlite

import (
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/session"
)

// countUpdate is an SQL function that is true, and counts its calls. SQLite itself
// does not tell the rows that an upsert updates from those that it inserts.
const countUpdate = "flatsift_count_update"

// doNothing is the clause under which a row whose key is taken is left out.
const doNothing = " ON CONFLICT DO NOTHING"

// doUpdate returns the clause under which a row whose key is taken, whichever key
// that is, updates the given columns.
func doUpdate(columns []string) string { return doUpdateIf(countUpdate, columns) }

// doUpdateIf is doUpdate, for the rows for which an SQL function is true.
func doUpdateIf(function string, columns []string) string {
	values := qualified("excluded", columns)
	assignments := make([]string, len(columns))
	for i, name := range columns {
		assignments[i] = session.Name(name) + " = " + values[i]
	}
	// A call without an argument would be made once, for the whole statement.
	return " ON CONFLICT DO UPDATE SET " + strings.Join(assignments, ", ") + " WHERE " + function + "(" + values[0] + ")"
}

// columnsToUpdate leaves out the columns of the key where that can change nothing,
// since SQLite would move the row and its entry in the index.
func (n *insertion) columnsToUpdate() []string {
	columns := slices.DeleteFunc(slices.Clone(n.file.Columns), func(name string) bool {
		return slices.Contains(n.target.onlyKey, keyPart{column: name, exact: true})
	})
	if n.hasTriggers || len(columns) == 0 { // a trigger may be for UPDATE OF the key
		return n.file.Columns
	}
	return columns
}

// countUpdates gives the connection the function countUpdate, which adds to calls.
func (db database) countUpdates(calls *int64) error {
	count := func([]session.Value) (session.Value, error) { //nolint:unparam // it is a host.Scalar
		*calls++
		return session.Int(1), nil
	}
	return db.CreateFunctions(host.Function{Name: countUpdate, Arguments: 1, NewScalar: func() host.Scalar { return count }})
}
