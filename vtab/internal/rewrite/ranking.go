package rewrite

import (
	"cmp"
	"slices"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/plan"
)

var rankFunctions = map[string]exec.RankFunction{"row_number": exec.RowNumber, "rank": exec.Rank, "dense_rank": exec.DenseRank}

// ranking builds the sort for a SELECT whose window functions all rank rows in one order.
type ranking struct {
	outer
	exec.Ranking
	keys []plan.Key
}

// rewriteRanking sorts a table's rows for a window, and numbers them.
func (run *Run) rewriteRanking(core selectCore) error {
	s, err := run.newScope(core, false)
	if err != nil {
		return err
	}
	r := &ranking{outer: outer{scope: s}}
	r.computed = r.functionOf
	if err := cmp.Or(r.rewriteResults(), r.rewriteOrder()); err != nil {
		return err
	}
	query, err := s.query(true)
	if err != nil {
		return err
	}
	var places []int
	for _, c := range r.carried {
		places = append(places, c.place)
	}
	p := s.plan()
	p.OrderBy = r.keys
	sorter, err := s.table.FillSorter(query.Selection(distinctPlaces(places)), p, 0)
	if err != nil {
		return err
	}
	run.closers = append(run.closers, sorter.Close)
	for i := range r.Functions {
		places = append(places, s.table.Width()+i)
	}
	const manyRows = 1 << 20
	return r.finish(len(r.Functions), manyRows, func() exec.Reader {
		return &projection{Reader: sorter.ReadRanked(&r.Ranking), places: places}
	})
}

// functionOf returns the number of a window function, or -1 for a scalar one.
func (r *ranking) functionOf(call *ast.FuncCall) (int, error) {
	if call.Over == nil && !r.isAggregate(call) {
		return -1, nil
	}
	function, ranks := rankFunctions[lower(call.Name.Name)]
	if !ranks || call.Over == nil || call.Over.Base != nil || call.Over.Frame != ast.FrameNone {
		return 0, notUnderstood("a window that does more than rank")
	}
	var keys []plan.Key
	var err error
	for _, x := range call.Over.Partition {
		if keys, err = r.appendSortKey(keys, x, &ast.OrderingTerm{}); err != nil {
			return 0, err
		}
	}
	for _, term := range call.Over.OrderBy {
		if keys, err = r.appendSortKey(keys, term.Expr, term); err != nil {
			return 0, err
		}
	}
	partitionKeys := len(call.Over.Partition)
	if len(keys) == 0 || r.keys != nil && (!slices.Equal(keys, r.keys) || partitionKeys != r.PartitionKeys) {
		return 0, notUnderstood("no window order, or several")
	}
	r.keys, r.PartitionKeys = keys, partitionKeys
	r.Functions = append(r.Functions, function)
	return len(r.Functions) - 1, nil
}
