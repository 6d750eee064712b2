package sniff

import (
	"cmp"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// survey is what the sample shows of declared columns.
type survey struct {
	numbers, dates []int // the fields that vote on the mark and on the order
	votes          votes

	grouped    []int               // the fields of whole numbers or amounts,
	groupings  []grouping          // and what each shows of its commas
	currencies map[int]*currencies // by column of amounts with no UNIT
	widths     map[int]int         // how many fixed-width lines have each
	lines      int
}

// settleValues finds the decimal mark, the order of dates, the currencies and
// the line width for declared columns.
func (v *view) settleValues(form *record.FileFormat, layout *record.Layout, header int) error {
	s := v.newSurvey(layout)
	if len(s.numbers)+len(s.dates)+len(s.currencies) > 0 || v.Fixed() && v.Width == 0 {
		for r := range v.body(header, layout.Most) {
			if v.Fixed() {
				s.widths[r.length]++
				s.lines++
			} else if r.length < layout.Least || r.length > layout.Most {
				continue
			}
			s.add(r, layout)
			if !v.Fixed() && s.isClear() {
				break
			}
		}
	}
	if v.err != nil {
		return v.err
	}
	for _, groups := range s.groupings {
		s.votes.addGrouping(groups)
	}
	v.file.Decisive = s.votes.decisive()
	form.Width = max(v.Width, 0)
	for width, n := range s.widths {
		if v.Width == 0 && nearlyAll(n, s.lines) {
			form.Width = width
		}
	}
	if err := v.settle(form, &s.votes); err != nil {
		return err
	}
	return v.settleUnits(form, s)
}

func (v *view) newSurvey(layout *record.Layout) *survey {
	s := &survey{currencies: map[int]*currencies{}, widths: map[int]int{}}
	for i, c := range v.Columns {
		field := layout.Source[i]
		if field == record.Absent {
			continue
		}
		if c.Class == value.Money && c.Unit == "" && !c.AnyUnit {
			s.currencies[i] = &currencies{}
		}
		if c.Class.IsNumber() && v.Mark == value.LikelyPoint {
			s.numbers = append(s.numbers, field)
			if c.Class == value.Integer || c.Class == value.Money {
				s.grouped = append(s.grouped, field)
			}
		}
		if (c.Class == value.Date || c.Class == value.DateTime) && c.Format == nil && v.Order == value.EitherOrder {
			s.dates = append(s.dates, field)
		}
	}
	s.groupings = make([]grouping, len(s.grouped))
	return s
}

func (s *survey) add(r *sampled, layout *record.Layout) {
	r.each(s.numbers, s.votes.addNumber)
	r.each(s.dates, s.votes.addDate)
	for i := range s.grouped {
		r.each(s.grouped[i:i+1], s.groupings[i].add)
	}
	for column, seen := range s.currencies {
		r.each(layout.Source[column:column+1], seen.add)
	}
}

// isClear reports whether the rest of the sample is unlikely to change anything.
func (s *survey) isClear() bool {
	mark, order := s.votes.clear()
	return (mark || s.numbers == nil) && (order || s.dates == nil) && len(s.currencies) == 0
}

// settleUnits gives each column of amounts the currency that the sample shows.
// In a table of several files it is that of the first to show one, since
// amounts in two currencies have no sum.
func (v *view) settleUnits(form *record.FileFormat, s *survey) error {
	if len(s.currencies) == 0 {
		return nil
	}
	units := make([]string, len(v.Columns))
	for column, seen := range s.currencies {
		units[column] = seen.commonest
		if siblings := v.file.siblings; siblings != nil && seen.commonest != "" {
			unit, err := siblings.unit(column, v.file.stop)
			if err != nil {
				return err
			}
			units[column] = cmp.Or(unit, seen.commonest)
		}
	}
	v.file.habits.units = units
	form.Units = units
	return nil
}

// each calls do with those of the given cells that the record has.
func (r *sampled) each(fields []int, do func([]byte)) {
	for _, field := range fields {
		if field < len(r.cells) && len(r.cells[field].bytes) > 0 {
			do(r.cells[field].bytes)
		}
	}
}
