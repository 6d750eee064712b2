package rewrite

import (
	"slices"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// readRows takes over a whole statement that only picks columns and rows of a
// table, and perhaps orders them. Its blocks then go to the caller without passing
// through SQLite. Rows are given as they are found, so the conditions must be ones
// that cannot fail.
func (run *Run) readRows(core selectCore) error {
	if !core.whole || core.Limit != nil {
		return notUnderstood("rows that SQLite reads as fast")
	}
	s, err := run.newScope(core, false)
	if err != nil {
		return err
	}
	places, err := s.plainResults()
	if err != nil {
		return err
	}
	var keys []plan.Key
	for _, term := range core.OrderBy {
		x, err := s.resolveTerm(term.Expr, true)
		if err != nil {
			return err
		}
		if keys, err = s.appendSortKey(keys, x, term); err != nil {
			return err
		}
	}
	query, err := s.query(true)
	if err != nil {
		return err
	}
	selection, p := query.Selection(distinctPlaces(places)), s.plan()
	var reader exec.Reader
	p.OrderBy = keys
	if len(keys) > 0 {
		reader = s.table.Sort(selection, p)
	} else if reader, err = s.table.Start(selection.Request(), p); err != nil {
		return err
	}
	run.Rows = &projection{Reader: reader, places: places}
	return nil
}

func distinctPlaces(places []int) []int { return slices.Compact(slices.Sorted(slices.Values(places))) }

// plainResults returns the place of each result in the table, if all are columns.
func (s *scope) plainResults() (places []int, err error) {
	for _, result := range s.core.Columns {
		columns := []*column{s.columnOf(result.Expr)}
		if _, isStar := result.Expr.(*ast.Star); isStar {
			if columns, err = s.expand(); err != nil {
				return nil, err
			}
		}
		for _, c := range columns {
			if c == nil {
				return nil, notUnderstood("a result that is no column")
			}
			if err := s.use(c); err != nil {
				return nil, err
			}
			places = append(places, c.place)
		}
	}
	return places, nil
}

// appendSortKey adds a column to the keys of a sort, in the direction of a term.
func (s *scope) appendSortKey(keys []plan.Key, x ast.Expr, term *ast.OrderingTerm) ([]plan.Key, error) {
	c := s.columnOf(x)
	if c == nil || c.place == schema.Line || term.Nulls != ast.NullsDefault {
		return nil, notUnderstood("an order that is not by columns")
	}
	key, known := plan.KeyOf(s.table.Schema(), c.place)
	if !known {
		return nil, notUnderstood(c.Collation)
	}
	key.Descending = term.Order == ast.SortDesc
	return append(keys, key), s.use(c)
}
