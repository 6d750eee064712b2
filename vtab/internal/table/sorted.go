package table

import (
	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/plan"
)

// topRows is how many rows are found first, if SQLite may want only the first ones.
const topRows = 1000

// sortedRows gives a table's rows in the order of a plan.
//
// SQLite does not always say that it will stop early, as it does for LIMIT and
// max(). So a first pass keeps only the top rows, which takes little time and
// memory. If SQLite reads past those, a second pass sorts them all.
type sortedRows struct {
	table     *Table
	selection exec.Selection
	plan      *plan.Plan

	sorter *exec.Sorter // nil before the first pass
	reader *exec.SortReader
	given  int // rows
}

// Sort returns the selected rows in the order of a plan.
func (t *Table) Sort(selection exec.Selection, p *plan.Plan) exec.Reader {
	return &sortedRows{table: t, selection: selection, plan: p}
}

// FillSorter reads the table into a sorter, which may keep only so many top rows unless that is 0.
func (t *Table) FillSorter(selection exec.Selection, p *plan.Plan, top int) (*exec.Sorter, error) {
	sorter := exec.NewSorter(selection, p.OrderBy, top, t.Limits())
	if err := t.Feed(sorter.Request(), p, sorter.Add); err != nil {
		sorter.Close()
		return nil, err
	}
	return sorter, nil
}

func (s *sortedRows) Next() (*cell.Block, error) {
	if s.sorter == nil {
		if err := s.sortRows(); err != nil {
			return nil, err
		}
	}
	b, err := s.reader.Next()
	if b != nil {
		s.given += len(b.Rows)
	}
	if b != nil || err != nil || s.sorter.IsWhole() {
		return b, err
	}
	s.Close()
	return s.Next()
}

func (s *sortedRows) sortRows() (err error) {
	top := 0
	if s.plan.TopFirst && s.given == 0 {
		top = topRows
	}
	s.sorter, err = s.table.FillSorter(s.selection, s.plan, top)
	if err == nil {
		s.reader = s.sorter.Read(s.given)
	}
	return err
}

func (s *sortedRows) Close() {
	if s.sorter != nil {
		s.reader.Close()
		s.sorter.Close()
		s.sorter = nil
	}
}
