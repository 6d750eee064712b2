// Package exec holds the operators that work on blocks of rows: filters, the
// sort, the index for look-ups, and the temporary files that both spill to.
// Package plan decides which of them a query gets.
//
// Each operator has a part that runs in the scan's workers, as a scan.Stage, and
// a part that takes their batches in file order. So results never depend on the
// number of workers.
package exec

import "github.com/flatsift/flatsift/vtab/internal/cell"

// Rows is a sequence of blocks.
type Rows interface {
	// Next returns a block that has Rows, or nil at the end. It expires with the next call.
	Next() (*cell.Block, error)
}

// Reader is a sequence of blocks that holds something until it is closed.
type Reader interface {
	Rows
	Close()
}
