package shell

import (
	"cmp"
	"slices"

	"github.com/flatsift/flatsift/vtab/session"
)

// report is what check finds, and its JSON.
type report struct {
	Files    []string   `json:"files"`
	Lines    int64      `json:"lines"`
	Rows     int64      `json:"rows"`
	Good     int64      `json:"good"`
	Bad      int64      `json:"bad"`
	Repaired int64      `json:"repaired"`
	Skipped  skipped    `json:"skipped"`
	Problems []*problem `json:"problems"`
	Remedies []remedy   `json:"remedies"`
	Notes    []string   `json:"notes,omitempty"`

	tally   session.Tally
	clues   clues
	misfits *session.Misfits
}

type skipped struct {
	Header  int64 `json:"header"`
	Title   int64 `json:"title"`
	Blank   int64 `json:"blank"`
	Comment int64 `json:"comment"`
	Footer  int64 `json:"footer"`
}

// problem is the bad rows whose first problem has one kind and column.
type problem struct {
	Kind      string    `json:"kind"`
	Column    *string   `json:"column"`
	Count     int64     `json:"count"`
	FirstLine int64     `json:"first_line"`
	Examples  []example `json:"examples"`
}

type example struct {
	File  string `json:"file"`
	Line  int64  `json:"line"`
	Error string `json:"error"`
	Raw   string `json:"raw"`

	start, end int // of the fault in Raw
}

const (
	examplesKept   = 3
	rowsStudied    = 1000 // of one problem, for what might help
	longestExample = 2 << 10
)

// Check reports on the files' bad rows, and loads nothing.
func (s *Shell) Check(files []string) error {
	_, d, err := oneTable(files, s.defaults)
	if err != nil {
		return err
	}
	return s.busy(func() error {
		return s.withTable(d, func(table string, about *session.Description) error { return s.reportOn(table, d, about) })
	})
}

// report reports on a table that already exists.
func (s *Shell) report(table string, about *session.Description) error {
	return s.reportOn(table, about.Declared, about)
}

// reportOn reports on a table that was made from the given definition.
func (s *Shell) reportOn(table string, given session.Definition, about *session.Description) error {
	r, err := s.survey(table, about)
	r.Notes = session.Sentences(s.session.Notes(table))
	if err == nil {
		r.Remedies, err = s.remedies(r, table, given, about)
	}
	switch {
	case err != nil:
	case s.wantsJSON():
		err = printJSON(s, r)
	default:
		width, color := s.screen()
		err = s.print(r.text(about, width, color))
	}
	if err == nil && r.Bad > 0 {
		return ErrBadRows
	}
	return err
}

// survey reads the bad rows once, and groups them.
func (s *Shell) survey(table string, about *session.Description) (*report, error) {
	r := &report{Files: about.Files, Problems: []*problem{}, misfits: about.Misfits()}
	groups := map[[2]string]*problem{}
	sql := "SELECT _error_kind, _error_column, _file, _line, _error, _raw, rowid FROM " + session.Name(table) + " WHERE _error IS NOT NULL"
	tally, err := s.pass(sql, func(row []session.Value) error {
		p := groups[[2]string{string(row[0].Bytes()), string(row[1].Bytes())}]
		if p == nil {
			p = &problem{Kind: row[0].String(), FirstLine: row[3].Int()}
			if row[1].Kind != session.Null {
				p.Column = new(row[1].String())
			}
			groups[[2]string{p.Kind, row[1].String()}], r.Problems = p, append(r.Problems, p)
		}
		if p.Count++; len(p.Examples) < examplesKept {
			p.Examples = append(p.Examples, newExample(about, row[2].String(), row[3].Int(), row[4].String(), row[5].Bytes()))
		}
		r.clues.count(row[6].Int())
		if p.Count <= rowsStudied {
			r.clues.read(row[4].Bytes())
			r.misfits.Add(row[2].String(), row[5].Bytes())
		}
		return nil
	})
	slices.SortStableFunc(r.Problems, func(a, b *problem) int { return cmp.Compare(b.Count, a.Count) })
	r.Lines, r.Rows, r.Good, r.Bad, r.Repaired = tally.Lines(), tally.Rows, tally.Rows-tally.Bad, tally.Bad, tally.Repaired
	r.tally, r.Skipped = tally, skipped{tally.Header, tally.Title, tally.Blank, tally.Comment, tally.Footer}
	return r, err
}

func newExample(about *session.Description, file string, line int64, message string, raw []byte) example {
	start, end := about.Fault(file, raw)
	from := max(start-longestExample/2, 0)
	return example{file, line, message, string(raw[from:min(len(raw), from+longestExample)]), start - from, end - from}
}

// pass runs a statement that scans one table, and returns that table's tally.
func (s *Shell) pass(sql string, each func([]session.Value) error, arguments ...session.Value) (session.Tally, error) {
	if err := s.activity.check(); err != nil {
		return session.Tally{}, err
	}
	s.session.TakeReads()
	err := s.session.Each(sql, arguments, each)
	return append(s.session.TakeReads(), session.Read{})[0].Tally, err
}
