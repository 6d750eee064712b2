package exec

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// Selection is the rows and the columns of a table that an operator works on.
type Selection struct {
	keep    scan.Verdicts
	width   int   // of the table, hidden columns included
	columns []int // that are read from the operator
	tested  []int // that the filters read
	// newFilter returns what drops rows in one worker. It is nil if no row is dropped.
	newFilter func() func(*scan.Batch)
}

// Select returns the rows that a plan asks for, in a table of so many columns. If
// they are to serve every call of Filter, only its literal terms narrow them.
func Select(p *plan.Plan, arguments []host.Argument, width int, everyCall bool) Selection {
	s := Selection{keep: p.Keep, width: width, columns: p.Columns}
	filters := filtersOf(p, arguments, everyCall)
	if len(filters) == 0 {
		return s
	}
	for _, term := range p.Terms {
		if term.Column >= schema.Hidden {
			s.tested = append(s.tested, term.Column)
		}
	}
	apply := func(b *scan.Batch) {
		for _, f := range filters {
			f(&b.Block)
		}
	}
	s.newFilter = func() func(*scan.Batch) { return apply }
	return s
}

// WithUntrackedIf adds the columns that SQLite may read without saying which, if it
// reads any. Rows that are stored need them all, since they cannot be built later.
func (s Selection) WithUntrackedIf(read bool) Selection {
	if !read {
		return s
	}
	s.columns = slices.Clone(s.columns)
	for column := plan.FirstUntracked; column < s.width; column++ {
		s.columns = append(s.columns, column)
	}
	return s
}

// Request returns the request for a scan whose batches are the selection itself.
func (s Selection) Request() scan.Request { return s.request(nil, nil) }

// request returns the request for a scan that also builds the keys, and in each
// of whose workers a function from newFinish, unless that is nil, sees each batch last.
func (s Selection) request(keys []plan.Key, newFinish func() func(*scan.Batch)) scan.Request {
	columns := slices.Concat(s.columns, s.tested)
	for _, key := range keys {
		if key.Column != host.RowID {
			columns = append(columns, key.Column)
		}
	}
	slices.Sort(columns)
	request := scan.Request{Keep: s.keep, Columns: slices.Compact(columns)}
	request.NewStage = func() (stage scan.Stage) {
		if s.newFilter != nil {
			stage.Filter = s.newFilter()
		}
		if newFinish != nil {
			stage.Finish = newFinish()
		}
		return stage
	}
	return request
}
