package table

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
)

// Pass is one reading of a table's files, which the connection keeps account of.
type Pass struct {
	table   *Table // nil for the text of _input, which is not accounted for
	plan    *plan.Plan
	scanner *scan.Scanner
	batch   *scan.Batch // the last one read; nil at the end
	divert  *diversion  // nil unless the table diverts its bad rows
}

// Start starts a pass, which must be closed. The plan says which columns the
// statement reads, and so which notes concern it.
func (t *Table) Start(request scan.Request, p *plan.Plan) (*Pass, error) {
	if t.unknown != nil {
		return nil, t.unknown
	}
	if err := t.expand(); err != nil {
		return nil, err
	}
	pass := &Pass{table: t, plan: p}
	if t.diversion != nil && request.Keep == scan.Good {
		pass.divert = t.diversion
		request.DescribeBad = true
	}
	pass.scanner = t.scanner(request, t.names)
	return pass, nil
}

// Feed gives each batch of a whole pass to add, in file order.
func (t *Table) Feed(request scan.Request, p *plan.Plan, add func(*scan.Batch) error) error {
	pass, err := t.Start(request, p)
	if err != nil {
		return err
	}
	defer pass.Close()
	for {
		b, err := pass.NextBatch()
		if b == nil {
			return err
		}
		if err := add(b); err != nil {
			return err
		}
	}
}

func (t *Table) scanner(request scan.Request, names []string) *scan.Scanner {
	request.Interrupted = t.db.Interrupted
	if t.schema.HasExpressions() {
		request.NewChecker = func() record.Checker { return t.checks.get(t.schema) }
	}
	siblings := t.siblings
	return scan.New(request, names, func(name string, stop func() bool) (*sniff.File, error) {
		return t.open(name, siblings, stop)
	})
}

// NextBatch returns the next batch, which may have no Rows, or nil at the end.
func (p *Pass) NextBatch() (*scan.Batch, error) {
	err := p.divert.finishBatch()
	if err != nil {
		return nil, err
	}
	p.batch, err = p.scanner.Next()
	if p.batch != nil && p.table != nil {
		p.table.connection.advance(p.scanner, p.table.size)
	}
	p.divert.begin(p.batch)
	return p.batch, forSQLite(err)
}

// Next returns the next block that has Rows, or nil at the end.
func (p *Pass) Next() (*cell.Block, error) {
	for {
		b, err := p.NextBatch()
		if b == nil {
			return nil, err
		}
		if len(b.Rows) > 0 {
			return &b.Block, nil
		}
	}
}

// Tally accounts for the lines of the batches so far.
func (p *Pass) Tally() record.Tally { return p.scanner.Tally }

// Close ends the pass, and tells the connection what it saw.
func (p *Pass) Close() {
	p.scanner.Close()
	seen := p.scanner.Tally
	if b := p.batch; b != nil && len(b.Rows) > 0 { // the reader did not go past its current row
		passed, _ := slices.BinarySearch(b.Bad, b.Rows[b.Current]+1)
		seen.Bad -= int64(len(b.Bad) - passed)
	}
	p.table.connection.account(p.table, seen, p.plan)
}
