package check

import (
	"cmp"
	"slices"

	"github.com/flatsift/flatsift/vtab/session"
)

const (
	examplesKept   = 3
	rowsStudied    = 1000 // of each problem, for what might help
	longestExample = 2 << 10
)

// evidence is what the bad rows show of which options are worth trying.
type evidence struct {
	misfits     *session.Misfits
	lastBad     int64 // the rowid of the last bad row
	consecutive int64 // how many bad rows in a row end there
}

func (e *evidence) addBadRow(rowid int64) {
	if rowid != e.lastBad+1 {
		e.consecutive = 0
	}
	e.consecutive++
	e.lastBad = rowid
}

// groupBadRows reads the table once, for the report's Tally and Problems.
func (c *checker) groupBadRows(table string, about *session.Description) (*evidence, error) {
	type key struct{ kind, column string }
	places := map[key]int{} // in problems
	var problems []Problem
	seen := &evidence{misfits: about.Misfits()}
	sql := "SELECT _error_kind, _error_column, _file, _line, _error, _raw, rowid FROM " + session.Name(table) + " WHERE _error IS NOT NULL"
	tally, err := c.scan(sql, nil, func(row []session.Value) error {
		kind, column, file, line, message, raw, rowid := row[0], row[1], row[2], row[3], row[4], row[5], row[6]
		place, known := places[key{string(kind.Bytes()), string(column.Bytes())}]
		if !known {
			first := Problem{Kind: string(kind.Bytes()), Column: string(column.Bytes())}
			place = len(problems)
			places[key{first.Kind, first.Column}] = place
			problems = append(problems, first)
		}
		p := &problems[place]
		p.Count++
		if len(p.Examples) < examplesKept {
			p.Examples = append(p.Examples, newExample(about, file.String(), line.Int(), message.String(), raw.Bytes()))
		}
		seen.addBadRow(rowid.Int())
		if p.Count <= rowsStudied {
			seen.misfits.Add(file.String(), raw.Bytes(), message.Bytes())
		}
		return nil
	})
	slices.SortStableFunc(problems, largestFirst)
	c.report.Tally, c.report.Problems = tally, problems
	return seen, err
}

func largestFirst(a, b Problem) int { return cmp.Compare(b.Count, a.Count) }

func newExample(about *session.Description, file string, line int64, message string, raw []byte) Example {
	start, end := about.Fault(file, raw)
	from := max(start-longestExample/2, 0)
	to := min(len(raw), from+longestExample)
	return Example{File: file, Line: line, Error: message, Raw: string(raw[from:to]), FaultStart: start - from, FaultEnd: min(end, to) - from}
}
